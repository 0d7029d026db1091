//! Refuses a module that would be too large, before any time goes into lowering it.

use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron_ptr::symbols::Callee;
use pliron_ptr_std::func::FuncOp;
use pliron_ptr_syntax::builtin::Shape;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{ErrorKind, Result, error};
use rustc_hash::FxHashMap;

use super::{DEEPEST, Lowerer};
use crate::binary::limits::BOUND;

/// The sizes of the functions that are known so far.
type Sizes = FxHashMap<Ptr<Operation>, u32>;

impl Lowerer<'_> {
    pub(super) fn check_size(&self, old: &[Ptr<Operation>]) -> Result<()> {
        let (mut sizes, mut total) = (Sizes::default(), 0u32);
        for &op in old
            .iter()
            .filter(|&&op| Operation::is_op::<FuncOp>(op, self.ctx) && !self.is_copied(op))
        {
            total = total.saturating_add(self.size(op, &mut sizes, 0));
            if total > BOUND {
                let error = error!(
                    "takes the module past SPIR-V's limit of {BOUND} ids, with its calls inlined and its vectors split"
                );
                return Err(op.blame(self.ctx, error.of_kind(ErrorKind::Limit(BOUND as u64))));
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
