// The bytes of the first overflow to 4, and malloc refuses the second. Right: both accesses are skipped.
func.func @probe(%n: index) -> i32 {
  %far = arith.constant 0x10000000000 : index
  %seven = arith.constant 7 : i32
  %m = memref.alloc(%n) : memref<?xi32>
  memref.store %seven, %m[%far] : memref<?xi32>
  %p = ptr.to_ptr %m : memref<?xi32> -> !ptr.ptr<0>
  %q = ptr.element_ptr %p[%far] of i32 : !ptr.ptr<0>, index
  %read = ptr.load volatile %q : !ptr.ptr<0> -> i32
  return %read : i32
}

func.func @main() -> i32 {
  %wrapping = arith.constant 0x4000000000000001 : index
  %refused = arith.constant 0x1000000000000000 : index
  %a = func.call @probe(%wrapping) : (index) -> i32
  %b = func.call @probe(%refused) : (index) -> i32
  %either = arith.ori %a, %b : i32
  return %either : i32
}
