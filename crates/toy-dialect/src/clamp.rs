//! A pass.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron_ptr::pass::{Env, Pass, Work};
use pliron_ptr::syntax::Result;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::spec::OpBuilder;
use pliron_ptr::{Rewriter, fat, metadata_fields};

use crate::ops::{ClampOp, GetOp};

pub(crate) const CLAMP_INDICES: Pass = Pass::new(
    "toy-clamp-indices",
    "Keep the index of each `toy.get` inside its slice",
    Work::Function(clamp),
);

fn clamp(ctx: &mut Context, function: Ptr<Operation>, env: &Env) -> Result<()> {
    ir::rewrite(ctx, function, &mut |ctx, op| {
        if Operation::is_op::<GetOp>(op, ctx) {
            let (slice, index) = (op.operand(ctx, 0), op.operand(ctx, 1));
            let fields = metadata_fields(ctx, op.operand_type(ctx, 0));
            let mut rewriter = Rewriter::before(ctx, env, op);
            let length = fat::field(&mut rewriter, slice, &fields, 0);
            let inside = rewriter.build(OpBuilder::new::<ClampOp>().operands(&[index, length]));
            Operation::replace_operand(op, ctx, 1, inside.result(ctx));
        }
        Ok(())
    })
}
