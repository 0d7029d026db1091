//! Uniformity analysis: whether all the threads of a workgroup or a subgroup run an op together.
//!
//! They do if the op is in a kernel's entry block, within loops and choices whose bounds and
//! conditions are *uniform*: the same for all of them. The analysis follows those values back, with
//! a worklist, to constants, the kernel's arguments and the launch's sizes. It is optimistic around
//! a loop, and gives up at anything else, such as a load. So `scf.for %i = %c0 to %n` is uniform
//! if `%n` is an argument, and `scf.for %i = %thread to %n` is not.

use std::collections::HashSet;

use pliron_ptr::fat::Expansion;
use pliron_ptr::opts::Deterministic;

use super::reduction::UNIFORM;
use super::{AllReduceOp, NumSubgroupsOp, SubgroupIdOp, SubgroupReduceOp, SubgroupSizeOp};
use crate::affine;
use crate::arith::constant_value;
use crate::gpu::{BlockDimOp, BlockIdOp, GridDimOp};
use crate::prelude::*;
use crate::scf::{BOUNDS, ForOp, IfOp, WhileOp, runs_once};

/// How many values are followed for one op, which keeps the expansion linear.
const BUDGET: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Among {
    Subgroup,
    Workgroup,
}

// This comes before a back end has replaced the ops that the analysis knows.
attach! {
    SubgroupReduceOp => Expansion(|rewriter| mark(rewriter, Among::Subgroup)),
    AllReduceOp => Expansion(|rewriter| mark(rewriter, Among::Workgroup)),
}

/// The error for an op that must be uniform, and neither says so nor is proven to be.
pub(super) fn unproven(among: Among) -> Diagnostic {
    let group = if among == Among::Subgroup { "subgroup" } else { "workgroup" };
    error!("needs all the threads of a {group} to run it together, and some may not").with_help(
        "add `uniform` if they all do; if not, let the others run it on a neutral value, such as 0 for `add`",
    )
}

fn mark(rewriter: &mut Rewriter<'_>, among: Among) -> Result<()> {
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    if prove(ctx, op, among).is_some() {
        UNIFORM.set_value(ctx, op, true);
    }
    Ok(())
}

fn prove(ctx: &Context, mut op: Ptr<Operation>, among: Among) -> Option<()> {
    let mut worklist = Vec::new();
    let entry = loop {
        let block = op.deref(ctx).get_parent_block()?;
        op = block.deref(ctx).get_parent_op(ctx)?;
        if let Some(function) = Function::of(ctx, op) {
            break function.entry(ctx).filter(|&it| it == block && function.is_kernel(ctx))?;
        }
        worklist.extend(controls(ctx, op)?);
    };
    let mut seen = HashSet::new();
    while let Some(value) = worklist.pop() {
        if seen.len() == BUDGET {
            return None;
        }
        if seen.insert(value) && value.defining_block() != Some(entry) {
            worklist.extend(sources(ctx, value, among)?);
        }
    }
    Some(())
}

/// The values that decide how often the regions of `op` run.
fn controls(ctx: &Context, op: Ptr<Operation>) -> Option<Vec<Value>> {
    if Operation::is_op::<ForOp>(op, ctx) {
        Some(op.operands(ctx)[..BOUNDS].to_vec())
    } else if let Some(counted) = Operation::get_op::<affine::ForOp>(op, ctx) {
        Some([counted.lower(ctx), counted.upper(ctx)].concat())
    } else if Operation::is_op::<IfOp>(op, ctx)
        || Operation::is_op::<affine::IfOp>(op, ctx)
        || runs_once(ctx, op) && ir::blocks(ctx, op).len() == op.deref(ctx).num_regions()
    {
        Some(op.operands(ctx).to_vec())
    } else if Operation::is_op::<WhileOp>(op, ctx) {
        Some(vec![op.entry(ctx, 0)?.deref(ctx).get_tail()?.operand(ctx, 0)])
    } else {
        None
    }
}

/// The values whose uniformity implies that of `value`.
fn sources(ctx: &Context, value: Value, among: Among) -> Option<Vec<Value>> {
    let op = match value.defining_block() {
        Some(block) => block.deref(ctx).get_parent_op(ctx)?,
        None => value.defining_op()?,
    };
    if Operation::is_op::<AllReduceOp>(op, ctx) {
        return Some(Vec::new());
    }
    if op.deref(ctx).num_regions() > 0 {
        let (mut all, Role::Forward(ties)) = (controls(ctx, op)?, Role::of(ctx, op)) else {
            return None;
        };
        let passed = ties.iter().filter(|tie| tie.values.contains(&value));
        all.extend(passed.flat_map(|tie| &tie.sources).map(|&(op, at)| op.operand(ctx, at)));
        return Some(all);
    }
    let operands = op.operands(ctx).to_vec();
    let is_uniform = if operands.is_empty() {
        let of_launch = [
            Operation::is_op::<BlockIdOp>,
            Operation::is_op::<BlockDimOp>,
            Operation::is_op::<GridDimOp>,
            Operation::is_op::<SubgroupSizeOp>,
            Operation::is_op::<NumSubgroupsOp>,
        ];
        constant_value(ctx, op).is_some()
            || of_launch.iter().any(|is| is(op, ctx))
            || among == Among::Subgroup && Operation::is_op::<SubgroupIdOp>(op, ctx)
    } else {
        model::of_op::<Deterministic>(ctx, op).is_some()
    };
    is_uniform.then_some(operands)
}
