// For: no target; lli.
// Right: exit status 10, as by MLIR 22's lowering.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %ten = arith.constant 10 : i32
  %table = memref.alloca() : memref<2xmemref<i32>>
  scf.for %i = %c0 to %c2 step %c1 {
    %slot = memref.alloca() : memref<i32>
    %n = arith.index_cast %i : index to i32
    %v = arith.addi %n, %ten : i32
    memref.store %v, %slot[] : memref<i32>
    memref.store %slot, %table[%i] : memref<2xmemref<i32>>
  }
  %first = memref.load %table[%c0] : memref<2xmemref<i32>>
  %r = memref.load %first[] : memref<i32>
  return %r : i32
}
