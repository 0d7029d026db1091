// For: amdgcn.
// Right: an error at the op.
func.func @k(%p: !ptr.ptr<1>, %v: i128) attributes {gpu.kernel} {
  %old = ptr.atomic_rmw add %p, %v monotonic : !ptr.ptr<1>, i128
  return
}
