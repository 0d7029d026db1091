//! Lowers pliron-ptr to pliron-llvm and writes LLVM IR

pub mod debug;
pub mod metadata;
mod read;
