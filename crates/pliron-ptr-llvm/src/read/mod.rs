//! Reads LLVM IR text.

mod lexer;
mod metadata;
mod metadata_fields;
