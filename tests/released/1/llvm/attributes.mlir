#tbaa_root = #llvm.tbaa_root
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "other", members = {<#tbaa_root, 0>}>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0, constant = true>
#access_group = #llvm.access_group<id = distinct[0]<>>
#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[2]<>, description = "f">
#alias_scope = #llvm.alias_scope<id = distinct[1]<>, domain = #alias_scope_domain, description = "f: \22a\22">
#alias_scope1 = #llvm.alias_scope<id = distinct[3]<>, domain = #alias_scope_domain>
#alias_scope_domain1 = #llvm.alias_scope_domain<id = "of names">
#alias_scope2 = #llvm.alias_scope<id = "named", domain = #alias_scope_domain1>
#tbaa_root1 = #llvm.tbaa_root<id = "root">
#tbaa_type_desc2 = #llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root1, 0>}>
#tbaa_type_desc1 = #llvm.tbaa_type_desc<id = "pair", members = {<#tbaa_type_desc2, 0>, <#tbaa_type_desc2, 4>}>
#tbaa_tag1 = #llvm.tbaa_tag<base_type = #tbaa_type_desc1, access_type = #tbaa_type_desc2, offset = 4>
#access_group1 = #llvm.access_group<id = distinct[4]<>>
#mmra_tag = #llvm.mmra_tag<"as":"local">
#mmra_tag1 = #llvm.mmra_tag<"as":"global">
#loop_annotation1 = #llvm.loop_annotation<disableNonforced = true>
#loop_vectorize = #llvm.loop_vectorize<disable = false, predicateEnable = true, scalableEnable = false, width = 8 : i32, followupVectorized = #loop_annotation1, followupEpilogue = #loop_annotation1, followupAll = #loop_annotation1>
#loop_interleave = #llvm.loop_interleave<count = 2 : i32>
#loop_unroll = #llvm.loop_unroll<disable = false, count = 4 : i64, runtimeDisable = true, full = true, followupUnrolled = #loop_annotation1, followupRemainder = #loop_annotation1, followupAll = #loop_annotation1>
#loop_unroll_and_jam = #llvm.loop_unroll_and_jam<disable = true, count = 3 : i32, followupOuter = #loop_annotation1, followupInner = #loop_annotation1, followupRemainderOuter = #loop_annotation1, followupRemainderInner = #loop_annotation1, followupAll = #loop_annotation1>
#loop_licm = #llvm.loop_licm<disable = true, versioningDisable = true>
#loop_distribute = #llvm.loop_distribute<disable = true, followupCoincident = #loop_annotation1, followupSequential = #loop_annotation1, followupFallback = #loop_annotation1, followupAll = #loop_annotation1>
#loop_pipeline = #llvm.loop_pipeline<disable = true, initiationinterval = 5 : i32>
#loop_peeled = #llvm.loop_peeled<count = 6 : i32>
#loop_unswitch = #llvm.loop_unswitch<partialDisable = true>
#loop_annotation = #llvm.loop_annotation<disableNonforced = false, mustProgress = true, isVectorized = true, vectorize = #loop_vectorize, interleave = #loop_interleave, unroll = #loop_unroll, unrollAndJam = #loop_unroll_and_jam, licm = #loop_licm, distribute = #loop_distribute, pipeline = #loop_pipeline, peeled = #loop_peeled, unswitch = #loop_unswitch, parallelAccesses = #access_group, #access_group1>
#loop_annotation2 = #llvm.loop_annotation<>
module attributes {llvm.commandline = "cc -O2", llvm.dependent_libraries = ["m", "z"], llvm.ident = "a compiler", llvm.target = #llvm.target<triple = "x86_64", chip = "skylake">} {
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<max, "uwtable", 2 : i32>, #llvm.mlir.module_flag<override, "probe-stack", "inline-asm">, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @accesses, to = @read, count = 9>]>, #llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 9, max_count = 8, max_internal_count = 7, max_function_count = 6, num_counts = 5, num_functions = 4, is_partial_profile = 1, partial_profile_ratio = 5.000000e-01 : f64, detailed_summary = <cut_off = 10000, min_count = 3, num_counts = 1>, <cut_off = 20000, min_count = 2, num_counts = 2>>>]
  llvm.linker_options ["-framework", "Metal"]
  llvm.mlir.global external @placed(0 : i32) {target_specific_attrs = [["bss-section", "zeros"], "toc-data"]} : i32
  llvm.mlir.global_ctors ctors = [@start], priorities = [65535 : i32], data = [#llvm.zero]
  llvm.mlir.global_ctors ctors = [@stop], priorities = [3 : i32], data = [#llvm.zero]
  llvm.mlir.global_dtors dtors = [@stop, @start], priorities = [1 : i32, 2 : i32], data = [#llvm.zero, #llvm.zero]
  llvm.func @read(!llvm.ptr) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = readwrite, errnoMem = write, targetMem0 = none, targetMem1 = read>}
  llvm.func @accesses(%arg0: !llvm.ptr, %arg1: i64, %arg2: i1) -> !llvm.ptr {
    %0 = llvm.load %arg0 dereferenceable<bytes = 8> {tbaa = [#tbaa_tag]} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.inttoptr %arg1 dereferenceable<bytes = 4, mayBeNull = true> : i64 to !llvm.ptr
    llvm.br ^bb1
  ^bb1:
    %2 = llvm.load %0 {access_groups = [#access_group], alias_scopes = [#alias_scope], noalias_scopes = [#alias_scope1, #alias_scope2], rocdl.last_use, tbaa = [#tbaa_tag1]} : !llvm.ptr -> i32
    llvm.store %2, %1 {access_groups = [#access_group, #access_group1], alias_scopes = [#alias_scope1], noalias_scopes = []} : i32, !llvm.ptr
    %3 = llvm.atomicrmw add %arg0, %2 monotonic {llvm.mmra = #mmra_tag, rocdl.ignore_denormal_mode, rocdl.no_fine_grained_memory, rocdl.no_remote_memory} : !llvm.ptr, i32
    llvm.fence release {llvm.mmra = [#mmra_tag, #mmra_tag1]}
    llvm.call @read(%arg0) {alias_scopes = [#alias_scope], memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = readwrite, errnoMem = write, targetMem0 = none, targetMem1 = read>, no_unwind} : (!llvm.ptr) -> ()
    "llvm.intr.memcpy"(%arg0, %0, %arg1) <{isVolatile = false}> {alias_scopes = [#alias_scope], tbaa = [#tbaa_tag1]} : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.cond_br %arg2 weights([7, 1]), ^bb1, ^bb2 {loop_annotation = #loop_annotation}
  ^bb2:
    llvm.cond_br %arg2, ^bb3, ^bb4
  ^bb3:
    llvm.br ^bb1 {loop_annotation = #loop_annotation2}
  ^bb4:
    llvm.return %1 : !llvm.ptr
  }
  llvm.func @start() attributes {arm_new_za, arm_streaming, denormal_fp_math = "ieee", denormal_fp_math_f32 = "preserve-sign", fp_contract = "fast", frame_pointer = #llvm.framePointerKind<"non-leaf">, function_entry_count = 12 : i64, instrument_function_entry = "enter", instrument_function_exit = "leave", no_infs_fp_math = true, no_nans_fp_math = false, no_signed_zeros_fp_math = true, prefer_vector_width = "256", reciprocal_estimates = "all", target_features = #llvm.target_features<["+sve", "-neon"]>, uwtable_kind = #llvm.uwtableKind<sync>, vscale_range = #llvm.vscale_range<minRange = 1 : i32, maxRange = 16 : i32>} {
    llvm.return
  }
  llvm.func @stop() attributes {arm_in_za, arm_locally_streaming, uwtable_kind = #llvm.uwtableKind<async>} {
    llvm.return
  }
  llvm.func @choose() -> !llvm.ptr {
    %0 = llvm.mlir.addressof @stop : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @choose {dso_local}
  llvm.func @out() attributes {arm_out_za, arm_streaming_compatible} {
    llvm.return
  }
  llvm.func @inout() attributes {arm_inout_za} {
    llvm.return
  }
  llvm.func @pure() attributes {llvm.readnone, passthrough = [["memory", "0"]]}
  llvm.func @keeps() attributes {arm_preserves_za} {
    llvm.return
  }
  llvm.func spir_kernelcc @opencl() attributes {intel_reqd_sub_group_size = 16 : i32, reqd_work_group_size = array<i32: 8, 4, 1>, vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi32>, is_signed = true>, work_group_size_hint = array<i32: 1, 2, 3>} {
    llvm.return
  }
  llvm.func @cuda(%arg0: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) attributes {nvvm.blocksareclusters, nvvm.cluster_dim = array<i32: 2, 1, 1>, nvvm.cluster_max_blocks = 8 : i32, nvvm.kernel, nvvm.maxnreg = 32 : i32, nvvm.maxntid = array<i32: 256>, nvvm.minctasm = 2 : i32, nvvm.reqntid = array<i32: 16, 16>} {
    llvm.return
  }
  llvm.func @plain_hip() attributes {gpu.known_cluster_size = array<i32: 1, 1, 1>, gpu.known_grid_size = array<i32: 1, 1, 1>, rocdl.kernel} {
    llvm.return
  }
  llvm.func @hip() attributes {rocdl.flat_work_group_size = "64,64", rocdl.kernel, rocdl.reqd_work_group_size = array<i32: 64, 1, 1>, rocdl.uniform_work_group_size = false, rocdl.unsafe_fp_atomics = true, rocdl.waves_per_eu = 2 : i32} {
    llvm.return
  }
  llvm.func @wide_hip() attributes {rocdl.kernel, rocdl.max_flat_work_group_size = 1024 : index} {
    llvm.return
  }
}
