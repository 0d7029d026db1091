// For: Vulkan, with the buffer [1e8, 1, -5].
// Right: [1e8, 1, 0]. `contract` allows fusing, not reassociation.
!m = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%p: !m) attributes {gpu.kernel, gpu.known_block_size = array<i32: 1, 1, 1>} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %p1 = ptr.element_ptr %p[%c1] of f32 : !m, index
  %p2 = ptr.element_ptr %p[%c2] of f32 : !m, index
  %a = ptr.load %p : !m -> f32
  %b = ptr.load %p1 : !m -> f32
  %s = arith.addf %a, %b fastmath<contract> : f32
  %d = arith.subf %s, %a fastmath<contract> : f32
  ptr.store %d, %p2 : f32, !m
  return
}
