//! What expansion leaves of `memref`, and the ops that only make or rename a value.

use pliron_llvm::ops::{PoisonOp, ZExtOp};
use pliron_ptr_std::memref::{AllocPtrOp, AssumeAlignmentPtrOp, DeallocPtrOp};
use pliron_ptr_std::{UnrealizedCastOp, ub};
use pliron_ptr_syntax::builtin::bool_type;

use super::{Effects, Lowering};
use crate::ir::call;
use crate::ir::types::void;
use crate::prelude::*;

attach! {
    AllocPtrOp => Lowering(|l| {
        let heap = l.env.target.generic.unwrap_or_default();
        let size_t = l.integer_type(l.env.target.layout().pointer(heap).index_width);
        let bytes = l.resize::<ZExtOp>(l.operand(0), size_t);
        let call = l.call_library("malloc", &[bytes], Some(l.pointer_type(heap)), Effects::Any)?;
        let pointer = l.space_cast(call.result(l.ctx), l.result_type());
        l.finish(&[pointer])
    }),
    DeallocPtrOp => Lowering(|l| {
        let pointer = l.space_cast(l.operand(0), l.pointer_type(l.env.target.generic.unwrap_or_default()));
        l.call_library("free", &[pointer], None, Effects::Any)?;
        l.replace(&[])
    }),
    AssumeAlignmentPtrOp => Lowering(|l| {
        let bytes = l.this::<AssumeAlignmentPtrOp>().alignment(l.ctx).bytes();
        let (truth, bytes) = (l.integer(bool_type(l.ctx), 1)?, l.integer(l.integer_type(32), bytes.into())?);
        let mut assume = call::intrinsic(l.ctx, "llvm.assume".into(), &[truth], void(l.ctx));
        call::add_bundles(l.ctx, &mut assume, vec![("align".into(), [l.operand(0), bytes][..].into())]);
        l.build(&mut assume);
        l.replace(&[])
    }),
    ub::PoisonOp => Lowering(|l| {
        let poison = l.apply::<PoisonOp>(&[], l.result_type());
        l.finish(&[poison])
    }),
    UnrealizedCastOp => Lowering(|l| {
        let own = l.this::<UnrealizedCastOp>();
        let inputs = own.inputs(l.ctx);
        if ir::types_of(l.ctx, &inputs) != ir::types_of(l.ctx, &own.outputs(l.ctx)) {
            return Err(l.op.blame(l.ctx, own.refusal(l.ctx)));
        }
        l.replace(&inputs)
    }),
}
