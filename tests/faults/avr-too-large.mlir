// For: avr.
// Right: errors: neither fits in 16 bits.
memref.global @g : memref<300x300xi32> = dense<0>
func.func @f(%i: index) -> i32 {
  %g = memref.get_global @g : memref<300x300xi32>
  %a = memref.alloca() : memref<20000xi32>
  %v = memref.load %g[%i, %i] : memref<300x300xi32>
  return %v : i32
}
