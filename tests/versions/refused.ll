; RUN: --input-format llvm-ir --emit llvm-ir --llvm-version 15 --split-input-file --verify-diagnostics
target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.wgmma.fence.sync.aligned()

define void @newer() {
  ; expected-error @below {{LLVM 15 does not have the intrinsic `llvm.nvvm.wgmma.fence.sync.aligned`}}
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  ret void
}

define void @unheard_of() {
  ; expected-error @below {{does not have the intrinsic `llvm.nvvm.barrier0.twice`}}
  call void @llvm.nvvm.barrier0.twice()
  ret void
}

; expected-error @below {{does not have the address space `shared_cluster`}}
declare void @in_cluster(ptr addrspace(7))

; -----
target triple = "nvptx64-nvidia-cuda"

define void @wide(ptr %p) {
  ; expected-error @below {{does not have atomics of 128 bits}}
  %old = cmpxchg ptr %p, i128 0, i128 1 monotonic monotonic
  ret void
}

; expected-error @below {{does not have the attribute `nvvm.cluster_dim`}}
define ptx_kernel void @clusters() "nvvm.cluster_dim"="2" {
  ret void
}

; -----
target triple = "x86_64-unknown-linux-gnu"

define ptr @field(ptr %p) {
  ; expected-error @below {{which is another in LLVM 15}}
  %wide = getelementptr { i8, i128 }, ptr %p, i64 0, i32 1
  ret ptr %wide
}

; -----
; expected-error @below {{does not have `preserve_nonecc`}}
declare preserve_nonecc void @convention()

; expected-error @below {{does not have the attribute `sanitize_realtime`}}
declare void @checked() sanitize_realtime

; expected-error @below {{does not have `target`}}
declare void @image(target("spirv.Image"))

; -----
target triple = "nvptx64-nvidia-cuda"

; expected-error @below {{does not have aliases on NVPTX}}
@other = alias void (i96), ptr @wide

; expected-error @below {{does not have a way to pass an integer of 96 bits}}
define void @wide(i96 %x) {
  ret void
}

define void @indirect(ptr %f) {
  ; expected-error @below {{does not have a way to pass an integer of 96 bits}}
  call void %f(i96 0)
  ret void
}

; expected-error @below {{does not have a way to pass an integer of 96 bits}}
define ptx_kernel void @kernel(i96 %x) {
  ret void
}

define void @variadic(ptr %list, ...) {
  ; expected-error @below {{does not have variadic functions on NVPTX}}
  call void @llvm.va_start.p0(ptr %list)
  ret void
}
