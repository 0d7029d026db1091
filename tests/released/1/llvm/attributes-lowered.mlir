#node = #ptr.node<[8 : i64]>
#node1 = #ptr.node<recId = distinct[0]<>, isRecSelf = true>
#node2 = #ptr.node<recId = distinct[0]<>, id = distinct[1]<>, [#node1]>
#node3 = #ptr.node<["other", #node2, 0 : i64]>
#node4 = #ptr.node<[#node3, #node3, 0 : i64, 1 : i64]>
#node5 = #ptr.node<[4 : i64]>
#node6 = #ptr.node<recId = distinct[2]<>, isRecSelf = true>
#node7 = #ptr.node<recId = distinct[2]<>, id = distinct[3]<>, [#node6, "f"]>
#node8 = #ptr.node<recId = distinct[4]<>, isRecSelf = true>
#node9 = #ptr.node<recId = distinct[4]<>, id = distinct[5]<>, [#node8, #node7, "f: \22a\22"]>
#node10 = #ptr.node<[#node9]>
#node11 = #ptr.node<[]>
#node12 = #ptr.node<id = distinct[6]<>, []>
#node13 = #ptr.node<recId = distinct[7]<>, isRecSelf = true>
#node14 = #ptr.node<recId = distinct[7]<>, id = distinct[8]<>, [#node13, #node7]>
#node15 = #ptr.node<["of names"]>
#node16 = #ptr.node<["named", #node15]>
#node17 = #ptr.node<[#node14, #node16]>
#node18 = #ptr.node<["root"]>
#node19 = #ptr.node<["int", #node18, 0 : i64]>
#node20 = #ptr.node<["pair", #node19, 0 : i64, #node19, 4 : i64]>
#node21 = #ptr.node<[#node20, #node19, 4 : i64]>
#node22 = #ptr.node<[#node14]>
#node23 = #ptr.node<id = distinct[9]<>, []>
#node24 = #ptr.node<[#node12, #node23]>
#node25 = #ptr.node<["as", "local"]>
#node26 = #ptr.node<["as", "global"]>
#node27 = #ptr.node<[#node25, #node26]>
#node28 = #ptr.node<["llvm.loop.mustprogress"]>
#node29 = #ptr.node<["llvm.loop.isvectorized", 1 : i32]>
#node30 = #ptr.node<["llvm.loop.vectorize.enable", true]>
#node31 = #ptr.node<["llvm.loop.vectorize.predicate.enable", true]>
#node32 = #ptr.node<["llvm.loop.vectorize.scalable.enable", false]>
#node33 = #ptr.node<["llvm.loop.vectorize.width", 8 : i32]>
#node34 = #ptr.node<["llvm.loop.disable_nonforced"]>
#node35 = #ptr.node<recId = distinct[10]<>, isRecSelf = true>
#node36 = #ptr.node<recId = distinct[10]<>, id = distinct[11]<>, [#node35, #node34]>
#node37 = #ptr.node<["llvm.loop.vectorize.followup_vectorized", #node36]>
#node38 = #ptr.node<["llvm.loop.vectorize.followup_epilogue", #node36]>
#node39 = #ptr.node<["llvm.loop.vectorize.followup_all", #node36]>
#node40 = #ptr.node<["llvm.loop.interleave.count", 2 : i32]>
#node41 = #ptr.node<["llvm.loop.unroll.enable"]>
#node42 = #ptr.node<["llvm.loop.unroll.count", 4 : i32]>
#node43 = #ptr.node<["llvm.loop.unroll.runtime.disable", true]>
#node44 = #ptr.node<["llvm.loop.unroll.full"]>
#node45 = #ptr.node<["llvm.loop.unroll.followup_unrolled", #node36]>
#node46 = #ptr.node<["llvm.loop.unroll.followup_remainder", #node36]>
#node47 = #ptr.node<["llvm.loop.unroll.followup_all", #node36]>
#node48 = #ptr.node<["llvm.loop.unroll_and_jam.disable"]>
#node49 = #ptr.node<["llvm.loop.unroll_and_jam.count", 3 : i32]>
#node50 = #ptr.node<["llvm.loop.unroll_and_jam.followup_outer", #node36]>
#node51 = #ptr.node<["llvm.loop.unroll_and_jam.followup_inner", #node36]>
#node52 = #ptr.node<["llvm.loop.unroll_and_jam.followup_remainder_outer", #node36]>
#node53 = #ptr.node<["llvm.loop.unroll_and_jam.followup_remainder_inner", #node36]>
#node54 = #ptr.node<["llvm.loop.unroll_and_jam.followup_all", #node36]>
#node55 = #ptr.node<["llvm.licm.disable"]>
#node56 = #ptr.node<["llvm.loop.licm_versioning.disable"]>
#node57 = #ptr.node<["llvm.loop.distribute.enable", false]>
#node58 = #ptr.node<["llvm.loop.distribute.followup_coincident", #node36]>
#node59 = #ptr.node<["llvm.loop.distribute.followup_sequential", #node36]>
#node60 = #ptr.node<["llvm.loop.distribute.followup_fallback", #node36]>
#node61 = #ptr.node<["llvm.loop.distribute.followup_all", #node36]>
#node62 = #ptr.node<["llvm.loop.pipeline.disable", true]>
#node63 = #ptr.node<["llvm.loop.pipeline.initiationinterval", 5 : i32]>
#node64 = #ptr.node<["llvm.loop.peeled.count", 6 : i32]>
#node65 = #ptr.node<["llvm.loop.unswitch.partial.disable"]>
#node66 = #ptr.node<["llvm.loop.parallel_accesses", #node12, #node23]>
#node67 = #ptr.node<recId = distinct[12]<>, isRecSelf = true>
#node68 = #ptr.node<recId = distinct[12]<>, id = distinct[13]<>, [#node67, #node28, #node29, #node30, #node31, #node32, #node33, #node37, #node38, #node39, #node40, #node41, #node42, #node43, #node44, #node45, #node46, #node47, #node48, #node49, #node50, #node51, #node52, #node53, #node54, #node55, #node56, #node57, #node58, #node59, #node60, #node61, #node62, #node63, #node64, #node65, #node66]>
#node69 = #ptr.node<recId = distinct[14]<>, isRecSelf = true>
#node70 = #ptr.node<recId = distinct[14]<>, id = distinct[15]<>, [#node69]>
#node71 = #ptr.node<["function_entry_count", 12 : i64]>
#node72 = #ptr.node<[16 : i32]>
#node73 = #ptr.node<[8 : i32, 4 : i32, 1 : i32]>
#node74 = #ptr.node<[#pliron.attr<"llvm.undef ptr_builtin.vector \22vector<4xi32>\22">, 1 : i32]>
#node75 = #ptr.node<[1 : i32, 2 : i32, 3 : i32]>
#node76 = #ptr.node<[64 : i32, 1 : i32, 1 : i32]>
module attributes {llvm.commandline = "cc -O2", llvm.dependent_libraries = ["m", "z"], llvm.ident = "a compiler", llvm.target = #llvm.target<triple = "x86_64", chip = "skylake">} {
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<max, "uwtable", 2 : i32>, #llvm.mlir.module_flag<override, "probe-stack", "inline-asm">, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @accesses, to = @read, count = 9>]>, #llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 9, max_count = 8, max_internal_count = 7, max_function_count = 6, num_counts = 5, num_functions = 4, is_partial_profile = 1, partial_profile_ratio = 5.000000e-01 : f64, detailed_summary = <cut_off = 10000, min_count = 3, num_counts = 1>, <cut_off = 20000, min_count = 2, num_counts = 2>>>]
  llvm.linker_options ["-framework", "Metal"]
  llvm.mlir.global external @placed(0 : i32) {passthrough = [["bss-section", "zeros"], "toc-data"]} : i32
  llvm.mlir.global_ctors ctors = [@start], priorities = [65535 : i32], data = [#llvm.zero]
  llvm.mlir.global_ctors ctors = [@stop], priorities = [3 : i32], data = [#llvm.zero]
  llvm.mlir.global_dtors dtors = [@stop, @start], priorities = [1 : i32, 2 : i32], data = [#llvm.zero, #llvm.zero]
  llvm.func @read(!llvm.ptr) attributes {passthrough = [["memory", "none, argmem: read, inaccessiblemem: readwrite, errnomem: write, target_mem1: read"]]}
  llvm.func @accesses(%arg0: !llvm.ptr, %arg1: i64, %arg2: i1) -> !llvm.ptr attributes {ptr.metadata = {arg_addr_space = array<i32: 0, 0, 0>}} {
    %0 = llvm.load %arg0 {ptr.metadata = {dereferenceable = #node, tbaa = #node4}} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.inttoptr %arg1 {ptr.metadata = {dereferenceable_or_null = #node5}} : i64 to !llvm.ptr
    llvm.br ^bb1
  ^bb1:
    %2 = llvm.load %0 {ptr.metadata = {alias.scope = #node10, amdgpu.last.use = #node11, llvm.access.group = #node12, noalias = #node17, tbaa = #node21}} : !llvm.ptr -> i32
    llvm.store %2, %1 {ptr.metadata = {alias.scope = #node22, llvm.access.group = #node24}} : i32, !llvm.ptr
    %3 = llvm.atomicrmw add %arg0, %2 monotonic {ptr.metadata = {amdgpu.ignore.denormal.mode = #node11, amdgpu.no.fine.grained.memory = #node11, amdgpu.no.remote.memory = #node11, mmra = #node25}} : !llvm.ptr, i32
    llvm.fence release {ptr.metadata = {mmra = #node27}}
    llvm.call @read(%arg0) {no_unwind, passthrough = [["memory", "none, argmem: read, inaccessiblemem: readwrite, errnomem: write, target_mem1: read"]], ptr.metadata = {alias.scope = #node10}} : (!llvm.ptr) -> ()
    %4 = llvm.mlir.constant(false) : i1
    llvm.call_intrinsic "llvm.memcpy.p0.p0.i64"(%arg0, %0, %arg1, %4) {ptr.metadata = {alias.scope = #node10, tbaa = #node21}} : (!llvm.ptr, !llvm.ptr, i64, i1) -> ()
    llvm.cond_br %arg2 weights([7, 1]), ^bb1, ^bb2 {ptr.metadata = {llvm.loop = #node68}}
  ^bb2:
    llvm.cond_br %arg2, ^bb3, ^bb4
  ^bb3:
    llvm.br ^bb1 {ptr.metadata = {llvm.loop = #node70}}
  ^bb4:
    llvm.return %1 : !llvm.ptr
  }
  llvm.func @start() attributes {passthrough = ["aarch64_new_za", "aarch64_pstate_sm_enabled", ["denormal-fp-math", "ieee"], ["denormal-fp-math-f32", "preserve-sign"], ["fp-contract", "fast"], ["frame-pointer", "non-leaf"], ["instrument-function-entry", "enter"], ["instrument-function-exit", "leave"], ["no-infs-fp-math", "true"], ["no-nans-fp-math", "false"], ["no-signed-zeros-fp-math", "true"], ["prefer-vector-width", "256"], ["reciprocal-estimates", "all"], ["target-features", "+sve,-neon"], ["uwtable", "sync"], ["vscale_range", "1,16"]], ptr.metadata = {arg_addr_space = array<i32>, prof = #node71}} {
    llvm.return
  }
  llvm.func @stop() attributes {passthrough = ["aarch64_in_za", "aarch64_pstate_sm_body", ["uwtable", "async"]], ptr.metadata = {arg_addr_space = array<i32>}} {
    llvm.return
  }
  llvm.func @choose() -> !llvm.ptr attributes {ptr.metadata = {arg_addr_space = array<i32>}} {
    %0 = llvm.mlir.addressof @stop : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @choose {dso_local}
  llvm.func @out() attributes {passthrough = ["aarch64_out_za", "aarch64_pstate_sm_compatible"], ptr.metadata = {arg_addr_space = array<i32>}} {
    llvm.return
  }
  llvm.func @inout() attributes {passthrough = ["aarch64_inout_za"], ptr.metadata = {arg_addr_space = array<i32>}} {
    llvm.return
  }
  llvm.func @pure() attributes {passthrough = [["memory", "none"]]}
  llvm.func @keeps() attributes {passthrough = ["aarch64_preserves_za"], ptr.metadata = {arg_addr_space = array<i32>}} {
    llvm.return
  }
  llvm.func spir_kernelcc @opencl() attributes {ptr.metadata = {arg_addr_space = array<i32>, intel_reqd_sub_group_size = #node72, kernel_arg_addr_space = array<i32>, reqd_work_group_size = #node73, vec_type_hint = #node74, work_group_size_hint = #node75}} {
    llvm.return
  }
  llvm.func ptx_kernelcc @cuda(%arg0: !llvm.ptr {llvm.byval = i32, ptr.passthrough = ["nvvm.grid_constant"]}) attributes {passthrough = ["nvvm.blocksareclusters", ["nvvm.cluster_dim", "2,1,1"], ["nvvm.maxclusterrank", "8"], ["nvvm.maxnreg", "32"], ["nvvm.maxntid", "256"], ["nvvm.minctasm", "2"], ["nvvm.reqntid", "16,16"]], ptr.metadata = {arg_addr_space = array<i32: 0>, kernel_arg_addr_space = array<i32: 0>}} {
    llvm.return
  }
  llvm.func amdgpu_kernelcc @plain_hip() attributes {passthrough = [["amdgpu-flat-work-group-size", "1,256"], ["uniform-work-group-size", "true"]], ptr.metadata = {arg_addr_space = array<i32>, kernel_arg_addr_space = array<i32>}} {
    llvm.return
  }
  llvm.func amdgpu_kernelcc @hip() attributes {passthrough = [["amdgpu-flat-work-group-size", "64,64"], ["uniform-work-group-size", "false"], ["amdgpu-unsafe-fp-atomics", "true"], ["amdgpu-waves-per-eu", "2"]], ptr.metadata = {arg_addr_space = array<i32>, kernel_arg_addr_space = array<i32>, reqd_work_group_size = #node76}} {
    llvm.return
  }
  llvm.func amdgpu_kernelcc @wide_hip() attributes {passthrough = [["amdgpu-flat-work-group-size", "1,1024"], ["uniform-work-group-size", "true"]], ptr.metadata = {arg_addr_space = array<i32>, kernel_arg_addr_space = array<i32>}} {
    llvm.return
  }
}
