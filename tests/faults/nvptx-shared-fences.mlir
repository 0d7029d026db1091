// For: nvptx64.
// Right: no fence wider than the block: no other thread sees this memory.
!w = memref<256xi32, #gpu.address_space<workgroup>>
memref.global "private" @bins : !w = uninitialized
func.func @k(%i: index, %v: i32) attributes {gpu.kernel} {
  %b = memref.get_global @bins : !w
  %old = memref.atomic_rmw addi %v, %b[%i] : (i32, !w) -> i32
  return
}
