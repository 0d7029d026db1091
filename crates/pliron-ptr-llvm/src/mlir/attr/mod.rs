//! MLIR's own attributes: what each becomes in LLVM.

pub(super) mod named;
pub(super) mod node;
mod translate;

pub(crate) use translate::{translate, translate_arguments};
