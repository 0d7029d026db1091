module {
  llvm.func @calloc(i64, i64) -> !llvm.ptr
  llvm.func @free(!llvm.ptr)
  llvm.func @step(%arg0: !llvm.ptr, %arg1: i8) -> !llvm.ptr attributes {ptr.metadata = {arg_addr_space = array<i32: 0, 0>}} {
    %0 = llvm.getelementptr nusw %arg0[%arg1] : (!llvm.ptr, i8) -> !llvm.ptr, i8
    llvm.return %0 : !llvm.ptr
  }
  llvm.func @main() -> i32 attributes {ptr.metadata = {arg_addr_space = array<i32>}} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(8 : i64) : i64
    %2 = llvm.mlir.constant(16 : i64) : i64
    %3 = llvm.mlir.constant(32 : i64) : i64
    %4 = llvm.mlir.constant(578437695752307201 : i64) : i64
    %5 = llvm.mlir.constant(-7 : i8) : i8
    %6 = llvm.call @calloc(%3, %0) : (i64, i64) -> !llvm.ptr
    %7 = llvm.getelementptr inbounds %6[%1] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %8 = llvm.getelementptr nuw %6[%2] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %9 = llvm.call @step(%7, %5) : (!llvm.ptr, i8) -> !llvm.ptr
    llvm.store %4, %6 : i64, !llvm.ptr
    %10 = llvm.load %9 {alignment = 1 : i64} : !llvm.ptr -> i32
    %11 = llvm.load volatile %6 : !llvm.ptr -> i32
    %12 = llvm.load %7 {nontemporal} : !llvm.ptr -> i32
    llvm.call @print3_i32(%10, %11, %12) : (i32, i32, i32) -> ()
    %13 = llvm.mlir.constant(1.000000e+00 : f32) : f32
    llvm.store %13, %7 atomic release {alignment = 4 : i64} : f32, !llvm.ptr
    %14 = llvm.load %7 atomic syncscope("singlethread") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
    llvm.store volatile %7, %8 : !llvm.ptr, !llvm.ptr
    %15 = llvm.load %8 : !llvm.ptr -> !llvm.ptr
    %16 = llvm.load %15 : !llvm.ptr -> i32
    %17 = llvm.ptrtoint %6 : !llvm.ptr to i64
    %18 = llvm.ptrtoint %15 : !llvm.ptr to i64
    %19 = llvm.sub %17, %18 : i64
    %20 = llvm.trunc %19 : i64 to i8
    %21 = llvm.sext %20 : i8 to i32
    llvm.call @print3_i32(%14, %16, %21) : (i32, i32, i32) -> ()
    %22 = llvm.mlir.zero : !llvm.ptr
    %23 = llvm.mlir.constant(4294967312 : i64) : i64
    %24 = llvm.inttoptr %23 : i64 to !llvm.ptr
    %25 = llvm.ptrtoint %24 : !llvm.ptr to i64
    %26 = llvm.ptrtoint %22 : !llvm.ptr to i64
    %27 = llvm.sub %25, %26 overflow<nuw> : i64
    %28 = llvm.ptrtoint %22 : !llvm.ptr to i64
    %29 = llvm.ptrtoint %24 : !llvm.ptr to i64
    %30 = llvm.sub %28, %29 overflow<nsw> : i64
    %31 = llvm.ptrtoint %24 : !llvm.ptr to i64
    %32 = llvm.ptrtoint %22 : !llvm.ptr to i64
    %33 = llvm.sub %31, %32 : i64
    %34 = llvm.trunc %33 : i64 to i32
    %35 = llvm.zext %34 : i32 to i64
    %36 = llvm.ptrtoint %6 : !llvm.ptr to i64
    %37 = llvm.ptrtoint %7 : !llvm.ptr to i64
    %38 = llvm.sub %36, %37 : i64
    %39 = llvm.sext %38 : i64 to i128
    %40 = llvm.mlir.constant(64 : i128) : i128
    %41 = llvm.lshr %39, %40 : i128
    %42 = llvm.trunc %41 : i128 to i64
    llvm.call @print4_i64(%27, %30, %35, %42) : (i64, i64, i64, i64) -> ()
    llvm.call @free(%6) : (!llvm.ptr) -> ()
    %43 = llvm.mlir.constant(0 : i32) : i32
    llvm.return %43 : i32
  }
  llvm.func @printf(!llvm.ptr, ...) -> i32
  llvm.mlir.global private constant @print3_i32_format("%d %d %d\0A\00") : !llvm.array<10 x i8>
  llvm.func @print3_i32(%arg0: i32, %arg1: i32, %arg2: i32) attributes {ptr.metadata = {arg_addr_space = array<i32: 0, 0, 0>}} {
    %0 = llvm.mlir.addressof @print3_i32_format : !llvm.ptr
    %1 = llvm.call @printf(%0, %arg0, %arg1, %arg2) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32) -> i32
    llvm.return
  }
  llvm.mlir.global private constant @print4_i64_format("%ld %ld %ld %ld\0A\00") : !llvm.array<17 x i8>
  llvm.func @print4_i64(%arg0: i64, %arg1: i64, %arg2: i64, %arg3: i64) attributes {ptr.metadata = {arg_addr_space = array<i32: 0, 0, 0, 0>}} {
    %0 = llvm.mlir.addressof @print4_i64_format : !llvm.ptr
    %1 = llvm.call @printf(%0, %arg0, %arg1, %arg2, %arg3) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64, i64) -> i32
    llvm.return
  }
}
