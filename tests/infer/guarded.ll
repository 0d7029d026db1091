; A store that only ever gets constant memory is an error even behind a condition, with a way out.
; RUN: --input-format llvm-ir --infer-address-spaces --trust-spaces --verify-diagnostics
target triple = "amdgcn-amd-amdhsa"
@t = addrspace(4) constant i32 7
define internal i32 @get(ptr %p, i1 %clear) {
  %v = load i32, ptr %p
  br i1 %clear, label %a, label %b
a:
  ; expected-warning @below {{this store reaches address space 4 (constant)}}
  store i32 0, ptr %p
  br label %b
b:
  ret i32 %v
}
define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  %v = call i32 @get(ptr addrspacecast (ptr addrspace(4) @t to ptr), i1 false)
  store i32 %v, ptr addrspace(1) %o
  ret void
}
