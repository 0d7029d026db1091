module {
  llvm.func @intrinsics(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: f32, %arg4: vector<2xi64>, %arg5: i1) -> f32 {
    "llvm.intr.memcpy"(%arg0, %arg1, %arg2) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %0 = llvm.mlir.constant(true) : i1
    llvm.call_intrinsic "llvm.assume"(%arg5) : (i1) -> ()
    llvm.call_intrinsic "llvm.assume"(%0) ["align"(%arg0, %arg2 : !llvm.ptr, i64)] : (i1) -> ()
    %1 = llvm.intr.fma(%arg3, %arg3, %arg3) {fastmathFlags = #llvm.fastmath<fast>} : (f32, f32, f32) -> f32
    %2 = "llvm.intr.ctlz"(%arg2) <{is_zero_poison = true}> : (i64) -> i64
    %3 = llvm.inttoptr %arg4 : vector<2xi64> to vector<2x!llvm.ptr>
    %4 = llvm.dso_local_equivalent @intrinsics : !llvm.ptr
    llvm.store %4, %arg0 : !llvm.ptr, !llvm.ptr
    %5 = llvm.load %arg0 dereferenceable<bytes = 8, mayBeNull = true> : !llvm.ptr -> !llvm.ptr
    %6 = llvm.call_intrinsic "llvm.ctpop"(%2) : (i64) -> i64
    llvm.return %1 : f32
  }
}
