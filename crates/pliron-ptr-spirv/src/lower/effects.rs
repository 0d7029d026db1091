//! What a function may do, itself or through its callees.

use pliron_ptr::effects::Synchronizes;
use pliron_ptr::flow::{NoSync, Role, is_pure};
use pliron_ptr::foreign::is_foreign;
use pliron_ptr::symbols::{Callee, SymbolTable};
use pliron_ptr_std::cf::AssertOp;
use pliron_ptr_std::func::FuncOp;

use super::atomic::orders_memory;
use crate::prelude::*;

type Function = Ptr<Operation>;

pub(super) struct Effects {
    /// Whether any op orders plain accesses, which then have to be coherent between threads.
    pub needs_coherence: bool,
    /// The functions that may reach a barrier, a fence, an ordered atomic or an unknown callee.
    pub synchronizing: FxHashSet<Function>,
    /// The functions that may reach a `cf.assert`.
    pub asserting: FxHashSet<Function>,
}

/// Whether an op of another dialect may be lowered to a barrier or an ordered atomic.
fn may_order(ctx: &Context, op: Ptr<Operation>) -> bool {
    if let Some(NoSync(is_known)) = model::of_op(ctx, op) {
        return !is_known(ctx, op);
    }
    model::of_op::<Synchronizes>(ctx, op).is_some()
        || !is_pure(ctx, op) && matches!(Role::of(ctx, op), Role::Unknown | Role::Barrier)
}

impl Effects {
    pub(super) fn of(ctx: &Context, ops: &[Ptr<Operation>], definitions: &SymbolTable) -> Self {
        let mut callers = FxHashMap::<Function, Vec<Function>>::default();
        let (mut ordering, mut asserting, mut declared) = (Vec::new(), Vec::new(), Vec::new());
        for &function in ops.iter().filter(|&&op| Operation::is_op::<FuncOp>(op, ctx)) {
            if function.entry(ctx, 0).is_none() {
                declared.push(function);
            }
            ir::walk(ctx, function, &mut |op| {
                if let Some(callee) = Callee::symbol(ctx, op) {
                    callers.entry(definitions[&callee]).or_default().push(function);
                } else if Operation::is_op::<AssertOp>(op, ctx) {
                    asserting.push(function);
                } else if orders_memory(ctx, op) || is_foreign(ctx, op) && may_order(ctx, op) {
                    ordering.push(function);
                }
            });
        }
        let with_callers = |mut worklist: Vec<Function>| {
            let mut all = FxHashSet::default();
            while let Some(function) = worklist.pop() {
                if all.insert(function) {
                    worklist.extend(callers.get(&function).into_iter().flatten());
                }
            }
            all
        };
        Self {
            needs_coherence: !ordering.is_empty(),
            synchronizing: with_callers([ordering, declared].concat()),
            asserting: with_callers(asserting),
        }
    }
}
