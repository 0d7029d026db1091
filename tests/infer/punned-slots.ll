; A generic variable may be given a narrow pointer with no cast only if that has the same bits.
; RUN: --input-format llvm-ir --infer-address-spaces --emit llvm-ir --no-arg-metadata --space-names=number --split-input-file
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %a = alloca ptr, addrspace(5)
  store ptr addrspace(1) %global, ptr addrspace(5) %a
  %p = load ptr, ptr addrspace(5) %a
  store i32 1, ptr %p

  ; These two stay generic.
  %b = alloca ptr, addrspace(5)
  store ptr addrspace(3) %local, ptr addrspace(5) %b
  %q = load ptr, ptr addrspace(5) %b
  store i32 2, ptr %q

  %c = alloca ptr, addrspace(5)
  %wide = addrspacecast ptr addrspace(3) %local to ptr
  store ptr %wide, ptr addrspace(5) %c
  store ptr addrspace(1) %global, ptr addrspace(5) %c
  %r = load ptr, ptr addrspace(5) %c
  store i32 3, ptr %r
  ret void
}

; -----

target triple = "nvptx64-nvidia-cuda"

; Here a cast from global memory is an instruction.
define void @f(ptr addrspace(1) %global) {
  %a = alloca ptr
  store ptr addrspace(1) %global, ptr %a
  %p = load ptr, ptr %a
  store i32 1, ptr %p
  ret void
}
