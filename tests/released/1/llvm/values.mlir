module {
  llvm.func @constants() {
    %0 = llvm.mlir.constant(true) : i1
    %1 = llvm.mlir.constant(-7 : i32) : i32
    %2 = llvm.mlir.constant(3 : index) : i64
    %3 = llvm.mlir.constant(-0.000000e+00 : f32) : f32
    %4 = llvm.mlir.constant(dense<[1, 2, 3, 4]> : vector<4xi32>) : vector<4xi32>
    %5 = llvm.mlir.constant("abc") : !llvm.array<3 x i8>
    %6 = llvm.mlir.constant([1 : i32, 2.000000e+00 : f64]) : !llvm.struct<(i32, f64)>
    %7 = llvm.mlir.zero : !llvm.ptr<5>
    %8 = llvm.mlir.undef : !llvm.struct<(i32, array<2 x f32>)>
    %9 = llvm.mlir.poison : vector<4xi32>
    llvm.return
  }
  llvm.func @integers(%arg0: i64, %arg1: vector<4xi32>) {
    %0 = llvm.add %arg0, %arg0 : i64
    %1 = llvm.add %arg0, %arg0 overflow<nsw> : i64
    %2 = llvm.sub %arg1, %arg1 overflow<nuw> : vector<4xi32>
    %3 = llvm.mul %arg0, %arg0 overflow<nsw, nuw> {note} : i64
    %4 = llvm.shl %arg0, %arg0 overflow<nuw> : i64
    %5 = llvm.sdiv %arg1, %arg1 : vector<4xi32>
    %6 = llvm.sdiv exact %arg0, %arg0 : i64
    %7 = llvm.udiv %arg1, %arg1 : vector<4xi32>
    %8 = llvm.udiv exact %arg0, %arg0 : i64
    %9 = llvm.lshr %arg1, %arg1 : vector<4xi32>
    %10 = llvm.lshr exact %arg0, %arg0 : i64
    %11 = llvm.ashr %arg1, %arg1 : vector<4xi32>
    %12 = llvm.ashr exact %arg0, %arg0 : i64
    %13 = llvm.srem %arg0, %arg0 : i64
    %14 = llvm.urem %arg0, %arg0 : i64
    %15 = llvm.and %arg0, %arg0 : i64
    %16 = llvm.or %arg0, %arg0 : i64
    %17 = llvm.or disjoint %arg0, %arg0 : i64
    %18 = llvm.xor %arg1, %arg1 : vector<4xi32>
    llvm.return
  }
  llvm.func @floats(%arg0: f32, %arg1: vector<2xf64>) {
    %0 = llvm.fneg %arg0 : f32
    %1 = llvm.fadd %arg0, %arg0 {fastmathFlags = #llvm.fastmath<fast>} : f32
    %2 = llvm.fsub %arg1, %arg1 : vector<2xf64>
    %3 = llvm.fmul %arg0, %arg0 {fastmathFlags = #llvm.fastmath<reassoc, contract>} : f32
    %4 = llvm.fdiv %arg0, %arg0 {fastmathFlags = #llvm.fastmath<nnan, ninf, nsz, arcp, afn>} : f32
    %5 = llvm.frem %arg0, %arg0 : f32
    llvm.return
  }
  llvm.func @comparisons(%arg0: i64, %arg1: f32, %arg2: !llvm.ptr, %arg3: vector<4xi32>) {
    %0 = llvm.icmp "eq" %arg2, %arg2 : !llvm.ptr
    %1 = llvm.icmp "ne" %arg3, %arg3 : vector<4xi32>
    %2 = llvm.icmp "slt" %arg0, %arg0 : i64
    %3 = llvm.icmp "sle" %arg0, %arg0 : i64
    %4 = llvm.icmp "sgt" %arg0, %arg0 : i64
    %5 = llvm.icmp "sge" %arg0, %arg0 : i64
    %6 = llvm.icmp "ult" %arg0, %arg0 : i64
    %7 = llvm.icmp "ule" %arg0, %arg0 : i64
    %8 = llvm.icmp "ugt" %arg0, %arg0 : i64
    %9 = llvm.icmp "uge" %arg0, %arg0 : i64
    %10 = llvm.fcmp "_false" %arg1, %arg1 : f32
    %11 = llvm.fcmp "oeq" %arg1, %arg1 : f32
    %12 = llvm.fcmp "ogt" %arg1, %arg1 : f32
    %13 = llvm.fcmp "oge" %arg1, %arg1 : f32
    %14 = llvm.fcmp "olt" %arg1, %arg1 : f32
    %15 = llvm.fcmp "ole" %arg1, %arg1 : f32
    %16 = llvm.fcmp "one" %arg1, %arg1 : f32
    %17 = llvm.fcmp "ord" %arg1, %arg1 : f32
    %18 = llvm.fcmp "ueq" %arg1, %arg1 : f32
    %19 = llvm.fcmp "ugt" %arg1, %arg1 : f32
    %20 = llvm.fcmp "uge" %arg1, %arg1 : f32
    %21 = llvm.fcmp "ult" %arg1, %arg1 : f32
    %22 = llvm.fcmp "ule" %arg1, %arg1 : f32
    %23 = llvm.fcmp "une" %arg1, %arg1 : f32
    %24 = llvm.fcmp "uno" %arg1, %arg1 : f32
    %25 = llvm.fcmp "_true" %arg1, %arg1 {fastmathFlags = #llvm.fastmath<ninf>} : f32
    %26 = llvm.select %0, %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nsz>} : i1, f32
    %27 = llvm.select %1, %arg3, %arg3 : vector<4xi1>, vector<4xi32>
    %28 = llvm.freeze %arg0 : i64
    llvm.return
  }
  llvm.func @casts(%arg0: i64, %arg1: f32, %arg2: !llvm.ptr, %arg3: vector<4xi32>) {
    %0 = llvm.trunc %arg0 : i64 to i1
    %1 = llvm.trunc %arg0 overflow<nsw, nuw> : i64 to i8
    %2 = llvm.sext %arg3 : vector<4xi32> to vector<4xi64>
    %3 = llvm.zext %arg0 : i64 to i128
    %4 = llvm.zext nneg %arg0 : i64 to i65
    %5 = llvm.fpext %arg1 : f32 to f128
    %6 = llvm.fptrunc %arg1 : f32 to bf16
    %7 = llvm.sitofp %arg0 : i64 to f64
    %8 = llvm.uitofp %arg0 : i64 to f16
    %9 = llvm.uitofp nneg %arg0 : i64 to f32
    %10 = llvm.fptosi %arg1 : f32 to i32
    %11 = llvm.fptoui %arg1 : f32 to i8
    %12 = llvm.bitcast %arg3 : vector<4xi32> to i128
    %13 = llvm.ptrtoint %arg2 : !llvm.ptr to i64
    %14 = llvm.inttoptr %arg0 : i64 to !llvm.ptr<1>
    %15 = llvm.addrspacecast %arg2 : !llvm.ptr to !llvm.ptr<3>
    llvm.return
  }
  llvm.func @aggregates(%arg0: !llvm.struct<(i32, array<2 x f32>)>, %arg1: vector<4xi32>, %arg2: i8) {
    %0 = llvm.extractvalue %arg0[0] : !llvm.struct<(i32, array<2 x f32>)>
    %1 = llvm.extractvalue %arg0[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
    %2 = llvm.insertvalue %1, %arg0[1, 1] : !llvm.struct<(i32, array<2 x f32>)>
    %3 = llvm.extractelement %arg1[%arg2 : i8] : vector<4xi32>
    %4 = llvm.insertelement %3, %arg1[%0 : i32] : vector<4xi32>
    %5 = llvm.shufflevector %arg1, %4 [7, -1, 0] : vector<4xi32>
    llvm.return
  }
}
