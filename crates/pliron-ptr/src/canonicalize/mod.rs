//! Folds pointer ops in one sweep, in dominance order, and then eliminates dead code.
//!
//! A pointer that becomes an integer and a pointer again is never folded: the integer has lost
//! the allocation that the pointer may reach, and perhaps some of its bits.

mod dead;
mod folds;
mod offsets;

use pliron::region::Region;

use crate::Rewriter;
use crate::function::Function;
use crate::pass::{Env, Pass, Work};
use crate::prelude::*;

/// `--canonicalize`
pub const CANONICALIZE: Pass = Pass::new(
    "canonicalize",
    "Fold pointer casts, offsets and metadata, and remove dead code",
    Work::Function(run),
);

/// The [model] of an op with one result that can be simplified.
///
/// It returns the value that is to replace the result, which it may build. The op's operands have
/// been folded already.
#[derive(Debug)]
pub struct Fold(pub fn(&mut Rewriter<'_>) -> Option<Value>);

impl Model for Fold {}

fn run(ctx: &mut Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    if Function::of(ctx, op).is_some() {
        fold_regions(ctx, op, env);
        dead::erase_in(ctx, op);
    }
    Ok(())
}

fn fold_regions(ctx: &mut Context, owner: Ptr<Operation>, env: &Env) {
    crate::verify::erase_unreachable_blocks(ctx, owner);
    let blocks: Vec<_> =
        owner.deref(ctx).regions().flat_map(|region| in_dominance_order(ctx, region)).collect();
    for block in blocks {
        let ops: Vec<_> = block.deref(ctx).iter(ctx).collect();
        for op in ops {
            if op.deref(ctx).num_regions() == 0 {
                fold(ctx, op, env);
            } else if dead::is_understood(ctx, op) {
                fold_regions(ctx, op, env);
            }
        }
    }
}

fn fold(ctx: &mut Context, op: Ptr<Operation>, env: &Env) {
    if op.deref(ctx).get_num_results() != 1 {
        return;
    }
    let own = model::of_op::<Fold>(ctx, op);
    let rewriter = &mut Rewriter::before(ctx, env, op);
    let value = folds::by_role(rewriter).or_else(|| (own?.0)(rewriter));
    if let Some(value) =
        value.filter(|&value| value != op.result(ctx) && value.get_type(ctx) == op.result_type(ctx))
    {
        ir::replace(ctx, op, &[value]);
    }
}

/// The blocks, each after all that dominate it, so that one sweep leaves nothing to fold.
fn in_dominance_order(ctx: &Context, region: Ptr<Region>) -> Vec<Ptr<BasicBlock>> {
    let mut stack: Vec<_> = region.deref(ctx).get_head().into_iter().collect();
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(block) = stack.pop() {
        if seen.insert(block) {
            order.push(block);
            if let Some(last) = block.deref(ctx).get_tail() {
                stack.extend(last.deref(ctx).successors());
            }
        }
    }
    order
}
