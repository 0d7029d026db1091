// Each attribute that only MLIR has, and each field of it.
#root = #llvm.tbaa_root<id = "root">
#nameless = #llvm.tbaa_root
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#other = #llvm.tbaa_type_desc<id = "other", members = {<#nameless, 0>}>
#pair = #llvm.tbaa_type_desc<id = "pair", members = {<#int, 0>, <#int, 4>}>
#second = #llvm.tbaa_tag<base_type = #pair, access_type = #int, offset = 4>
#fixed = #llvm.tbaa_tag<base_type = #other, access_type = #other, offset = 0, constant = true>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "f">
#a = #llvm.alias_scope<id = distinct[1]<>, domain = #domain, description = "f: \22a\22">
#b = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>
#named = #llvm.alias_scope<id = "named", domain = <id = "of names">>
#group = #llvm.access_group<id = distinct[3]<>>
#more = #llvm.access_group<id = distinct[4]<>>
#then = #llvm.loop_annotation<disableNonforced = true>
#everything = #llvm.loop_annotation<disableNonforced = false, mustProgress = true, isVectorized = true,
  vectorize = <disable = false, predicateEnable = true, scalableEnable = false, width = 8 : i32,
               followupVectorized = #then, followupEpilogue = #then, followupAll = #then>,
  interleave = <count = 2 : i32>,
  unroll = <disable = false, count = 4 : i64, runtimeDisable = true, full = true,
            followupUnrolled = #then, followupRemainder = #then, followupAll = #then>,
  unrollAndJam = <disable = true, count = 3 : i32, followupOuter = #then, followupInner = #then,
                  followupRemainderOuter = #then, followupRemainderInner = #then, followupAll = #then>,
  licm = <disable = true, versioningDisable = true>,
  distribute = <disable = true, followupCoincident = #then, followupSequential = #then,
                followupFallback = #then, followupAll = #then>,
  pipeline = <disable = true, initiationinterval = 5 : i32>, peeled = <count = 6 : i32>,
  unswitch = <partialDisable = true>, parallelAccesses = #group, #more>
#reads = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = readwrite, errnoMem = write, targetMem0 = none, targetMem1 = read>

module attributes {llvm.target = #llvm.target<triple = "x86_64", chip = "skylake">,
                   llvm.ident = "a compiler", llvm.commandline = "cc -O2", llvm.dependent_libraries = ["m", "z"]} {
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<max, "uwtable", 2 : i32>,
    #llvm.mlir.module_flag<override, "probe-stack", "inline-asm">,
    #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @accesses, to = @read, count = 9>]>,
    #llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 9, max_count = 8,
      max_internal_count = 7, max_function_count = 6, num_counts = 5, num_functions = 4, is_partial_profile = 1,
      partial_profile_ratio = 0.5 : f64,
      detailed_summary = <cut_off = 10000, min_count = 3, num_counts = 1>, <cut_off = 20000, min_count = 2, num_counts = 2>>>]
  llvm.linker_options ["-framework", "Metal"]
  llvm.mlir.global external @placed(0 : i32) {target_specific_attrs = [["bss-section", "zeros"], "toc-data"]} : i32
  llvm.mlir.global_ctors ctors = [@start], priorities = [65535 : i32], data = [#llvm.zero]
  llvm.mlir.global_ctors ctors = [@stop], priorities = [3 : i32], data = [#llvm.zero]
  llvm.mlir.global_dtors dtors = [@stop, @start], priorities = [1 : i32, 2 : i32], data = [#llvm.zero, #llvm.zero]

  llvm.func @read(!llvm.ptr) attributes {memory_effects = #reads}

  llvm.func @accesses(%p: !llvm.ptr, %n: i64, %c: i1) -> !llvm.ptr {
    %q = llvm.load %p dereferenceable<bytes = 8> {tbaa = [#fixed]} : !llvm.ptr -> !llvm.ptr
    %r = llvm.inttoptr %n dereferenceable<bytes = 4, mayBeNull = true> : i64 to !llvm.ptr
    llvm.br ^loop
  ^loop:
    %x = llvm.load %q {access_groups = [#group], alias_scopes = [#a], noalias_scopes = [#b, #named], rocdl.last_use, tbaa = [#second]} : !llvm.ptr -> i32
    llvm.store %x, %r {access_groups = [#group, #more], alias_scopes = [#b], noalias_scopes = []} : i32, !llvm.ptr
    %old = llvm.atomicrmw add %p, %x monotonic {llvm.mmra = #llvm.mmra_tag<"as":"local">, rocdl.ignore_denormal_mode,
                                                rocdl.no_fine_grained_memory, rocdl.no_remote_memory} : !llvm.ptr, i32
    llvm.fence release {llvm.mmra = [#llvm.mmra_tag<"as":"local">, #llvm.mmra_tag<"as":"global">]}
    llvm.call @read(%p) {alias_scopes = [#a], memory_effects = #reads, no_unwind} : (!llvm.ptr) -> ()
    "llvm.intr.memcpy"(%p, %q, %n) <{alias_scopes = [#a], isVolatile = false, tbaa = [#second]}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.cond_br %c weights([7, 1]), ^loop, ^again {loop_annotation = #everything}
  ^again:
    llvm.cond_br %c, ^back, ^done
  ^back:
    llvm.br ^loop {loop_annotation = #llvm.loop_annotation<>}
  ^done:
    llvm.return %r : !llvm.ptr
  }

  llvm.func @start() vscale_range(1, 16) attributes {
    denormal_fp_math = "ieee", denormal_fp_math_f32 = "preserve-sign", fp_contract = "fast",
    frame_pointer = #llvm.framePointerKind<"non-leaf">, function_entry_count = 12 : i64,
    instrument_function_entry = "enter", instrument_function_exit = "leave", no_infs_fp_math = true,
    no_nans_fp_math = false, no_signed_zeros_fp_math = true, prefer_vector_width = "256",
    reciprocal_estimates = "all", target_features = #llvm.target_features<["+sve", "-neon"]>,
    uwtable_kind = #llvm.uwtableKind<sync>, arm_streaming, arm_new_za} {
    llvm.return
  }
  llvm.func @stop() attributes {arm_locally_streaming, arm_in_za, uwtable_kind = #llvm.uwtableKind<async>} { llvm.return }
  llvm.func @choose() -> !llvm.ptr {
    %0 = llvm.mlir.addressof @stop : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @choose {dso_local}
  llvm.func @out() attributes {arm_streaming_compatible, arm_out_za} { llvm.return }
  llvm.func @inout() attributes {arm_inout_za} { llvm.return }
  llvm.func @pure() attributes {llvm.readnone, passthrough = [["memory", "0"]]}
  llvm.func @keeps() attributes {arm_preserves_za} { llvm.return }

  llvm.func spir_kernelcc @opencl() attributes {
    intel_reqd_sub_group_size = 16 : i32, reqd_work_group_size = array<i32: 8, 4, 1>,
    vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi32>, is_signed = true>, work_group_size_hint = array<i32: 1, 2, 3>} {
    llvm.return
  }
  llvm.func @cuda(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) attributes {
    nvvm.kernel, nvvm.blocksareclusters, nvvm.cluster_dim = array<i32: 2, 1, 1>, nvvm.cluster_max_blocks = 8 : i32,
    nvvm.maxnreg = 32 : i32, nvvm.maxntid = array<i32: 256>, nvvm.minctasm = 2 : i32, nvvm.reqntid = array<i32: 16, 16>} {
    llvm.return
  }
  llvm.func @plain_hip() attributes {
    gpu.known_cluster_size = array<i32: 1, 1, 1>, gpu.known_grid_size = array<i32: 1, 1, 1>, rocdl.kernel} { llvm.return }
  llvm.func @hip() attributes {
    rocdl.kernel, rocdl.flat_work_group_size = "64,64", rocdl.reqd_work_group_size = array<i32: 64, 1, 1>,
    rocdl.uniform_work_group_size = false, rocdl.unsafe_fp_atomics = true, rocdl.waves_per_eu = 2 : i32} {
    llvm.return
  }
  llvm.func @wide_hip() attributes {rocdl.kernel, rocdl.max_flat_work_group_size = 1024 : index} { llvm.return }
}
