//! Which ops may synchronize with other threads: the negation of LLVM's `nosync`.
//!
//! An op may synchronize if it is a barrier, a fence, a volatile access, an atomic access that
//! acquires or releases, or an op or call of unknown effect. A function may if one of its ops may,
//! and then so may each call of it. That is reachability in the reversed call graph.

use pliron::builtin::op_interfaces::IsTerminatorInterface;

use crate::effects::MemoryAccess;
use crate::flow::{NoSync, Role, Transfer, is_pure};
use crate::infer::program::Program;
use crate::prelude::*;
use crate::space::AccessKind;
use crate::target::Target;

/// The defined functions of `module` that can reach a barrier, a fence, an ordered atomic, a
/// volatile access or an unknown call, and the ops in them that are or can reach one.
///
/// Another thread's writes cannot become visible during a function or op that is not in the set.
pub fn synchronizing_ops(
    ctx: &Context,
    module: ModuleOp,
    target: &Target,
) -> FxHashSet<Ptr<Operation>> {
    find(ctx, &Program::read(ctx, module, target))
}

pub(super) fn find(ctx: &Context, program: &Program<'_>) -> FxHashSet<Ptr<Operation>> {
    let mut call_sites = vec![Vec::new(); program.functions.len()];
    let mut worklist = Vec::new();
    for (caller, function, body) in program.defined() {
        let mut known_calls = FxHashSet::default();
        for call in &body.calls {
            if program.function(call.callee).known_body().is_some() {
                call_sites[call.callee as usize].push((caller, call.op));
                known_calls.insert(call.op);
            }
        }
        ir::walk(ctx, function.op, &mut |op| {
            if !known_calls.contains(&op) && may_synchronize(ctx, program, op) {
                worklist.push((caller, op));
            }
        });
    }
    let mut found = FxHashSet::default();
    while let Some((function, op)) = worklist.pop() {
        found.insert(op);
        if found.insert(program.function(function).op) {
            worklist.append(&mut call_sites[function as usize]);
        }
    }
    found
}

/// Whether `op` may synchronize, without a look at its regions or at its callee's body.
fn may_synchronize(ctx: &Context, program: &Program<'_>, op: Ptr<Operation>) -> bool {
    let is_no_sync = |op| model::of_op(ctx, op).is_some_and(|NoSync(holds)| holds(ctx, op));
    let access = model::of_op::<MemoryAccess>(ctx, op).map(|model| (model.access)(ctx, op));
    match (Role::of(ctx, op), access) {
        (Role::Barrier, _)
        | (Role::Access { is_volatile: true, .. }, _)
        | (Role::Transfer(Transfer { is_volatile: true, .. }), _) => true,
        // Only the op knows its ordering on failure.
        (_, Some(access)) if access.kind == AccessKind::CompareExchange => !is_no_sync(op),
        (_, Some(access)) => access.ordering.acquires() || access.ordering.releases(),
        (Role::Unknown | Role::Call | Role::Intrinsic | Role::NoClone | Role::Coroutine, _) => {
            let only_exits = op.deref(ctx).get_num_successors() == 0
                && ir::implements::<dyn IsTerminatorInterface>(ctx, op);
            !(is_pure(ctx, op)
                || only_exits
                || is_no_sync(op)
                || program.symbols.resolve(ctx, op).is_some_and(is_no_sync))
        }
        _ => false,
    }
}
