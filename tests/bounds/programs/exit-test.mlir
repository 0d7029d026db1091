// The loop takes 16 turns, though `i + 15 < 16` holds for one. Right: word 8 stays 0.
func.func @fill(%m: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  %seven = arith.constant 7 : i32
  cf.br ^head(%c0 : index)
^head(%i: index):
  %top = arith.ori %i, %c15 : index
  %goes_on = arith.cmpi slt, %top, %n : index
  cf.cond_br %goes_on, ^body, ^end
^body:
  memref.store %seven, %m[%i] : memref<?xi32>
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^end:
  return
}

memref.global @words : memref<16xi32> = dense<0>

func.func @main() -> i32 {
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %all = memref.get_global @words : memref<16xi32>
  %half = memref.reinterpret_cast %all to offset: [0], sizes: [%c8], strides: [1] : memref<16xi32> to memref<?xi32>
  func.call @fill(%half, %c16) : (memref<?xi32>, index) -> ()
  %after = memref.load %all[%c8] : memref<16xi32>
  return %after : i32
}
