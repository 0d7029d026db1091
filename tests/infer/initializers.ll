; As clang has `float *row = tile;` in HIP: a constant that holds no global address.
; RUN: --input-format llvm-ir --infer-address-spaces --generic-access-errors --trust-spaces --verify-diagnostics
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global float poison
; expected-warning @+1 {{starts with the address of @tile}}
@rows = private addrspace(4) constant [1 x ptr] [ptr addrspacecast (ptr addrspace(3) @tile to ptr)]

define amdgpu_kernel void @kernel() {
  ; expected-note @+1 {{loaded from memory that is not tracked}}
  %row = load ptr, ptr addrspace(4) @rows
  ; expected-error @+1 {{this store in @kernel stays generic}}
  store float 1.0, ptr %row
  ret void
}
