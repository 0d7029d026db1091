define void @f(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr addrspace(32), i64, i1)
