#node = #ptr.node<[]>
#node1 = #ptr.node<[1 : i32]>
#node2 = #ptr.node<[0 : i32, 9 : i32]>
#node3 = #ptr.node<[8 : i64]>
#node4 = #ptr.node<[4 : i64]>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  llvm.mlir.global external @g([1 : i32, 2 : i32, #llvm.undef, #llvm.poison]) : !llvm.array<4 x i32>
  llvm.mlir.global external @z(#llvm.zero) : !llvm.struct<(i32, ptr, vector<2xf32>)>
  llvm.mlir.global external @u(#llvm.undef) : i64
  llvm.mlir.global external @p(#llvm.poison) : !llvm.ptr
  llvm.mlir.global external constant @s("ab\00") : !llvm.array<3 x i8>
  llvm.mlir.global external @e(#ptr.expression<"getelementptr inbounds nuw" i8 (!llvm.ptr = @g, i64 = 4 : i64) : !llvm.ptr>) : !llvm.ptr
  llvm.mlir.global external @sum(#ptr.expression<"add nuw" (i64 = #ptr.expression<"ptrtoint" (!llvm.ptr = @g) : i64>, i64 = 1 : i64) : i64>) : i64
  llvm.mlir.global external @x(#ptr.expression<"xor" (i64 = #ptr.expression<"ptrtoint" (!llvm.ptr = @g) : i64>, i64 = 3 : i64) : i64>) : i64
  llvm.mlir.global external @v(dense<3> : vector<4xi32>) : vector<4xi32>
  llvm.mlir.global external @h(dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf16>) : !llvm.array<2 x f16>
  llvm.mlir.global external @n(#ptr.expression<"inttoptr" (i64 = 64 : i64) : !llvm.ptr<1>>) : !llvm.ptr<1>
  llvm.func @accesses(%arg0: !llvm.ptr {llvm.align = 8 : i64, llvm.dereferenceable = 16 : i64, llvm.noalias, llvm.nonnull, llvm.noundef}, %arg1: !llvm.ptr<1> {llvm.readonly}) -> i32 attributes {convergent, no_inline, no_unwind, optimize_none, passthrough = ["mustprogress", "nofree", "norecurse", "uwtable", ["frame-pointer", "all"], ["target-features", "+sse2,+avx"], "flag"], target_cpu = "x86-64", tune_cpu = "generic", will_return} {
    %0 = llvm.mlir.addressof @z : !llvm.ptr
    %1 = llvm.mlir.addressof @g : !llvm.ptr
    %2 = llvm.mlir.constant(8 : i64) : i64
    %3 = llvm.getelementptr %1[%2] {ptr.constant} : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %4 = llvm.mlir.constant([1 : i32, @g]) : !llvm.struct<(i32, ptr)>
    %5 = llvm.mlir.zero : !llvm.array<2 x i8>
    %6 = llvm.mlir.undef : i8
    %7 = llvm.mlir.poison : vector<2xi8>
    %8 = llvm.mlir.addressof @g : !llvm.ptr
    %9 = llvm.ptrtoint %8 {ptr.constant} : !llvm.ptr to i64
    %10 = llvm.mlir.addressof @z : !llvm.ptr
    %11 = llvm.ptrtoint %10 {ptr.constant} : !llvm.ptr to i64
    %12 = llvm.sub %9, %11 overflow<nsw> {ptr.constant} : i64
    %13 = llvm.mlir.constant(1 : i32) : i32
    %14 = llvm.mlir.constant(0 : i32) : i32
    %15 = llvm.mlir.constant(1 : i8) : i8
    %16 = llvm.load %arg0 {alignment = 4 : i64} : !llvm.ptr -> i32
    %17 = llvm.load volatile %arg0 {alignment = 2 : i64} : !llvm.ptr -> i32
    %18 = llvm.load %arg0 atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
    %19 = llvm.load volatile %arg0 atomic syncscope("singlethread") seq_cst {alignment = 8 : i64} : !llvm.ptr -> i32
    %20 = llvm.load %arg0 atomic unordered {alignment = 4 : i64} : !llvm.ptr -> i32
    %21 = llvm.load %arg1 {alignment = 4 : i64, ptr.metadata = {invariant.load = #node, nontemporal = #node1, noundef = #node, range = #node2}} : !llvm.ptr<1> -> i32
    %22 = llvm.load %arg0 {alignment = 8 : i64, ptr.metadata = {align = #node3, dereferenceable = #node4, invariant.group = #node, nonnull = #node}} : !llvm.ptr -> !llvm.ptr
    %23 = llvm.load %0 {alignment = 8 : i64} : !llvm.ptr -> vector<2xf32>
    %24 = llvm.load %arg0 atomic syncscope("other") monotonic {alignment = 4 : i64} : !llvm.ptr -> i32
    llvm.store %16, %arg0 {alignment = 4 : i64} : i32, !llvm.ptr
    llvm.store volatile %17, %arg0 {alignment = 1 : i64} : i32, !llvm.ptr
    llvm.store %18, %arg0 atomic release {alignment = 4 : i64} : i32, !llvm.ptr
    llvm.store volatile %19, %arg0 atomic syncscope("singlethread") seq_cst {alignment = 4 : i64} : i32, !llvm.ptr
    llvm.store %20, %arg0 atomic unordered {alignment = 4 : i64} : i32, !llvm.ptr
    llvm.store %21, %3 {alignment = 4 : i64, ptr.metadata = {invariant.group = #node, nontemporal = #node1}} : i32, !llvm.ptr
    llvm.store %4, %22 {alignment = 8 : i64} : !llvm.struct<(i32, ptr)>, !llvm.ptr
    llvm.store %5, %22 {alignment = 1 : i64} : !llvm.array<2 x i8>, !llvm.ptr
    llvm.store %6, %22 {alignment = 1 : i64} : i8, !llvm.ptr
    llvm.store %7, %22 {alignment = 2 : i64} : vector<2xi8>, !llvm.ptr
    llvm.store %12, %22 {alignment = 8 : i64} : i64, !llvm.ptr
    %25 = llvm.atomicrmw add %arg0, %13 syncscope("singlethread") monotonic {alignment = 4 : i64} : !llvm.ptr, i32
    %26 = llvm.cmpxchg %arg0, %14, %13 acq_rel acquire {alignment = 4 : i64} : !llvm.ptr, i32
    llvm.fence syncscope("singlethread") release
    %27 = llvm.call fastcc tail @callee(%arg0, %15) {no_unwind, passthrough = ["cold", "nobuiltin", ["memory", "read"], ["site", "1"]]} : (!llvm.ptr {llvm.align = 4 : i64, llvm.byval = i32, llvm.nonnull}, i8 {llvm.zeroext}) -> (i8 {llvm.noundef, llvm.signext})
    llvm.return %24 : i32
  }
  llvm.func internal fastcc @callee(%arg0: !llvm.ptr {llvm.align = 4 : i64, llvm.byval = i32}, %arg1: i8 {llvm.returned, llvm.zeroext}) -> (i8 {llvm.signext}) attributes {alignment = 32 : i64, always_inline, passthrough = ["nosync", ["memory", "argmem: read"], ["denormal-fp-math", "preserve-sign"], ["no-nans-fp-math", "true"]], section = "hot"} {
    llvm.return %arg1 : i8
  }
  llvm.func @allocate(i64 {llvm.allocalign}, i64) -> (!llvm.ptr {llvm.noalias}) attributes {inline_hint, passthrough = [["allockind", "\22alloc,uninitialized,aligned\22"], ["allocsize", "8589934591"], ["memory", "inaccessiblemem: readwrite"], ["alloc-family", "own"]]}
  llvm.func @sret(!llvm.ptr {llvm.dead_on_unwind, llvm.sret = !llvm.struct<(i64, i64)>, llvm.writable, llvm.writeonly}, i32 {llvm.inreg}) attributes {passthrough = ["noreturn", "null_pointer_is_valid", "minsize", "optsize"]}
}
