//! The ops that have no instruction, or one that is wrong on every target, in terms of other ops.

use pliron_ptr::Rewriter;
use pliron_ptr::dialect::{AtomicKind, AtomicRmwOp};
use pliron_ptr_std::expand::{self, Expr};
use pliron_ptr_std::{arith, cf, func, memref};

use crate::ir::call;
use crate::ir::types::void;
use crate::prelude::*;

pub(super) const EXPAND: Pass = Pass::new(
    "expand-for-llvm",
    "Rewrite assertions, and the arithmetic that LLVM gets wrong",
    Work::Function(expand_all),
);

pub(super) struct BeforeLowering(pub fn(&mut Rewriter<'_>) -> Result<()>);

impl model::Model for BeforeLowering {}

attach! {
    cf::AssertOp => BeforeLowering(assertion),
    func::ReturnOp => BeforeLowering(memref::return_unranked),
    func::CallOp | func::CallIndirectOp => BeforeLowering(memref::receive_unranked),
    AtomicRmwOp => BeforeLowering(check_atomic),
    arith::SIToFPOp => BeforeLowering(|rewriter| to_bfloat(rewriter, true)),
    arith::UIToFPOp => BeforeLowering(|rewriter| to_bfloat(rewriter, false)),
    arith::MaximumFOp => BeforeLowering(|rewriter| extremum(rewriter, expand::maximum)),
    arith::MinimumFOp => BeforeLowering(|rewriter| extremum(rewriter, expand::minimum)),
}

pub(super) fn expand_all(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    ir::rewrite(ctx, root, &mut |ctx, op| match model::of_op(ctx, op) {
        Some(BeforeLowering(expand)) => expand(&mut Rewriter::before(ctx, env, op)),
        None => Ok(()),
    })
}

fn assertion(rewriter: &mut Rewriter<'_>) -> Result<()> {
    // A GPU or a bare board has nowhere to print the message.
    let own = Operation::get_op::<cf::AssertOp>(rewriter.op, rewriter.ctx);
    if own.is_some_and(|own| !own.msg(rewriter.ctx).is_empty()) {
        rewriter.env.dropped(rewriter.location(), "msg");
    }
    let holds = rewriter.op.operand(rewriter.ctx, 0);
    expand::build(rewriter, |b| {
        let trap = || {
            b.with(|r| r.build(&mut call::intrinsic(r.ctx, "llvm.trap".into(), &[], void(r.ctx))));
            Vec::new()
        };
        b.when(b.of(holds) ^ 1, trap, &[]);
    });
    rewriter.replace(&[])
}

fn result_format(rewriter: &Rewriter<'_>) -> Option<FloatKind> {
    FloatKind::of(rewriter.ctx, element_type(rewriter.ctx, rewriter.op.result_type(rewriter.ctx)))
}

/// llc goes through `float`, and so rounds twice.
fn to_bfloat(rewriter: &mut Rewriter<'_>, is_signed: bool) -> Result<()> {
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    let width = integer_width(ctx, element_type(ctx, op.operand_type(ctx, 0)));
    if result_format(rewriter) != Some(FloatKind::BF16) || !matches!(width, Some(25..=128)) {
        return Ok(());
    }
    expand::replace(rewriter, |_, x| expand::integer_to_bfloat(x[0], is_signed))
}

/// llc has no code for these on floats of more than 64 bits.
fn extremum(
    rewriter: &mut Rewriter<'_>,
    formula: for<'b> fn(Expr<'b>, Expr<'b>) -> Expr<'b>,
) -> Result<()> {
    if result_format(rewriter).is_none_or(|format| format.width() <= 64) {
        return Ok(());
    }
    expand::replace(rewriter, |_, x| formula(x[0], x[1]))
}

fn check_atomic(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    let kind = Operation::get_op::<AtomicRmwOp>(op, ctx).map(|atomic| atomic.kind(ctx));
    let is_extremum = matches!(kind, Some(AtomicKind::FMaximum | AtomicKind::FMinimum));
    if is_extremum && result_format(rewriter).is_some_and(|format| format.width() > 64) {
        let problem = error!("has no code in LLVM for floats of more than 64 bits");
        return Err(op.blame(ctx, problem.with_help("use a loop around `ptr.cmpxchg`")));
    }
    Ok(())
}
