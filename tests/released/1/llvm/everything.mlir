#node = #ptr.node<[#pliron.attr<"llvm.symbol_addr <@esc_ptr_2Eunnamed_2E0 : llvm.ptr (0)>">, #ptr.expression<"getelementptr" i8 (!llvm.ptr = @ptr.unnamed.0, i64 = 1 : i64) : !llvm.ptr>, #pliron.attr<"llvm.aggregate <[ptr_llvm.expression \22#ptr.expression<\\\22ptrtoint\\\22 (!llvm.ptr = @ptr.unnamed.5) : i64>\22, builtin.integer <0: i8>] : llvm.struct <{ builtin.integer i64, builtin.integer i8 } : Unpacked>>">, #pliron.attr<"llvm.aggregate <[builtin.integer <1: i8>, builtin.integer <2: i8>] : llvm.vector <Fixed x 2 x builtin.integer i8>>">, 1.000000e+00 : f32, -1 : i128, #pliron.attr<"llvm.zero llvm.ptr (0)">, null]>
#node1 = #ptr.node<recId = distinct[0]<>, isRecSelf = true>
#node2 = #ptr.node<recId = distinct[0]<>, id = distinct[1]<>, [#node1, "text"]>
#each_node = #ptr.each_node<[#node, #node2]>
#node3 = #ptr.node<[]>
#node4 = #ptr.node<[1 : i32]>
#node5 = #ptr.node<recId = distinct[2]<>, isRecSelf = true>
#node6 = #ptr.node<recId = distinct[2]<>, id = distinct[3]<>, [#node5]>
#node7 = #ptr.node<recId = distinct[4]<>, isRecSelf = true>
#node8 = #ptr.node<recId = distinct[4]<>, id = distinct[5]<>, [#node7, #node6]>
#node9 = #ptr.node<[#node8]>
module attributes {llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.module_asm = ["# one", "# two"], llvm.target_triple = "x86_64-unknown-linux-gnu", ptr.named_metadata = [["notes", #node, #node2]], ptr.source_filename = "every\22thing\FF.c"} {
  llvm.comdat @__llvm_global_comdat {
    llvm.comdat_selector @group largest
    llvm.comdat_selector @"odd group" nodeduplicate
  }
  llvm.mlir.global private unnamed_addr constant @ptr.unnamed.0("\00\\\FF") : !llvm.array<3 x i8>
  llvm.mlir.global internal @ptr.unnamed.5(@ptr.unnamed.0) : !llvm.ptr
  llvm.mlir.global weak_odr @group(#llvm.zero) {alignment = 2147483648 : i64, comdat = @__llvm_global_comdat::@group, dso_local, ptr.align_4gib} : !llvm.struct<"outer", packed (struct<"inner", (i8, vector<2x!llvm.ptr>)>, array<2 x struct<"with space", ()>>, struct<"ptr.unnamed.0", (f16, bf16)>)>
  llvm.mlir.global external @partly([[-1 : i8, [@ptr.unnamed.5, #ptr.expression<"getelementptr" i8 (!llvm.ptr = @ptr.unnamed.0, i32 = 1 : i32) : !llvm.ptr>]], #llvm.undef, [0x7E01 : f16, 1.500000e+00 : bf16]]) : !llvm.struct<"outer", packed (struct<"inner", (i8, vector<2x!llvm.ptr>)>, array<2 x struct<"with space", ()>>, struct<"ptr.unnamed.0", (f16, bf16)>)>
  llvm.mlir.global external @far() {ptr.dll_storage = 1 : i64} : !llvm.struct<"unknown", opaque>
  llvm.mlir.global external thread_local local_unnamed_addr @local(true) {addr_space = 270 : i32, comdat = @__llvm_global_comdat::@"odd group", externally_initialized, passthrough = [["bss-section", "b"]], ptr.code_model = "small", ptr.metadata = {note = #each_node}, ptr.no_sanitize_address, ptr.partition = "p", ptr.tls_model = 3 : i64, section = "s"} : i1
  llvm.mlir.global external constant @floats([0x7FA00000 : f32, -0.000000e+00 : f64, 0x3FFF8000000000000001 : f80, 0x3FFF0000000000000000000000000001 : f128]) : !llvm.struct<(f32, f64, f80, f128)>
  llvm.mlir.global external constant @integers([-1 : i8, -1 : i64, 295147905179352825855 : i128, dense<7> : vector<2xi16>]) : !llvm.struct<(i8, i64, i128, vector<2xi16>)>
  llvm.mlir.global external constant @relative(#ptr.expression<"trunc" (i64 = #ptr.expression<"sub" (i64 = #ptr.expression<"ptrtoint" (!llvm.ptr = #ptr.expression<"dso_local_equivalent" (!llvm.ptr = @callee) : !llvm.ptr>) : i64>, i64 = #ptr.expression<"ptrtoaddr" (!llvm.ptr = @relative) : i64>) : i64>) : i32>) : i32
  llvm.mlir.global external constant @unchecked(#ptr.expression<"no_cfi" (!llvm.ptr = @callee) : !llvm.ptr>) : !llvm.ptr
  llvm.mlir.global external constant @early(#ptr.expression<"blockaddress" (!llvm.ptr = @jumps, i64 = 0 : i64) : !llvm.ptr>) : !llvm.ptr
  llvm.mlir.alias external hidden @inside : i8 {
    %0 = llvm.mlir.addressof @ptr.unnamed.0 : !llvm.ptr
    %1 = llvm.mlir.constant(2 : i64) : i64
    %2 = llvm.getelementptr inbounds %0[%1] {ptr.constant} : (!llvm.ptr, i64) -> !llvm.ptr, i8
    llvm.return %2 : !llvm.ptr
  }
  llvm.mlir.alias external @elsewhere : i8 {
    %0 = llvm.mlir.addressof @ptr.unnamed.0 : !llvm.ptr
    %1 = llvm.addrspacecast %0 {ptr.constant} : !llvm.ptr to !llvm.ptr<271>
    llvm.return %1 : !llvm.ptr<271>
  }
  llvm.mlir.ifunc weak_odr @chosen : !llvm.func<void ()>, !llvm.ptr @resolver
  llvm.func extern_weak unnamed_addr cc_10 @callee(!llvm.ptr {llvm.align = 8 : i64, llvm.byval = !llvm.struct<"inner", (i8, vector<2x!llvm.ptr>)>}, i8 {llvm.signext, ptr.passthrough = [["own", "1"], "flag"]}) attributes {ptr.metadata = {note = #node}}
  llvm.func @images(!llvm.target<"spirv.Image", !llvm.void, 1, 0>, !llvm.target<"spirv.Sampler">)
  llvm.func @spaced() attributes {ptr.function_space = 1 : i32}
  llvm.func @widest(!llvm.ptr {llvm.align = 4294967296 : i64, llvm.dereferenceable = -9223372036854775808 : i64}) -> (!llvm.ptr {llvm.dereferenceable_or_null = -1 : i64}) attributes {alignment = 2147483648 : i64, ptr.align_4gib}
  llvm.func @personality(...) -> i32
  llvm.func @facts(!llvm.ptr {ptr.captures = "address, ret: provenance", ptr.initializes = "(0, 4), (8, 12)"}, f32 {ptr.nofpclass = "nan ninf"}, i64) -> (i32 {llvm.range = #llvm.constant_range<i32, -1, 5>}) attributes {passthrough = [["allocsize", "12884901887"], ["alignstack", "16"], ["memory", "read, argmem: readwrite"]]}
  llvm.func @resolver() -> !llvm.ptr attributes {garbageCollector = "shadow-stack", personality = @personality} {
    %0 = llvm.mlir.zero : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func @vectors(%arg0: vector<2x!llvm.ptr>, %arg1: !llvm.ptr, %arg2: vector<[4]xi32>) -> vector<2xi64> attributes {no_unwind, passthrough = [["uwtable", "sync"], ["vscale_range", "1,16"], ["alignstack", "8"], "empty"], target_cpu = "x86-64"} {
    %0 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi64>) : vector<2xi64>
    %1 = llvm.mlir.zero : vector<2xi32>
    %2 = llvm.mlir.constant(-2147483648 : i32) : i32
    %3 = llvm.mlir.poison : vector<2xi64>
    %4 = llvm.mlir.constant(dense<1> : vector<[4]xi32>) : vector<[4]xi32>
    %5 = llvm.mlir.constant([#ptr.expression<"ptrtoint" (!llvm.ptr = @ptr.unnamed.0) : i64>, 0 : i64]) : vector<2xi64>
    %6 = llvm.getelementptr nusw|nuw %arg0[%0, 1] : (vector<2x!llvm.ptr>, vector<2xi64>) -> vector<2x!llvm.ptr>, !llvm.struct<"inner", (i8, vector<2x!llvm.ptr>)>
    %7 = llvm.getelementptr %arg1[%1] : (!llvm.ptr, vector<2xi32>) -> vector<2x!llvm.ptr>, i8
    %8 = llvm.getelementptr %arg1[%2] : (!llvm.ptr, i32) -> !llvm.ptr, i8
    %9 = llvm.icmp "eq" %6, %7 : vector<2x!llvm.ptr>
    %10 = llvm.addrspacecast %6 : vector<2x!llvm.ptr> to vector<2x!llvm.ptr<272>>
    %11 = llvm.ptrtoint %10 : vector<2x!llvm.ptr<272>> to vector<2xi64>
    %12 = llvm.shufflevector %11, %3 [-1, 0] : vector<2xi64>
    %13 = llvm.shufflevector %arg2, %4 [0, 0, 0, 0] : vector<[4]xi32>
    %14 = llvm.select %9, %12, %5 : vector<2xi1>, vector<2xi64>
    llvm.return %14 : vector<2xi64>
  }
  llvm.func @flags(%arg0: i32, %arg1: f32, %arg2: !llvm.ptr) -> f32 {
    %0 = llvm.mlir.constant(7 : i32) : i32
    %1 = llvm.mlir.constant(2.500000e+00 : f64) : f64
    %2 = llvm.trunc %arg0 overflow<nsw, nuw> : i32 to i8
    %3 = llvm.uitofp nneg %2 : i8 to f32
    %4 = llvm.icmp "ult" %arg0, %0 {ptr.samesign} : i32
    %5 = llvm.fcmp "_true" %arg1, %3 {fastmathFlags = #llvm.fastmath<nnan>} : f32
    %6 = llvm.fpext %arg1 {fastmathFlags = #llvm.fastmath<fast>} : f32 to f64
    %7 = llvm.frem %6, %1 {fastmathFlags = #llvm.fastmath<ninf, nsz>} : f64
    %8 = llvm.freeze %7 : f64
    %9 = llvm.va_arg %arg2 : (!llvm.ptr) -> i64
    %10 = llvm.ptrtoaddr %arg2 : !llvm.ptr to i64
    %11 = llvm.call @llvm.sincos.f32(%arg1) {fastmathFlags = #llvm.fastmath<nnan>} : (f32) -> !llvm.struct<(f32, f32)>
    %12 = llvm.inline_asm is_align_stack {asm_dialect = 1 : i64, fastmathFlags = #llvm.fastmath<contract>, no_unwind, tail_call_kind = #llvm.tailcallkind<tail>} "", "=x,0" %arg1 : (f32) -> f32
    llvm.cond_br %4, ^bb1(%arg1 : f32), ^bb1(%arg1 : f32) {ptr.metadata = {unpredictable = #node3}}
  ^bb1(%13: f32):
    ptr.llvm.phi %13 {fastmathFlags = #llvm.fastmath<reassoc>, ptr.metadata = {note = #node2}} : f32
    llvm.return %13 : f32
  }
  llvm.func @memory(%arg0: !llvm.ptr, %arg1: i64) {
    %0 = llvm.mlir.constant(0 : i8) : i8
    %1 = llvm.mlir.zero : !llvm.ptr
    %2 = llvm.mlir.constant(9 : i32) : i32
    %3 = llvm.mlir.constant(1.000000e+00 : f32) : f32
    %4 = llvm.mlir.addressof @ptr.unnamed.0 : !llvm.ptr
    %5 = llvm.mlir.constant(#ptr.expression<"getelementptr inbounds inrange(-8,8)" i8 (!llvm.ptr = @group, i64 = 8 : i64) : !llvm.ptr>) : !llvm.ptr
    %6 = llvm.alloca %arg1 x i32 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    %7 = llvm.load volatile %arg0 atomic syncscope("singlethread") unordered {alignment = 4 : i64} : !llvm.ptr -> i32
    llvm.store %7, %6 atomic unordered {alignment = 4 : i64, ptr.metadata = {nontemporal = #node4}} : i32, !llvm.ptr
    llvm.store %0, %1 {alignment = 2147483648 : i64, ptr.align_4gib} : i8, !llvm.ptr
    %8 = llvm.atomicrmw volatile uinc_wrap %arg0, %2 acq_rel {alignment = 8 : i64} : !llvm.ptr, i32
    %9 = llvm.atomicrmw fminimum %arg0, %3 monotonic {alignment = 4 : i64} : !llvm.ptr, f32
    %10 = llvm.cmpxchg weak volatile %arg0, %1, %4 release monotonic {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    llvm.store %5, %arg0 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    llvm.return
  }
  llvm.func @calls(%arg0: !llvm.ptr) attributes {passthrough = ["strictfp"]} {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(true) : i1
    %2 = llvm.mlir.constant(8 : i64) : i64
    %3 = ptr.llvm.metadata(#node9) : !llvm.metadata
    %4 = llvm.mlir.constant(1.000000e+00 : f64) : f64
    %5 = llvm.mlir.constant(2.000000e+00 : f64) : f64
    %6 = ptr.llvm.metadata("round.dynamic") : !llvm.metadata
    %7 = ptr.llvm.metadata("fpexcept.strict") : !llvm.metadata
    %8 = llvm.mlir.addressof @callee : !llvm.ptr
    llvm.call %8(%0) {passthrough = ["strictfp"]} : !llvm.ptr, (i32) -> ()
    %9 = llvm.mlir.addressof @resolver : !llvm.ptr
    llvm.call %9() {passthrough = ["strictfp"]} : !llvm.ptr, () -> ()
    %10 = llvm.mlir.addressof @chosen : !llvm.ptr
    llvm.call notail %10() {passthrough = ["strictfp"]} : !llvm.ptr, () -> ()
    llvm.call @spaced() {passthrough = ["strictfp"]} : () -> ()
    llvm.call @llvm.assume(%1) ["align"(%arg0, %2 : !llvm.ptr, i64), "nonnull"(%arg0 : !llvm.ptr)] {passthrough = ["strictfp"]} : (i1) -> ()
    llvm.call %arg0() ["deopt"()] {passthrough = ["strictfp"]} : !llvm.ptr, () -> ()
    llvm.call @llvm.experimental.noalias.scope.decl(%3) {passthrough = ["strictfp"]} : (!llvm.metadata) -> ()
    %11 = llvm.call @llvm.experimental.constrained.fadd.f64(%4, %5, %6, %7) {passthrough = ["strictfp"]} : (f64, f64, !llvm.metadata, !llvm.metadata) -> f64
    llvm.return
  }
  llvm.func @thunk(%arg0: !llvm.ptr, ...) {
    llvm.call musttail %arg0(%arg0) vararg(!llvm.func<void (ptr, ...)>) : !llvm.ptr, (!llvm.ptr) -> ()
    llvm.return
  }
  llvm.func @jumps(%arg0: !llvm.ptr) -> i32 {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(2 : i32) : i32
    %2 = llvm.mlir.constant(#ptr.expression<"blockaddress" (!llvm.ptr = @jumps, i64 = 1 : i64) : !llvm.ptr>) : !llvm.ptr
    %3 = llvm.ptrtoint %2 {ptr.constant} : !llvm.ptr to i32
    llvm.indirectbr %arg0 : !llvm.ptr, [^bb2(%1 : i32), ^bb1(%0 : i32), ^bb2(%1 : i32)]
  ^bb1(%4: i32):
    llvm.blocktag <id = 0>
    llvm.switch %4 : i32, ^bb2(%4 : i32) [
      0: ^bb2(%4 : i32),
      -1: ^bb4
    ]
  ^bb2(%5: i32):
    llvm.blocktag <id = 1>
    llvm.br ^bb1(%5 : i32)
  ^bb3:
    %6 = llvm.add %6, %0 : i32
    llvm.unreachable
  ^bb4:
    llvm.return %3 : i32
  }
  llvm.func @llvm.sincos.f32(f32) -> !llvm.struct<(f32, f32)>
  llvm.func @llvm.assume(i1)
  llvm.func @llvm.experimental.noalias.scope.decl(!llvm.metadata)
  llvm.func @llvm.experimental.constrained.fadd.f64(f64, f64, !llvm.metadata, !llvm.metadata) -> f64
}
