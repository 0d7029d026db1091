llvm.func @f(!llvm.struct<(token)>)
