; An intrinsic that may access memory is narrowed where LLVM's inference does that, or else listed.
; RUN: --input-format llvm-ir --infer-address-spaces --emit llvm-ir --no-arg-metadata --space-names=number --generic-access-remarks --split-input-file
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr %p, ptr addrspace(3) %tile, <4 x i1> %mask) {
  %shared = addrspacecast ptr addrspace(3) %tile to ptr
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 0, i32 1)
  %a = call float @llvm.amdgcn.flat.atomic.fmax.num.f32.p0.f32(ptr %p, float 1.0)
  call void @llvm.amdgcn.load.to.lds.p0(ptr %p, ptr addrspace(3) %tile, i32 4, i32 0, i32 0)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)

  %b = call float @llvm.amdgcn.flat.atomic.fmax.num.f32.p0.f32(ptr %shared, float 1.0)
  %c = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %p, <4 x i1> %mask, <4 x i32> poison)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %c, ptr %shared, <4 x i1> %mask)
  ret void
}

declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
declare float @llvm.amdgcn.flat.atomic.fmax.num.f32.p0.f32(ptr, float)
declare void @llvm.amdgcn.load.to.lds.p0(ptr, ptr addrspace(3), i32, i32, i32)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare <4 x i32> @llvm.masked.expandload.v4i32(ptr, <4 x i1>, <4 x i32>)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, ptr, <4 x i1>)

; -----

target triple = "nvptx64-nvidia-cuda"

define void @f(ptr %p, ptr addrspace(4) %map) {
  %wide = addrspacecast ptr addrspace(4) %map to ptr
  call void @llvm.nvvm.prefetch.tensormap.p0(ptr %wide)
  %old = call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr %p, i32 1)
  ret void
}

declare void @llvm.nvvm.prefetch.tensormap.p0(ptr)
declare i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr, i32)
