//! What MLIR's `llvm` dialect has beyond LLVM's own instructions.
//!
//! Its ops for intrinsics and its attributes for metadata are held as they were written, so MLIR
//! reads back what is printed of them. [`EXPAND_MLIR_FORMS`] replaces them on the way to LLVM IR.
//! Tables drive all of it: [`intrinsic`] has those of the ops, and [`attr`] those of the attributes.

mod assembly;
pub(crate) mod attr;
mod coverage;
mod handle;
pub(crate) mod intrinsic;
pub(crate) mod legalize;
mod metadata;
pub(crate) mod module;
mod opencl;

pub use coverage::mlir_coverage;

use crate::prelude::*;

/// `--expand-mlir-forms`, which follows [`CONVERT`](crate::CONVERT).
pub const EXPAND_MLIR_FORMS: Pass = Pass::new(
    "expand-mlir-forms",
    "Replace MLIR's ops for intrinsics by calls, and its attributes by LLVM's and by metadata",
    Work::Sequence(&[
        Pass::new("expand-ops", "Replace each op and attribute", Work::Function(expand)),
        handle::MARK_HANDLES,
    ]),
);

fn expand(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    attr::translate(ctx, root, env)?;
    if Function::of(ctx, root).is_some_and(|function| function.is_kernel(ctx)) {
        attr::translate_arguments(ctx, root, env).map_err(|problem| root.blame(ctx, problem))?;
    }
    ir::rewrite(ctx, root, &mut |ctx, op| {
        attr::translate(ctx, op, env)?;
        assembly::fold_immediates(ctx, op);
        intrinsic::expand(ctx, op, env)
    })
}
