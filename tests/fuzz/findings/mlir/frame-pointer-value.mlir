llvm.func @f() attributes {passthrough = [["frame-pointer", "private"]]}
