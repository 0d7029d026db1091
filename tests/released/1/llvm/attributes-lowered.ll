
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }, { i32, ptr, ptr } { i32 3, ptr @stop, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @stop, ptr null }, { i32, ptr, ptr } { i32 2, ptr @start, ptr null }]
@placed = global i32 0 "bss-section"="zeros" "toc-data"
@chosen = dso_local ifunc void (), ptr @choose

declare void @read(ptr) memory(argmem: read, inaccessiblemem: readwrite, errnomem: write, target_mem1: read)

define ptr @accesses(ptr %0, i64 %1, i1 %2) !arg_addr_space !0 {
  %4 = load ptr, ptr %0, !tbaa !1, !dereferenceable !2
  %5 = inttoptr i64 %1 to ptr, !dereferenceable_or_null !3
  br label %6

6:
  %7 = load i32, ptr %4, !tbaa !4, !alias.scope !5, !noalias !6, !llvm.access.group !7, !amdgpu.last.use !8
  store i32 %7, ptr %5, !alias.scope !9, !llvm.access.group !10
  %8 = atomicrmw add ptr %0, i32 %7 monotonic, !mmra !11, !amdgpu.no.fine.grained.memory !8, !amdgpu.no.remote.memory !8, !amdgpu.ignore.denormal.mode !8
  fence release, !mmra !12
  call void @read(ptr %0) memory(argmem: read, inaccessiblemem: readwrite, errnomem: write, target_mem1: read) nounwind, !alias.scope !5
  call void @llvm.memcpy.p0.p0.i64(ptr %0, ptr %4, i64 %1, i1 false), !tbaa !4, !alias.scope !5
  br i1 %2, label %6, label %9, !prof !13, !llvm.loop !14

9:
  br i1 %2, label %10, label %11

10:
  br label %6, !llvm.loop !15

11:
  ret ptr %5
}

define void @start() "aarch64_new_za" "aarch64_pstate_sm_enabled" "denormal-fp-math"="ieee" "denormal-fp-math-f32"="preserve-sign" "fp-contract"="fast" "frame-pointer"="non-leaf" "instrument-function-entry"="enter" "instrument-function-exit"="leave" "no-infs-fp-math"="true" "no-nans-fp-math"="false" "no-signed-zeros-fp-math"="true" "prefer-vector-width"="256" "reciprocal-estimates"="all" "target-features"="+sve,-neon" uwtable(sync) vscale_range(1,16) !prof !16 !arg_addr_space !8 {
  ret void
}

define void @stop() "aarch64_in_za" "aarch64_pstate_sm_body" uwtable(async) !arg_addr_space !8 {
  ret void
}

define ptr @choose() !arg_addr_space !8 {
  ret ptr @stop
}

define void @out() "aarch64_out_za" "aarch64_pstate_sm_compatible" !arg_addr_space !8 {
  ret void
}

define void @inout() "aarch64_inout_za" !arg_addr_space !8 {
  ret void
}

declare void @pure() memory(none)

define void @keeps() "aarch64_preserves_za" !arg_addr_space !8 {
  ret void
}

define spir_kernel void @opencl() !kernel_arg_addr_space !8 !vec_type_hint !17 !work_group_size_hint !18 !reqd_work_group_size !19 !intel_reqd_sub_group_size !20 !arg_addr_space !8 {
  ret void
}

define ptx_kernel void @cuda(ptr byval(i32) "nvvm.grid_constant" %0) "nvvm.blocksareclusters" "nvvm.cluster_dim"="2,1,1" "nvvm.maxclusterrank"="8" "nvvm.maxnreg"="32" "nvvm.maxntid"="256" "nvvm.minctasm"="2" "nvvm.reqntid"="16,16" !kernel_arg_addr_space !21 !arg_addr_space !21 {
  ret void
}

define amdgpu_kernel void @plain_hip() "amdgpu-flat-work-group-size"="1,256" "uniform-work-group-size"="true" !kernel_arg_addr_space !8 !arg_addr_space !8 {
  ret void
}

define amdgpu_kernel void @hip() "amdgpu-flat-work-group-size"="64,64" "uniform-work-group-size"="false" "amdgpu-unsafe-fp-atomics"="true" "amdgpu-waves-per-eu"="2" !kernel_arg_addr_space !8 !reqd_work_group_size !22 !arg_addr_space !8 {
  ret void
}

define amdgpu_kernel void @wide_hip() "amdgpu-flat-work-group-size"="1,1024" "uniform-work-group-size"="true" !kernel_arg_addr_space !8 !arg_addr_space !8 {
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!llvm.ident = !{!23}
!llvm.commandline = !{!24}
!llvm.dependent-libraries = !{!25, !26}
!llvm.module.flags = !{!27, !28, !29, !30, !31}
!llvm.linker.options = !{!32}

!0 = !{i32 0, i32 0, i32 0}
!1 = !{!33, !33, i64 0, i64 1}
!2 = !{i64 8}
!3 = !{i64 4}
!4 = !{!34, !35, i64 4}
!5 = !{!36}
!6 = !{!37, !38}
!7 = distinct !{}
!8 = !{}
!9 = !{!37}
!10 = !{!7, !39}
!11 = !{!"as", !"local"}
!12 = !{!11, !40}
!13 = !{!"branch_weights", i32 7, i32 1}
!14 = distinct !{!14, !41, !42, !43, !44, !45, !46, !47, !48, !49, !50, !51, !52, !53, !54, !55, !56, !57, !58, !59, !60, !61, !62, !63, !64, !65, !66, !67, !68, !69, !70, !71, !72, !73, !74, !75, !76}
!15 = distinct !{!15}
!16 = !{!"function_entry_count", i64 12}
!17 = !{<4 x i32> undef, i32 1}
!18 = !{i32 1, i32 2, i32 3}
!19 = !{i32 8, i32 4, i32 1}
!20 = !{i32 16}
!21 = !{i32 0}
!22 = !{i32 64, i32 1, i32 1}
!23 = !{!"a compiler"}
!24 = !{!"cc -O2"}
!25 = !{!"m"}
!26 = !{!"z"}
!27 = !{i32 1, !"wchar_size", i32 4}
!28 = !{i32 7, !"uwtable", i32 2}
!29 = !{i32 4, !"probe-stack", !"inline-asm"}
!30 = !{i32 5, !"CG Profile", !77}
!31 = !{i32 1, !"ProfileSummary", !78}
!32 = !{!"-framework", !"Metal"}
!33 = !{!"other", !79, i64 0}
!34 = !{!"pair", !35, i64 0, !35, i64 4}
!35 = !{!"int", !80, i64 0}
!36 = distinct !{!36, !81, !"f: \22a\22"}
!37 = distinct !{!37, !81}
!38 = !{!"named", !82}
!39 = distinct !{}
!40 = !{!"as", !"global"}
!41 = !{!"llvm.loop.mustprogress"}
!42 = !{!"llvm.loop.isvectorized", i32 1}
!43 = !{!"llvm.loop.vectorize.enable", i1 true}
!44 = !{!"llvm.loop.vectorize.predicate.enable", i1 true}
!45 = !{!"llvm.loop.vectorize.scalable.enable", i1 false}
!46 = !{!"llvm.loop.vectorize.width", i32 8}
!47 = !{!"llvm.loop.vectorize.followup_vectorized", !83}
!48 = !{!"llvm.loop.vectorize.followup_epilogue", !83}
!49 = !{!"llvm.loop.vectorize.followup_all", !83}
!50 = !{!"llvm.loop.interleave.count", i32 2}
!51 = !{!"llvm.loop.unroll.enable"}
!52 = !{!"llvm.loop.unroll.count", i32 4}
!53 = !{!"llvm.loop.unroll.runtime.disable", i1 true}
!54 = !{!"llvm.loop.unroll.full"}
!55 = !{!"llvm.loop.unroll.followup_unrolled", !83}
!56 = !{!"llvm.loop.unroll.followup_remainder", !83}
!57 = !{!"llvm.loop.unroll.followup_all", !83}
!58 = !{!"llvm.loop.unroll_and_jam.disable"}
!59 = !{!"llvm.loop.unroll_and_jam.count", i32 3}
!60 = !{!"llvm.loop.unroll_and_jam.followup_outer", !83}
!61 = !{!"llvm.loop.unroll_and_jam.followup_inner", !83}
!62 = !{!"llvm.loop.unroll_and_jam.followup_remainder_outer", !83}
!63 = !{!"llvm.loop.unroll_and_jam.followup_remainder_inner", !83}
!64 = !{!"llvm.loop.unroll_and_jam.followup_all", !83}
!65 = !{!"llvm.licm.disable"}
!66 = !{!"llvm.loop.licm_versioning.disable"}
!67 = !{!"llvm.loop.distribute.enable", i1 false}
!68 = !{!"llvm.loop.distribute.followup_coincident", !83}
!69 = !{!"llvm.loop.distribute.followup_sequential", !83}
!70 = !{!"llvm.loop.distribute.followup_fallback", !83}
!71 = !{!"llvm.loop.distribute.followup_all", !83}
!72 = !{!"llvm.loop.pipeline.disable", i1 true}
!73 = !{!"llvm.loop.pipeline.initiationinterval", i32 5}
!74 = !{!"llvm.loop.peeled.count", i32 6}
!75 = !{!"llvm.loop.unswitch.partial.disable"}
!76 = !{!"llvm.loop.parallel_accesses", !7, !39}
!77 = distinct !{!84}
!78 = !{!85, !86, !87, !88, !89, !90, !91, !92, !93, !94}
!79 = distinct !{!79}
!80 = !{!"root"}
!81 = distinct !{!81, !"f"}
!82 = !{!"of names"}
!83 = distinct !{!83, !95}
!84 = !{ptr @accesses, ptr @read, i64 9}
!85 = !{!"ProfileFormat", !"InstrProf"}
!86 = !{!"TotalCount", i64 9}
!87 = !{!"MaxCount", i64 8}
!88 = !{!"MaxInternalCount", i64 7}
!89 = !{!"MaxFunctionCount", i64 6}
!90 = !{!"NumCounts", i64 5}
!91 = !{!"NumFunctions", i64 4}
!92 = !{!"IsPartialProfile", i64 1}
!93 = !{!"PartialProfileRatio", double 5.000000e-01}
!94 = !{!"DetailedSummary", !96}
!95 = !{!"llvm.loop.disable_nonforced"}
!96 = !{!97, !98}
!97 = !{i64 10000, i64 3, i64 1}
!98 = !{i64 20000, i64 2, i64 2}
