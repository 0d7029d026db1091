// For: spirv64 on PoCL, 4 threads, with the buffer [0, 0].
// Right: 4.0 and 1.0, or an error at the op.
!g = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%p: !g) attributes {gpu.kernel, gpu.known_block_size = array<i32: 4, 1, 1>} {
  %v = arith.constant 1.0 : f16
  %c4 = arith.constant 4 : index
  %q = ptr.ptr_add %p, %c4 : !g, index
  %a = ptr.atomic_rmw fadd %p, %v syncscope("device") monotonic : !g, f16
  %b = ptr.atomic_rmw fmax %q, %v syncscope("device") monotonic : !g, f16
  return
}
