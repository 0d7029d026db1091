target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(i64 %0, ptr addrspace(4) %1, ptr addrspace(1) %2, ptr addrspace(1) %3, i64 %4, i64 %5, i64 %6, ptr addrspace(1) noalias %7) convergent !kernel_arg_addr_space !0 !kernel_arg_access_qual !1 !kernel_arg_type !2 !kernel_arg_base_type !2 !kernel_arg_type_qual !3 !kernel_arg_name !4 !arg_addr_space !5 {
  %9 = load float, ptr addrspace(4) %1
  br label %10

10:
  %11 = phi i64 [ 0, %8 ], [ %21, %13 ]
  %12 = icmp slt i64 %11, %0
  br i1 %12, label %13, label %22

13:
  %14 = mul i64 %11, 4
  %15 = getelementptr inbounds i8, ptr addrspace(1) %3, i64 %14
  %16 = getelementptr inbounds i8, ptr addrspace(1) %7, i64 %14
  %17 = load float, ptr addrspace(1) %15
  %18 = load float, ptr addrspace(1) %16
  %19 = fmul float %9, %17
  %20 = fadd float %19, %18
  store float %20, ptr addrspace(1) %16
  %21 = add i64 %11, 1
  br label %10

22:
  ret void
}

!0 = !{i32 0, i32 2, i32 1, i32 1, i32 0, i32 0, i32 0, i32 1}
!1 = !{!"none", !"none", !"none", !"none", !"none", !"none", !"none", !"none"}
!2 = !{!"long", !"void*", !"void*", !"float*", !"long", !"long", !"long", !"void*"}
!3 = !{!"", !"const", !"", !"", !"", !"", !"", !"restrict"}
!4 = !{!"arg0", !"arg1", !"arg2.allocated", !"arg2", !"arg2.offset", !"arg2.size0", !"arg2.stride0", !"arg3"}
!5 = !{i32 0, i32 4, i32 1, i32 1, i32 0, i32 0, i32 0, i32 1}
