// llvm ops on values: constants, arithmetic with flags, comparisons, casts and aggregates.
llvm.func @constants() {
  %0 = llvm.mlir.constant(true) : i1
  %1 = llvm.mlir.constant(-7 : i32) : i32
  %2 = llvm.mlir.constant(3 : index) : i64
  %3 = llvm.mlir.constant(-0.0 : f32) : f32
  %4 = llvm.mlir.constant(dense<[1, 2, 3, 4]> : vector<4xi32>) : vector<4xi32>
  %5 = llvm.mlir.constant("abc") : !llvm.array<3 x i8>
  %6 = llvm.mlir.constant([1 : i32, 2.0 : f64]) : !llvm.struct<(i32, f64)>
  %7 = llvm.mlir.zero : !llvm.ptr<5>
  %8 = llvm.mlir.undef : !llvm.struct<(i32, array<2 x f32>)>
  %9 = llvm.mlir.poison : vector<4xi32>
  llvm.return
}

llvm.func @integers(%a: i64, %v: vector<4xi32>) {
  %0 = llvm.add %a, %a : i64
  %1 = llvm.add %a, %a overflow<nsw> : i64
  %2 = llvm.sub %v, %v overflow<nuw> : vector<4xi32>
  %3 = llvm.mul %a, %a overflow<nsw, nuw> {note} : i64
  %4 = llvm.shl %a, %a overflow<nuw> : i64
  %5 = llvm.sdiv %v, %v : vector<4xi32>
  %6 = llvm.sdiv exact %a, %a : i64
  %7 = llvm.udiv %v, %v : vector<4xi32>
  %8 = llvm.udiv exact %a, %a : i64
  %9 = llvm.lshr %v, %v : vector<4xi32>
  %10 = llvm.lshr exact %a, %a : i64
  %11 = llvm.ashr %v, %v : vector<4xi32>
  %12 = llvm.ashr exact %a, %a : i64
  %13 = llvm.srem %a, %a : i64
  %14 = llvm.urem %a, %a : i64
  %15 = llvm.and %a, %a : i64
  %16 = llvm.or %a, %a : i64
  %17 = llvm.or disjoint %a, %a : i64
  %18 = llvm.xor %v, %v : vector<4xi32>
  llvm.return
}

llvm.func @floats(%x: f32, %v: vector<2xf64>) {
  %0 = llvm.fneg %x : f32
  %1 = llvm.fadd %x, %x {fastmathFlags = #llvm.fastmath<fast>} : f32
  %2 = llvm.fsub %v, %v : vector<2xf64>
  %3 = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<contract, reassoc>} : f32
  %4 = llvm.fdiv %x, %x {fastmathFlags = #llvm.fastmath<nnan, ninf, nsz, arcp, afn>} : f32
  %5 = llvm.frem %x, %x : f32
  llvm.return
}

llvm.func @comparisons(%a: i64, %x: f32, %p: !llvm.ptr, %v: vector<4xi32>) {
  %0 = llvm.icmp "eq" %p, %p : !llvm.ptr
  %1 = llvm.icmp "ne" %v, %v : vector<4xi32>
  %2 = llvm.icmp "slt" %a, %a : i64
  %3 = llvm.icmp "sle" %a, %a : i64
  %4 = llvm.icmp "sgt" %a, %a : i64
  %5 = llvm.icmp "sge" %a, %a : i64
  %6 = llvm.icmp "ult" %a, %a : i64
  %7 = llvm.icmp "ule" %a, %a : i64
  %8 = llvm.icmp "ugt" %a, %a : i64
  %9 = llvm.icmp "uge" %a, %a : i64
  %10 = llvm.fcmp "_false" %x, %x : f32
  %11 = llvm.fcmp "oeq" %x, %x : f32
  %12 = llvm.fcmp "ogt" %x, %x : f32
  %13 = llvm.fcmp "oge" %x, %x : f32
  %14 = llvm.fcmp "olt" %x, %x : f32
  %15 = llvm.fcmp "ole" %x, %x : f32
  %16 = llvm.fcmp "one" %x, %x : f32
  %17 = llvm.fcmp "ord" %x, %x : f32
  %18 = llvm.fcmp "ueq" %x, %x : f32
  %19 = llvm.fcmp "ugt" %x, %x : f32
  %20 = llvm.fcmp "uge" %x, %x : f32
  %21 = llvm.fcmp "ult" %x, %x : f32
  %22 = llvm.fcmp "ule" %x, %x : f32
  %23 = llvm.fcmp "une" %x, %x : f32
  %24 = llvm.fcmp "uno" %x, %x : f32
  %25 = llvm.fcmp "_true" %x, %x {fastmathFlags = #llvm.fastmath<ninf>} : f32
  %26 = llvm.select %0, %x, %x {fastmathFlags = #llvm.fastmath<nsz>} : i1, f32
  %27 = llvm.select %1, %v, %v : vector<4xi1>, vector<4xi32>
  %28 = llvm.freeze %a : i64
  llvm.return
}

llvm.func @casts(%a: i64, %x: f32, %p: !llvm.ptr, %v: vector<4xi32>) {
  %0 = llvm.trunc %a : i64 to i1
  %1 = llvm.trunc %a overflow<nsw, nuw> : i64 to i8
  %2 = llvm.sext %v : vector<4xi32> to vector<4xi64>
  %3 = llvm.zext %a : i64 to i128
  %4 = llvm.zext nneg %a : i64 to i65
  %5 = llvm.fpext %x : f32 to f128
  %6 = llvm.fptrunc %x : f32 to bf16
  %7 = llvm.sitofp %a : i64 to f64
  %8 = llvm.uitofp %a : i64 to f16
  %9 = llvm.uitofp nneg %a : i64 to f32
  %10 = llvm.fptosi %x : f32 to i32
  %11 = llvm.fptoui %x : f32 to i8
  %12 = llvm.bitcast %v : vector<4xi32> to i128
  %13 = llvm.ptrtoint %p : !llvm.ptr to i64
  %14 = llvm.inttoptr %a : i64 to !llvm.ptr<1>
  %15 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
  llvm.return
}

llvm.func @aggregates(%s: !llvm.struct<(i32, array<2 x f32>)>, %v: vector<4xi32>, %lane: i8) {
  %0 = llvm.extractvalue %s[0] : !llvm.struct<(i32, array<2 x f32>)>
  %1 = llvm.extractvalue %s[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
  %2 = llvm.insertvalue %1, %s[1, 1] : !llvm.struct<(i32, array<2 x f32>)>
  %3 = llvm.extractelement %v[%lane : i8] : vector<4xi32>
  %4 = llvm.insertelement %3, %v[%0 : i32] : vector<4xi32>
  %5 = llvm.shufflevector %v, %4 [7, -1, 0] : vector<4xi32>
  llvm.return
}
