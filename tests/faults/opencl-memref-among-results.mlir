// For: spirv64, then llc and spirv-val.
// Right: valid SPIR-V, as when the memref is the only result.
!m = memref<?xf32, #gpu.address_space<global>>
func.func private @pair(%i: index, %m: !m) -> (index, !m) {
  return %i, %m : index, !m
}
func.func @k(%i: index, %m: !m, %out: !ptr.ptr<1>) attributes {gpu.kernel} {
  %r:2 = func.call @pair(%i, %m) : (index, !m) -> (index, !m)
  %v = memref.load %r#1[%i] : !m
  ptr.store %v, %out : f32, !ptr.ptr<1>
  return
}
