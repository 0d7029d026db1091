//! LLVM IR as text, in and out.

pub(crate) mod link;
mod metadata;
mod original;
pub(crate) mod read;
pub(crate) mod write;
