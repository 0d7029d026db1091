// For: spirv64, then llc.
// Right: the high half, as on Vulkan.
func.func @k(%a: i64, %b: i64, %out: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel} {
  %low, %high = arith.mului_extended %a, %b : i64
  ptr.store %high, %out : i64, !ptr.ptr<#gpu.address_space<global>>
  return
}
