// For: spirv64 on PoCL, with the buffer [1, 2, 3, 4] and i = 3.
// Right: the store does not run.
!g = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%out: !g, %i: i64) attributes {gpu.kernel} {
  %two = arith.constant 2 : i64
  %ok = arith.cmpi ult, %i, %two : i64
  cf.assert %ok, "index out of bounds"
  %p = ptr.element_ptr %out[%i] of i32 : !g, i64
  %v = arith.constant 99 : i32
  ptr.store %v, %p : i32, !g
  return
}
