; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --llvm-version 20
; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --llvm-version nvvm
; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --llvm-version nvvm7
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %p, ptr byval([4 x i32]) align 4 "nvvm.grid_constant" %in, i32 %id) "nvvm.maxntid"="64,2" "nvvm.maxnreg"="32" {
  %slot = alloca i32, addrspace(5)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %id)
  %mask = call i32 @llvm.nvvm.activemask()
  %any = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 true)
  %sum = atomicrmw fadd ptr addrspace(1) %p, float 1.0 syncscope("device") monotonic
  %seen = cmpxchg ptr addrspace(1) %p, i32 0, i32 %mask syncscope("block") acquire monotonic
  %power = call float @llvm.exp2.f32(float %sum)
  store float %power, ptr addrspace(1) %p
  ret void
}
