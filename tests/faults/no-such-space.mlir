// For: nvptx64; with 42 for 2, amdgcn.
// Right: an error at the global.
memref.global "private" @pad : memref<8xf32, 2> = uninitialized
func.func @k(%i: index, %v: f32) attributes {gpu.kernel} {
  %m = memref.get_global @pad : memref<8xf32, 2>
  memref.store %v, %m[%i] : memref<8xf32, 2>
  return
}
