// For: spirv64, then llc and spirv-dis.
// Right: fences and ordered atomics name their storage classes (semantics 0x304 and 0x310 on the fences).
!g = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%data: !g, %flag: !g) attributes {gpu.kernel} {
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  ptr.store %one, %data : i32, !g
  ptr.fence syncscope("device") release
  %a = ptr.atomic_rmw add %flag, %one syncscope("device") acq_rel : !g, i32
  %b, %ok = ptr.cmpxchg %flag, %zero, %one syncscope("device") acq_rel acquire : !g, i32
  ptr.fence seq_cst
  gpu.barrier
  return
}
