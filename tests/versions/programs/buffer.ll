; A buffer resource, whose size had 32 bits.
define amdgpu_kernel void @k(ptr %p, i64 %size) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p0(ptr %p, i16 0, i64 %size, i32 0)
  store ptr addrspace(8) %buffer, ptr %p
  ret void
}
