// For: spirv64 on PoCL, with the buffer [62, 0, 0].
// Right: [62, -2, 14].
!g = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%p: !g) attributes {gpu.kernel} {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %word = ptr.load %p : !g -> i32
  %nibble = arith.trunci %word : i32 to i4
  %signed = arith.extsi %nibble : i4 to i32
  %unsigned = arith.extui %nibble : i4 to i32
  %p1 = ptr.ptr_add %p, %c4 : !g, index
  %p2 = ptr.ptr_add %p, %c8 : !g, index
  ptr.store %signed, %p1 : i32, !g
  ptr.store %unsigned, %p2 : i32, !g
  return
}
