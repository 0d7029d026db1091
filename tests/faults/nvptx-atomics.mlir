// For: nvptx64, then llc for sm_90.
// Right: no scope means the system on all of them, and the last keeps its ordering.
!g = !ptr.ptr<1>
func.func @default_scope(%p: !g, %v: i32) -> i32 {
  %a = ptr.atomic_rmw add %p, %v monotonic : !g, i32
  return %a : i32
}
func.func @system_scope(%p: !g, %v: i32) -> i32 {
  %a = ptr.atomic_rmw add %p, %v syncscope("system") monotonic : !g, i32
  return %a : i32
}
func.func @default_cmpxchg(%p: !g, %v: i32) -> i32 {
  %a, %ok = ptr.cmpxchg %p, %v, %v monotonic monotonic : !g, i32
  return %a : i32
}
func.func @of_memref(%m: memref<i32, 1>, %v: i32) -> i32 {
  %a = memref.atomic_rmw addi %v, %m[] : (i32, memref<i32, 1>) -> i32
  return %a : i32
}
llvm.func @llvm_lock(%p: !llvm.ptr<1>, %v: i32) -> i32 {
  %a = llvm.atomicrmw xchg %p, %v syncscope("device") seq_cst : !llvm.ptr<1>, i32
  llvm.return %a : i32
}
