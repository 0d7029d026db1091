; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --space-names=number --infer-address-spaces --generic-access-errors
; NVVM's dialect of LLVM 7. Inference follows its intrinsics, and no access stays generic.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@"tile" = internal addrspace(3) global [8 x float] undef, align 4
declare i8* @"llvm.nvvm.ptr.shared.to.gen.p0i8.p3i8"(i8 addrspace(3)* %".1")
declare void @"llvm.nvvm.barrier0"()
declare i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32*, i32)
declare i32 @llvm.nvvm.ldg.global.i.i32.p0i32(i32*, i32)
declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
define internal void @"put"(float* %"p", float %"v") noinline {
"entry":
  store float %"v", float* %"p"
  ret void
}
define void @"k"(float* %"out") {
"entry":
  %".3" = bitcast [8 x float] addrspace(3)* @"tile" to i8 addrspace(3)*
  %".4" = call i8* @"llvm.nvvm.ptr.shared.to.gen.p0i8.p3i8"(i8 addrspace(3)* %".3")
  %".5" = bitcast i8* %".4" to float*
  call void @"put"(float* %".5", float 0x3ff0000000000000)
  call void @"llvm.nvvm.barrier0"()
  %".6" = load float, float* %".5"
  %".7" = call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %"out", float %".6")
  %count = bitcast float* %".5" to i32*
  %limits = bitcast float* %"out" to i32*
  %limit = call i32 @llvm.nvvm.ldg.global.i.i32.p0i32(i32* %limits, i32 4)
  %old = call i32 @llvm.nvvm.atomic.load.inc.32.p0i32(i32* %count, i32 %limit)
  ret void
}
!nvvm.annotations = !{!0}
!nvvmir.version = !{!1}
!0 = !{void (float*)* @"k", !"kernel", i32 1}
!1 = !{i32 2, i32 0}
