; For: llc and spirv-val.
; Right: accepted: a cast of null is null.
target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %o) {
  %c = icmp eq ptr addrspace(1) %p, addrspacecast (ptr null to ptr addrspace(1))
  %z = zext i1 %c to i32
  store i32 %z, ptr addrspace(1) %o
  ret void
}
