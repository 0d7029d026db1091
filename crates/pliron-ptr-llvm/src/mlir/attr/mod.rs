//! MLIR's own attributes: their values, and what each named one becomes.

pub(super) mod named;
pub(super) mod node;
mod syntax;
mod translate;

pub(crate) use syntax::ALIAS_SCOPE;
pub(crate) use translate::{kernel_defaults, translate, translate_arguments};
