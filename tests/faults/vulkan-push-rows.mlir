// For: Vulkan.
// Right: the lanes are where docs/spirv.md says: rows are padded to 16 bytes.
!m = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%v: vector<2x3xi32>, %out: !m) attributes {gpu.kernel, gpu.known_block_size = array<i32: 1, 1, 1>} {
  ptr.store %v, %out : vector<2x3xi32>, !m
  return
}
