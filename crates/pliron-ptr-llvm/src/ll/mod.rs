//! LLVM IR as text, in and out.

pub(crate) mod link;
pub(crate) mod read;
pub(crate) mod write;
