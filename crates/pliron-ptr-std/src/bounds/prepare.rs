//! Brings functions into the form that the pass reads, and tidies up after it.

use pliron_ptr::dialect::{FromPtrOp, GetMetadataOp, MetadataFieldOp, ToPtrOp};
use pliron_ptr::fat::{self, Expansion};
use pliron_ptr::opts::Deterministic;
use pliron_ptr::symbols::CallLike;
use pliron_ptr::{device, foreign, verify};

use super::access::{indexed, is_computation};
use super::check::Check;
use super::{Assumes, calls};
use crate::arith::FloatPredicate::{Ogt, Olt};
use crate::arith::{FPToSIOp, FPToUIOp};
use crate::expand;
use crate::prelude::*;
use crate::range::{Arithmetic, FromFloat};

/// Prepares the functions of `module` and of the modules in it, and gives all those modules.
pub(super) fn all(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<Vec<Ptr<Operation>>> {
    let (mut modules, mut next) = (vec![module.get_operation()], 0);
    while let Some(&module) = modules.get(next) {
        next += 1;
        for op in ir::children(ctx, module) {
            if let Some(Expansion(expand)) = model::of_op(ctx, op) {
                expand(&mut Rewriter::before(ctx, env, op))?;
            }
        }
        for op in ir::children(ctx, module) {
            if Operation::is_op::<ModuleOp>(op, ctx) {
                let is_host = env.target.triple().is_some() && !env.target.is_gpu();
                modules.extend(Some(op).filter(|&op| !is_host || !device::is_module(ctx, op)));
            } else if let Some(function) = Function::of(ctx, op) {
                distrust(ctx, op, env)?;
                let Some(entry) = function.entry(ctx) else { continue };
                fat::expand_types(ctx, op);
                for owner in ir::nested(ctx, op).into_iter().rev().chain([op]) {
                    verify::erase_unreachable_blocks(ctx, owner);
                }
                expand_inside(ctx, op, env)?;
                ir::rewrite(ctx, op, &mut |ctx, op| distrust(ctx, op, env))?;
                gather_slots(ctx, entry);
            }
        }
    }
    Ok(modules)
}

/// Takes from `op` what would let an optimizer conclude that a check passes.
fn distrust(ctx: &mut Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    if let Some(Assumes(withdraw)) = model::of_op(ctx, op) {
        withdraw(&mut Rewriter::before(ctx, env, op));
    }
    let Some(&conversion) = model::of_op::<FromFloat>(ctx, op) else { return Ok(()) };
    let [from, to] = [op.operand_type(ctx, 0), op.result_type(ctx)].map(|ty| element_type(ctx, ty));
    let is_half = FloatKind::of(ctx, from) == Some(FloatKind::F16);
    let width = integer_width(ctx, to).filter(|_| is_half || FromFloat::narrow(ctx, op).is_some());
    let Some(width) = width else { return Ok(()) };
    expand::replace(&mut Rewriter::before(ctx, env, op), |_, operands| {
        let (x, register) = (operands[0], width.next_multiple_of(32));
        let (whole, floor) = match conversion {
            FromFloat::Signed => (x.to_integer::<FPToSIOp>(register), f64::NEG_INFINITY),
            FromFloat::Unsigned => (x.to_integer::<FPToUIOp>(register), -1.0),
        };
        // LLVM takes the result to be no larger than a half can be, whatever the machine gives.
        let fits = || x.is(Ogt, floor) & x.is(Olt, f64::INFINITY);
        if is_half { fits().select(whole, 0) } else { whole }.unsigned(width)
    })
}

/// Expands every op, but for those that say more as they are: calls, whose arguments stay whole,
/// `to_ptr`, which names the view that a pointer came from, and accesses by indices.
fn expand_inside(ctx: &mut Context, function: Ptr<Operation>, env: &Env) -> Result<()> {
    let mut done = FxHashSet::default();
    for steps in 0.. {
        let before = done.len();
        ir::rewrite(ctx, function, &mut |ctx, op| {
            let Some(Expansion(expand)) = model::of_op(ctx, op) else { return Ok(()) };
            let is_kept = model::of_op::<CallLike>(ctx, op).is_some()
                || Operation::is_op::<ToPtrOp>(op, ctx)
                    && !fat::is_indirect(ctx, op.operand_type(ctx, 0))
                || indexed(ctx, op).is_some();
            if Operation::is_op::<GetMetadataOp>(op, ctx)
                || Operation::is_op::<MetadataFieldOp>(op, ctx)
            {
                return expand(&mut Rewriter::before(ctx, env, op));
            }
            if is_kept || !done.insert(op) {
                return Ok(());
            }
            if steps == foreign::STEPS {
                return Err(foreign::endless(ctx, op));
            }
            hiding_views(ctx, op, |ctx| {
                let mut rewriter = Rewriter::before(ctx, env, op);
                expand(&mut rewriter).map_err(|problem| problem.at(rewriter.location()))
            })
        })?;
        if done.len() == before {
            break;
        }
    }
    Ok(())
}

/// Runs `expand` with stand-ins for the operands of `op` that `from_ptr` makes. An expansion would
/// go straight to the pointer that one is made from, and so past its extent.
fn hiding_views(
    ctx: &mut Context,
    op: Ptr<Operation>,
    expand: impl FnOnce(&mut Context) -> Result<()>,
) -> Result<()> {
    let operands = op.operands(ctx).into_iter().enumerate();
    let views: Vec<_> =
        operands.filter(|&(_, it)| ir::made_by::<FromPtrOp>(ctx, it).is_some()).collect();
    if views.is_empty() {
        return expand(ctx);
    }
    let types = views.iter().map(|&(_, view)| ir::type_of(ctx, view)).collect();
    let block = BasicBlock::new(ctx, None, types);
    let stand_ins = ir::arguments(ctx, block);
    for (&(position, _), &stand_in) in views.iter().zip(&stand_ins) {
        Operation::replace_operand(op, ctx, position, stand_in);
    }
    let outcome = expand(ctx);
    for ((_, view), stand_in) in views.iter().zip(&stand_ins) {
        stand_in.replace_all_uses_with(ctx, view);
    }
    BasicBlock::erase(block, ctx);
    outcome
}

/// Moves the slots of fixed size to the front of the entry block, which a check will end. In any
/// other block LLVM counts a slot as dynamic, which GPUs lack.
fn gather_slots(ctx: &mut Context, entry: Ptr<BasicBlock>) {
    let ops: Vec<_> = entry.deref(ctx).iter(ctx).collect();
    let Some(&first) =
        ops.iter().find(|&&op| !is_computation(ctx, op) || op.deref(ctx).num_regions() > 0)
    else {
        return;
    };
    let mut moved: FxHashSet<_> = ops.iter().copied().take_while(|&op| op != first).collect();
    for op in ops
        .into_iter()
        .skip(moved.len() + 1)
        .filter(|&op| matches!(Role::of(ctx, op), Role::Stack(..)))
        .collect::<Vec<_>>()
    {
        let constant = |count: &Value| {
            count.defining_op().filter(|&it| matches!(Role::of(ctx, it), Role::Integer(_)))
        };
        let Some(counts) = op.operands(ctx).iter().map(constant).collect::<Option<Vec<_>>>() else {
            continue;
        };
        for one in counts.into_iter().chain([op]).filter(|&one| one != first && moved.insert(one)) {
            one.unlink(ctx);
            one.insert_before(ctx, first);
        }
    }
}

/// Drops `nsw` and its kin from all integer arithmetic. With them LLVM may delete a guard that a
/// proof rests on, and the arithmetic may be in any function that it inlines.
pub(super) fn let_integers_wrap(ctx: &Context, function: Ptr<Operation>) {
    ir::walk(ctx, function, &mut |op| {
        if is_computation(ctx, op) && Arithmetic::of(ctx, op) != Arithmetic::Unknown {
            calls::forget(ctx, op);
        }
    });
}

/// Drops `inbounds` and its kin from the offsets that lead to a check. An overflow there would be
/// poison, and LLVM could take the check to pass.
pub(super) fn forget_promises(ctx: &Context, checks: &[Check]) {
    let open = checks.iter().filter(|check| !check.is_proved());
    let conditions = open.flat_map(|check| {
        check.conditions.iter().flatten().chain(check.lanes.iter().flat_map(|lanes| &lanes.1))
    });
    let (mut pending, mut seen) =
        (Vec::from_iter(conditions.flat_map(|below| below.values())), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if let Some(op) =
            value.defining_op().filter(|&op| is_computation(ctx, op) && seen.insert(op))
        {
            calls::forget(ctx, op);
            pending.extend(op.operands(ctx));
        }
    }
}

/// Erases the arithmetic that nothing uses. Most of what is built for windows is never needed.
pub(super) fn erase_unused(ctx: &mut Context, function: Ptr<Operation>) {
    let (mut pending, mut erased) = (ir::nested(ctx, function), FxHashSet::default());
    while let Some(op) = pending.pop() {
        if !erased.contains(&op)
            && model::of_op::<Deterministic>(ctx, op).is_some()
            && !op.deref(ctx).has_use()
            && op.deref(ctx).get_next().is_some()
        {
            pending.extend(op.operands(ctx).iter().filter_map(|operand| operand.defining_op()));
            erased.insert(op);
            Operation::erase(op, ctx);
        }
    }
}
