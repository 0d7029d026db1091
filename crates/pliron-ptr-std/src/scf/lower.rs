//! From structured control flow to branches.

use super::{
    BOUNDS, ExecuteRegionOp, ForOp, IfOp, IndexSwitchOp, UNSIGNED, YieldOp, is_structured,
    result_types, runs_once,
};
use crate::arith::{AddIOp, CmpIOp, IndexCastOp, IntegerPredicate};
use crate::cf::{BranchOp, CondBranchOp, SwitchOp};
use crate::prelude::*;

/// `--convert-scf-to-cf`
pub const CONVERT_TO_CF: Pass = Pass::new(
    "convert-scf-to-cf",
    "Rewrite `scf` loops and choices as branches",
    Work::Function(to_branches),
);

type Block = Ptr<BasicBlock>;

/// Does the work of [`CONVERT_TO_CF`] inside one op.
pub fn to_branches(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    // From the end of each block, and from the outside in, so that no op is moved twice.
    let mut pending = ir::blocks(ctx, root);
    while let Some(block) = pending.pop() {
        let mut next = block.deref(ctx).get_tail();
        while let Some(op) = next {
            next = op.deref(ctx).get_prev();
            if op.deref(ctx).num_regions() > 0 && (is_structured(ctx, op) || runs_once(ctx, op)) {
                let inner = ir::blocks(ctx, op);
                unstructure(ctx, op, block, &inner, env)?;
                pending.extend(inner);
            }
        }
    }
    Ok(())
}

/// Moves the `inner` blocks of `op` out behind its `block`, and what follows it to a block after them.
fn unstructure(
    ctx: &mut Context,
    op: Ptr<Operation>,
    block: Block,
    inner: &[Block],
    env: &Env,
) -> Result<()> {
    let exit = BasicBlock::new(ctx, None, result_types(ctx, op));
    exit.deref_mut(ctx).set_loc(op.deref(ctx).loc().clone());
    exit.insert_after(ctx, block);
    while let Some(after) = { op.deref(ctx).get_next() } {
        after.unlink(ctx);
        after.insert_at_back(exit, ctx);
    }
    for moved in inner {
        moved.unlink(ctx);
        moved.insert_before(ctx, exit);
    }
    let operands = op.operands(ctx);
    let rewriter = &mut Rewriter::before(ctx, env, op);
    if Operation::is_op::<ForOp>(op, rewriter.ctx) {
        counted_loop(rewriter, inner[0], exit)?;
    } else if Operation::is_op::<IfOp>(op, rewriter.ctx) {
        rewriter.add(|ctx| {
            CondBranchOp::new(
                ctx,
                operands[0],
                (inner[0], &[]),
                (inner.get(1).copied().unwrap_or(exit), &[]),
            )
        });
        inner.iter().try_for_each(|&branch| yield_to(rewriter, branch, exit))?;
    } else if let Some(switch) = Operation::get_op::<IndexSwitchOp>(op, rewriter.ctx) {
        switch
            .check_cases(rewriter.ctx, &env.target)
            .map_err(|problem| op.locate(rewriter.ctx, problem))?;
        let ty = integer_type(rewriter.ctx, env.target.index_width());
        let flag = rewriter.value(|ctx| IndexCastOp::new(ctx, operands[0], ty));
        let cases = switch.cases(rewriter.ctx).into_iter().zip(&inner[1..]);
        let cases: Vec<_> = cases.map(|(case, &block)| (case.into(), block, &[][..])).collect();
        rewriter.add(|ctx| SwitchOp::new(ctx, flag, (inner[0], &[]), &cases));
        inner.iter().try_for_each(|&case| yield_to(rewriter, case, exit))?;
    } else if Operation::is_op::<ExecuteRegionOp>(op, rewriter.ctx) {
        rewriter.add(|ctx| BranchOp::new(ctx, inner[0], &[]));
        inner.iter().try_for_each(|&block| yield_to(rewriter, block, exit))?;
    } else {
        rewriter.add(|ctx| BranchOp::new(ctx, inner[0], &operands));
        let mut end = at_end(rewriter, inner[0]);
        let passed = end.op.operands(end.ctx);
        end.add(|ctx| {
            CondBranchOp::new(ctx, passed[0], (inner[1], &passed[1..]), (exit, &passed[1..]))
        });
        end.replace(&[])?;
        yield_to(rewriter, inner[1], inner[0])?;
    }
    rewriter.replace(&ir::arguments(rewriter.ctx, exit))
}

fn at_end<'a>(outer: &'a mut Rewriter<'_>, block: Block) -> Rewriter<'a> {
    let terminator = block.deref(outer.ctx).get_tail().expect("a verified block has a terminator");
    Rewriter::before(outer.ctx, outer.env, terminator)
}

/// Makes a branch to `next` of the `scf.yield` that ends `block`, if one does.
fn yield_to(outer: &mut Rewriter<'_>, block: Block, next: Block) -> Result<()> {
    let mut end = at_end(outer, block);
    if !Operation::is_op::<YieldOp>(end.op, end.ctx) {
        return Ok(());
    }
    let passed = end.op.operands(end.ctx);
    end.add(|ctx| BranchOp::new(ctx, next, &passed));
    end.replace(&[])
}

fn counted_loop(rewriter: &mut Rewriter<'_>, body: Block, exit: Block) -> Result<()> {
    let (op, ctx) = (rewriter.op, &mut *rewriter.ctx);
    let (operands, old) = (op.operands(ctx), ir::arguments(ctx, body));
    let head = BasicBlock::new(ctx, None, ir::types_of(ctx, &old));
    head.deref_mut(ctx).set_loc(op.deref(ctx).loc().clone());
    head.insert_before(ctx, body);
    let carried = ir::arguments(ctx, head);
    for (position, (old, new)) in old.iter().zip(&carried).enumerate().rev() {
        old.replace_all_uses_with(ctx, new);
        BasicBlock::remove_argument(body, ctx, position);
    }
    let predicate =
        if UNSIGNED.is_set(ctx, op) { IntegerPredicate::Ult } else { IntegerPredicate::Slt };
    let test = rewriter.add(|ctx| CmpIOp::new(ctx, predicate, carried[0], operands[1]));
    let go_on = test.result(rewriter.ctx);
    let choice =
        rewriter.add(|ctx| CondBranchOp::new(ctx, go_on, (body, &[]), (exit, &carried[1..])));
    for moved in [test, choice] {
        moved.unlink(rewriter.ctx);
        moved.insert_at_back(head, rewriter.ctx);
    }
    rewriter.add(|ctx| BranchOp::new(ctx, head, &[&operands[..1], &operands[BOUNDS..]].concat()));

    let mut end = at_end(rewriter, body);
    let next = end.value(|ctx| AddIOp::new(ctx, carried[0], operands[2]));
    let passed = [&[next], &end.op.operands(end.ctx)[..]].concat();
    end.add(|ctx| BranchOp::new(ctx, head, &passed));
    end.replace(&[])
}
