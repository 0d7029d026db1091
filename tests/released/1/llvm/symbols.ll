
@imported = external global i32
@counter = global i64 0
@greeting = private unnamed_addr constant [7 x i8] c"hello\0A\00"
@bytes = internal constant [4 x i8] c"\FF\00\22\5C", align 4
@tile = internal addrspace(3) global [8 x float] undef
@grid = weak local_unnamed_addr global [2 x [2 x i16]] [[2 x i16] [i16 1, i16 2], [2 x i16] [i16 3, i16 4]]
@per_thread = linkonce_odr dso_local hidden thread_local global double 1.500000e+00, section ".tdata.app"
@zeroed = common global i8 0
@optional = extern_weak global ptr
@patched = protected externally_initialized global i32 0
@entry = internal constant { ptr, i32 } { ptr @callee, i32 zeroinitializer }

declare i32 @printf(ptr, ...)

declare void @only_variadic(...)

declare extern_weak zeroext i1 @maybe(ptr byval(i64), i8 signext)

define internal fastcc i32 @callee(i32 noundef %0) noinline nounwind !arg_addr_space !0 {
  ret i32 %0
}

define weak_odr dso_local hidden void @visible() local_unnamed_addr section ".text.app" align 32 !arg_addr_space !1 {
  ret void
}

define spir_kernel void @opencl(ptr addrspace(1) align 16 dereferenceable(64) noalias %0) !kernel_arg_addr_space !2 !arg_addr_space !2 {
  ret void
}

define amdgpu_kernel void @hip() "uniform-work-group-size"="true" nounwind !kernel_arg_addr_space !1 !arg_addr_space !1 {
  ret void
}

define ptx_kernel void @cuda() !kernel_arg_addr_space !1 !arg_addr_space !1 {
  ret void
}

define i32 @calls(i32 %0, double %1, ptr %2) !arg_addr_space !3 {
  call void @visible()
  %4 = call fastcc noundef i32 @callee(i32 noundef %0)
  %5 = tail call fastcc i32 @callee(i32 %0) nounwind
  %6 = call i32 (ptr, ...) @printf(ptr @greeting, i32 %0, double %1)
  %7 = call nnan double %2(double %1)
  notail call void %2()
  call void (i32, ...) %2(i32 %0, double %1)
  ret i32 %6
}

!0 = !{i32 0}
!1 = !{}
!2 = !{i32 1}
!3 = !{i32 0, i32 0, i32 0}
