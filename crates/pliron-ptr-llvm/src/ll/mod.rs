//! LLVM IR as text, in and out.

pub(crate) mod link;
mod metadata;
pub(crate) mod read;
pub(crate) mod write;
