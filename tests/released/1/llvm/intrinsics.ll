
define float @intrinsics(ptr %0, ptr %1, i64 %2, float %3, <2 x i64> %4, i1 %5) !arg_addr_space !0 {
  call void @llvm.memcpy.p0.p0.i64(ptr %0, ptr %1, i64 %2, i1 true)
  call void @llvm.assume(i1 %5)
  call void @llvm.assume(i1 true) [ "align"(ptr %0, i64 %2) ]
  %7 = call fast float @llvm.fma.f32(float %3, float %3, float %3)
  %8 = call i64 @llvm.ctlz.i64(i64 %2, i1 true)
  %9 = inttoptr <2 x i64> %4 to <2 x ptr>
  store ptr dso_local_equivalent @intrinsics, ptr %0
  %10 = load ptr, ptr %0, !dereferenceable_or_null !1
  %11 = call i64 @llvm.ctpop(i64 %8)
  ret float %7
}

declare void @llvm.assume(i1)

declare i64 @llvm.ctlz.i64(i64, i1)

declare i64 @llvm.ctpop(i64)

declare float @llvm.fma.f32(float, float, float)

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!0 = !{i32 0, i32 0, i32 0, i32 0, i32 0, i32 0}
!1 = !{i64 8}
