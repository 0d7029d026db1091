llvm.func @f(!llvm.struct<"handle", opaque>)
