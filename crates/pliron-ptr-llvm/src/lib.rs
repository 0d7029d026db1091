//! Lowers pliron-ptr to pliron-llvm and writes LLVM IR
