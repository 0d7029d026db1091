//! Refuses a module that would be too large, before much time goes into lowering it.
//!
//! A first estimate counts one id for each op and lane. Some ops take many more, so the first of
//! each such kind that is lowered gives the cost of all those like it.

use std::any::TypeId;

use pliron::attribute::AttributeDict;
use pliron_ptr::symbols::Callee;
use pliron_ptr_std::func::FuncOp;

use super::{DEEPEST, Lowerer};
use crate::binary::limits::BOUND;
use crate::prelude::*;

/// The sizes of the functions that are known so far.
type Sizes = FxHashMap<Ptr<Operation>, u32>;

/// The ids from which an op's cost is worth projecting.
const COSTLY: u32 = 64;

/// What decides how an op is lowered: its kind, its types and its attributes.
type Kind = (TypeId, Vec<TypeHandle>, AttributeDict);

#[derive(Default)]
pub(super) struct Projection {
    /// How many ops there are of each kind whose cost is not yet known, once any was costly.
    counts: Option<FxHashMap<Kind, u64>>,
    ids: u64,
}

fn kind(ctx: &Context, op: Ptr<Operation>) -> Kind {
    let types = ir::types_of(ctx, &[&op.operands(ctx)[..], &op.results(ctx)].concat());
    (ir::kind(ctx, op), types, op.deref(ctx).attributes.clone())
}

fn too_large() -> Diagnostic {
    error!(
        "takes the module past SPIR-V's limit of {BOUND} ids, with its calls inlined and its vectors split"
    )
    .of_kind(ErrorKind::Limit(BOUND as u64))
}

impl Lowerer<'_> {
    /// Accounts for an op that was just lowered, which took `cost` ids.
    pub(super) fn charge(&mut self, op: Ptr<Operation>, cost: u32) -> Result<()> {
        let ctx = &*self.ctx;
        // The cost of these depends on more than their kind.
        let varies = || {
            op.deref(ctx).num_regions() > 0
                || Callee::of(ctx, op).is_some()
                || self.operands(op).is_ok_and(|all| all.iter().any(|it| it.root.is_some()))
        };
        if cost >= COSTLY && !varies() {
            let mut counts = self.projection.counts.take().unwrap_or_else(|| self.count_kinds());
            let count = counts.remove(&kind(ctx, op)).unwrap_or(0);
            self.projection.counts = Some(counts);
            self.projection.ids += count * u64::from(cost);
        }
        if self.is_over_budget() { Err(too_large()) } else { Ok(()) }
    }

    pub(super) fn is_over_budget(&self) -> bool {
        self.projection.ids.max(self.ids.into()) >= u64::from(BOUND)
    }

    fn count_kinds(&self) -> FxHashMap<Kind, u64> {
        let (ctx, mut counts) = (&*self.ctx, FxHashMap::default());
        let module = self.running.first().and_then(|it| it.deref(ctx).get_parent_op(ctx));
        for op in module.map(|module| ir::children(ctx, module)).unwrap_or_default() {
            if Operation::is_op::<FuncOp>(op, ctx) && !self.is_copied(op) {
                ir::walk(ctx, op, &mut |op| *counts.entry(kind(ctx, op)).or_default() += 1);
            }
        }
        counts
    }

    pub(super) fn check_size(&self, old: &[Ptr<Operation>]) -> Result<()> {
        let (mut sizes, mut total) = (Sizes::default(), 0u32);
        for &op in old
            .iter()
            .filter(|&&op| Operation::is_op::<FuncOp>(op, self.ctx) && !self.is_copied(op))
        {
            total = total.saturating_add(self.size(op, &mut sizes, 0));
            if total > BOUND {
                return Err(op.blame(self.ctx, too_large()));
            }
        }
        Ok(())
    }

    fn is_copied(&self, function: Ptr<Operation>) -> bool {
        self.is_always_inlined(function).unwrap_or(false)
    }

    /// One for each op, or for each lane of its result.
    fn size(&self, function: Ptr<Operation>, sizes: &mut Sizes, depth: usize) -> u32 {
        // Recursion and deep calls are refused where they are lowered.
        if let Some(known) = sizes.get(&function).copied().or((depth > DEEPEST).then_some(0)) {
            return known;
        }
        sizes.insert(function, 0);
        let (ctx, mut size, mut callees) = (&*self.ctx, 0u32, Vec::new());
        ir::walk(ctx, function, &mut |op| {
            let lanes =
                op.deref(ctx).result_types().next().and_then(|ty| Shape::of(ctx, ty)?.count());
            size = size.saturating_add(
                lanes.map_or(1, |lanes| lanes.min(super::scalars::MOST_LANES) as u32),
            );
            callees.extend(Callee::symbol(ctx, op).map(|name| self.definitions[&name]));
        });
        for callee in callees.into_iter().filter(|&callee| self.is_copied(callee)) {
            size = size.saturating_add(self.size(callee, sizes, depth + 1));
        }
        sizes.insert(function, size);
        size
    }
}
