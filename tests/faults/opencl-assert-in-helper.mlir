// For: spirv64 on PoCL, with thread i at element i and a length of 2.
// Right: the threads whose assertion fails store nothing more, in the helper or after it.
!g = !ptr.ptr<#gpu.address_space<global>>
func.func private @checked(%i: index, %length: index) -> index {
  %ok = arith.cmpi ult, %i, %length : index
  cf.assert %ok, "index out of bounds"
  return %i : index
}
func.func private @place(%out: !g, %i: index, %length: index) -> !g {
  %at = func.call @checked(%i, %length) : (index, index) -> index
  %p = ptr.element_ptr %out[%at] of i32 : !g, index
  return %p : !g
}
func.func @k(%out: !g, %length: index) attributes {gpu.kernel} {
  %i = gpu.global_id x
  %p = func.call @place(%out, %i, %length) : (!g, index, index) -> !g
  %v = arith.constant 99 : i32
  ptr.store %v, %p : i32, !g
  return
}
