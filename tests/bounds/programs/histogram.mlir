!bins = memref<256xi32, #gpu.address_space<global>>
func.func @k(%bins: !bins, %x: f32, %v: i32) attributes {gpu.kernel} {
  %bin = arith.fptoui %x : f32 to i8
  %i = arith.index_castui %bin : i8 to index
  memref.store %v, %bins[%i] : !bins
  return
}
