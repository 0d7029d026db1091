//! What LLVM's verifier asks of signatures and string attributes, and MLIR's does not.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron_llvm::ops::FuncOp;
use pliron_llvm::types::StructType;
use pliron_ptr_syntax::ir::{OpExt, downcast};
use pliron_ptr_syntax::print::show;
use pliron_ptr_syntax::{Result, ensure};

use crate::ir::{function, opaque};

/// Checks a `musttail` call, whose result is its caller's.
pub(super) fn sure_tail_call(ctx: &Context, call: Ptr<Operation>) -> Result<()> {
    let caller = call.deref(ctx).get_parent_op(ctx);
    let Some(caller) = caller.filter(|&caller| Operation::is_op::<FuncOp>(caller, ctx)) else {
        return Ok(());
    };
    let (own, returned) = (call.result_type(ctx), function::signature(ctx, caller).1);
    ensure!(
        own == returned,
        "a `musttail` call must give {}, as its caller does",
        show(ctx, returned)
    );
    Ok(())
}

pub(super) fn signature(
    ctx: &Context,
    inputs: &[TypeHandle],
    result: TypeHandle,
    is_intrinsic: bool,
) -> Result<()> {
    ensure!(opaque::word(ctx, result) != Some("metadata"), "no function can return metadata");
    for &ty in inputs {
        let is_opaque = downcast::<StructType>(ctx, ty).is_some_and(|ty| ty.is_opaque());
        ensure!(!is_opaque, "no function can take {}, which has no size", show(ctx, ty));
    }
    for &ty in inputs.iter().chain([&result]).filter(|_| !is_intrinsic) {
        let word = opaque::word(ctx, ty);
        ensure!(word.is_none(), "only an intrinsic can take or return {}", show(ctx, ty));
    }
    Ok(())
}
