//! Common subexpression elimination: one walk of the dominator tree with a scoped hash table.
//!
//! The table holds the [`Deterministic`] ops that dominate the walk's position. An op that equals
//! one of them is replaced by it, so its users are then seen to be equal as well.

use core::any::TypeId;

use pliron::attribute::AttributeDict;
use pliron::builtin::op_interfaces::RegionBranchOpInterface;
use pliron::region::Region;
use pliron_ptr_syntax::builtin::UnregisteredOp;

use super::Deterministic;
use crate::dialect::*;
use crate::function::Function;
use crate::pass::Env;
use crate::prelude::*;
use crate::verify::{Dominators, erase_unreachable_blocks};

attach! {
    PtrAddOp | ElementPtrOp | PtrDiffOp | TypeOffsetOp | CmpOp | ConstantOp | ToPtrOp | FromPtrOp
    | SpaceCastOp | PtrToIntOp | IntToPtrOp | GetMetadataOp | MakeMetadataOp | MetadataFieldOp
    | pliron::builtin::ops::ConstantOp => Deterministic,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Expression {
    kind: TypeId,
    operands: Values,
    results: Vec<TypeHandle>,
    attributes: AttributeDict,
}

#[derive(Default)]
struct Table {
    available: FxHashMap<Expression, Ptr<Operation>>,
    /// The keys in the order of their insertion, so that a scope can be left.
    log: Vec<Expression>,
}

pub(super) fn run(ctx: &mut Context, function: Ptr<Operation>, _: &Env) -> Result<()> {
    if Function::of(ctx, function).is_some() {
        Table::default().regions(ctx, function);
    }
    Ok(())
}

impl Table {
    fn regions(&mut self, ctx: &mut Context, owner: Ptr<Operation>) {
        erase_unreachable_blocks(ctx, owner);
        let regions: Vec<_> = owner.deref(ctx).regions().collect();
        for region in regions {
            if region.deref(ctx).get_entry_block().is_some()
                && region.deref(ctx).has_ssa_dominance(ctx)
            {
                self.region(ctx, region);
            }
        }
    }

    fn region(&mut self, ctx: &mut Context, region: Ptr<Region>) {
        let (tree, outer, mut scopes) = (Dominators::of(ctx, region), self.log.len(), Vec::new());
        for block in tree.preorder() {
            while let Some((_, start)) =
                scopes.pop_if(|(scope, _)| tree.dominates(*scope, block) != Some(true))
            {
                self.leave(start);
            }
            scopes.push((block, self.log.len()));
            for op in block.iter(ctx).collect::<Vec<_>>() {
                self.op(ctx, op);
            }
        }
        self.leave(outer);
    }

    fn leave(&mut self, start: usize) {
        for expression in self.log.drain(start..) {
            self.available.remove(&expression);
        }
    }

    fn op(&mut self, ctx: &mut Context, op: Ptr<Operation>) {
        if op.deref(ctx).num_regions() > 0 {
            // Any other region may be isolated, or run in another thread.
            if ir::implements::<dyn RegionBranchOpInterface>(ctx, op) {
                self.regions(ctx, op);
            } else if !Operation::is_op::<UnregisteredOp>(op, ctx) {
                Self::default().regions(ctx, op);
            }
        } else if model::of_op::<Deterministic>(ctx, op).is_some() {
            let expression = Expression {
                kind: ir::kind(ctx, op),
                operands: op.operands(ctx),
                results: op.deref(ctx).result_types().collect(),
                attributes: op.deref(ctx).attributes.clone(),
            };
            if let Some(earlier) = self.available.get(&expression) {
                ir::replace(ctx, op, &earlier.results(ctx));
            } else {
                self.log.push(expression.clone());
                self.available.insert(expression, op);
            }
        }
    }
}
