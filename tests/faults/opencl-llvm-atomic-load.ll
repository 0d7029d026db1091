; For: llc and spirv-dis.
; Right: OpAtomicLoad and OpAtomicStore.
target triple = "spirv64"
define spir_kernel void @k(ptr addrspace(1) %flag) {
  br label %spin
spin:
  %v = load atomic i32, ptr addrspace(1) %flag syncscope("device") acquire, align 4
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %spin, label %done
done:
  store atomic i32 2, ptr addrspace(1) %flag syncscope("device") release, align 4
  ret void
}
