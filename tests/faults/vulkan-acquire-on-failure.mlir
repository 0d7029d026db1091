// For: Vulkan.
// Right: the load is Coherent, since the exchange acquires on failure.
!g = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%flag: !g, %data: !g) attributes {gpu.kernel} {
  %v = arith.constant 0 : i32
  %old, %ok = ptr.cmpxchg %flag, %v, %v monotonic acquire : !g, i32
  %d = ptr.load %data : !g -> i32
  ptr.store %d, %data : i32, !g
  return
}
