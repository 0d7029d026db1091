//! `cf.assert`, as a choice that traps.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron_ptr::Rewriter;
use pliron_ptr::pass::{Env, Pass, Work};
use pliron_ptr_std::{cf, scf};
use pliron_ptr_syntax::Result;
use pliron_ptr_syntax::ir::{self, OpExt};

use crate::ir::call;
use crate::ir::types::void;

pub(super) const EXPAND_ASSERTS: Pass = Pass::new(
    "expand-asserts",
    "Make each `cf.assert` trap if it fails",
    Work::Function(expand_asserts),
);

fn expand_asserts(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    ir::rewrite(ctx, root, &mut |ctx, op| {
        if !Operation::is_op::<cf::AssertOp>(op, ctx) {
            return Ok(());
        }
        let (holds, mut rewriter) = (op.operand(ctx, 0), Rewriter::before(ctx, env, op));
        // A GPU or a bare board has nowhere to print the message.
        env.dropped(rewriter.location(), "msg");
        let choice = rewriter.add(|ctx| scf::IfOp::new(ctx, holds, &[]));
        let mut trap =
            call::intrinsic(rewriter.ctx, "llvm.trap".to_owned(), &[], void(rewriter.ctx));
        let ops = [
            (0, rewriter.add(|ctx| scf::YieldOp::new(ctx, &[]))),
            (1, rewriter.build(&mut trap)),
            (1, rewriter.add(|ctx| scf::YieldOp::new(ctx, &[]))),
        ];
        for (region, inner) in ops {
            inner.unlink(rewriter.ctx);
            inner.insert_at_back(
                choice.entry(rewriter.ctx, region).expect("a new `scf.if` has both blocks"),
                rewriter.ctx,
            );
        }
        rewriter.replace(&[])
    })
}
