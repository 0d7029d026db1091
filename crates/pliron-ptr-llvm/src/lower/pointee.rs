//! Pointers that go into and come out of structs, for SPIR-V.
//!
//! llc 22 gives each SPIR-V pointer a pointee by how it is used. It takes a struct's members for
//! pointers to bytes, and does not cast one that is inserted or extracted and used as another.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::value::Value;
use pliron_llvm::attributes::GepNoWrapFlags;
use pliron_llvm::ops::{ExtractValueOp, InsertValueOp};
use pliron_ptr::Rewriter;
use pliron_ptr::pass::Env;
use pliron_ptr_syntax::builtin::integer_type;
use pliron_ptr_syntax::ir::{self, OpExt};

use crate::ir::address::element_pointer;
use crate::ir::types::POINTER;

/// Offsets each pointer that a lowered function inserts or extracts by no bytes, so that llc casts it.
pub(super) fn point_at_bytes(ctx: &mut Context, function: Ptr<Operation>, env: &Env) {
    for op in ir::nested(ctx, function) {
        if Operation::is_op::<InsertValueOp>(op, ctx)
            && POINTER.allows(ctx, op.operand_type(ctx, 1))
        {
            // There and back, since llc folds an offset of 0 here before it gives pointees.
            let (pointer, mut rewriter) = (op.operand(ctx, 1), Rewriter::before(ctx, env, op));
            let same = [1, -1].into_iter().fold(pointer, |pointer, bytes| {
                offset(&mut rewriter, pointer, bytes).result(rewriter.ctx)
            });
            Operation::replace_operand(op, ctx, 1, same);
        } else if Operation::is_op::<ExtractValueOp>(op, ctx)
            && POINTER.allows(ctx, op.result_type(ctx))
        {
            let pointer = op.result(ctx);
            let same = offset(&mut Rewriter::before(ctx, env, op), pointer, 0);
            same.unlink(ctx);
            same.insert_after(ctx, op);
            pointer.replace_some_uses_with(
                ctx,
                |_, place| place.user_op() != same,
                &same.result(ctx),
            );
        }
    }
}

fn offset(rewriter: &mut Rewriter<'_>, pointer: Value, bytes: i32) -> Ptr<Operation> {
    let byte = integer_type(rewriter.ctx, 8);
    let mut op =
        element_pointer(rewriter.ctx, pointer, byte, &[Ok(bytes)], GepNoWrapFlags::empty());
    rewriter.build(&mut op)
}
