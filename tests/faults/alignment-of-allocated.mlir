// For: x86_64 with --infer-arg-attrs, `clang -O2`; allocated is 16 past a multiple of 64.
// Right: 16.
!p = !ptr.ptr<0>
func.func private @padding(%allocated: !p) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>} {
  %bits = ptr.ptr_to_int %allocated : !p -> i64
  %mask = arith.constant 63 : i64
  %low = arith.andi %bits, %mask : i64
  return %low : i64
}
func.func @f(%m: memref<f32> {llvm.align = 64 : i64}) -> i64 {
  %meta = ptr.get_metadata %m : memref<f32>
  %allocated = ptr.metadata_field %meta "allocated" : !ptr.ptr_metadata<memref<f32>>
  %low = func.call @padding(%allocated) : (!p) -> i64
  return %low : i64
}
