module {
  llvm.mlir.global external @imported() : i32
  llvm.mlir.global external @counter(0 : i64) : i64
  llvm.mlir.global private unnamed_addr constant @greeting("hello\0A\00") : !llvm.array<7 x i8>
  llvm.mlir.global internal constant @bytes("\FF\00\22\\") {alignment = 4 : i64} : !llvm.array<4 x i8>
  llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<8 x f32>
  llvm.mlir.global weak local_unnamed_addr @grid(dense<[[1, 2], [3, 4]]> : tensor<2x2xi16>) : !llvm.array<2 x array<2 x i16>>
  llvm.mlir.global linkonce_odr hidden thread_local @per_thread(1.500000e+00 : f64) {dso_local, section = ".tdata.app"} : f64
  llvm.mlir.global common @zeroed(0 : i8) : i8
  llvm.mlir.global extern_weak @optional() : !llvm.ptr
  llvm.mlir.global external protected @patched(0 : i32) {externally_initialized} : i32
  llvm.mlir.global internal constant @entry() : !llvm.struct<(ptr, i32)> {
    %0 = llvm.mlir.zero : !llvm.struct<(ptr, i32)>
    %1 = llvm.mlir.addressof @callee : !llvm.ptr
    %2 = llvm.insertvalue %1, %0[0] : !llvm.struct<(ptr, i32)>
    llvm.return %2 : !llvm.struct<(ptr, i32)>
  }
  llvm.func @printf(!llvm.ptr, ...) -> i32
  llvm.func @only_variadic(...)
  llvm.func extern_weak @maybe(!llvm.ptr {llvm.byval = i64}, i8 {llvm.signext}) -> (i1 {llvm.zeroext})
  llvm.func internal fastcc @callee(%arg0: i32 {llvm.noundef}) -> i32 attributes {no_inline, no_unwind} {
    llvm.return %arg0 : i32
  }
  llvm.func weak_odr hidden local_unnamed_addr @visible() attributes {alignment = 32 : i64, dso_local, section = ".text.app"} {
    llvm.return
  }
  llvm.func spir_kernelcc @opencl(%arg0: !llvm.ptr<1> {llvm.align = 16 : i64, llvm.dereferenceable = 64 : i64, llvm.noalias}) {
    llvm.return
  }
  llvm.func amdgpu_kernelcc @hip() attributes {passthrough = ["nounwind", ["uniform-work-group-size", "true"]]} {
    llvm.return
  }
  llvm.func @cuda() attributes {nvvm.kernel} {
    llvm.return
  }
  llvm.func @calls(%arg0: i32, %arg1: f64, %arg2: !llvm.ptr) -> i32 {
    %0 = llvm.mlir.addressof @greeting : !llvm.ptr
    %1 = llvm.mlir.addressof @tile : !llvm.ptr<3>
    llvm.call @visible() : () -> ()
    %2 = llvm.call fastcc @callee(%arg0) : (i32 {llvm.noundef}) -> (i32 {llvm.noundef})
    %3 = llvm.call fastcc tail @callee(%arg0) {no_unwind} : (i32) -> i32
    %4 = llvm.call @printf(%0, %arg0, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64) -> i32
    %5 = llvm.call %arg2(%arg1) {fastmathFlags = #llvm.fastmath<nnan>} : !llvm.ptr, (f64) -> f64
    llvm.call notail %arg2() : !llvm.ptr, () -> ()
    llvm.call %arg2(%arg0, %arg1) vararg(!llvm.func<void (i32, ...)>) : !llvm.ptr, (i32, f64) -> ()
    llvm.return %4 : i32
  }
}
