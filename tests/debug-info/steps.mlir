// Stepped through by gdb.
// RUN: --add-line-tables --emit llvm-ir --verify-diagnostics
func.func @twice(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %y = arith.muli %x, %two : i32
  return %y : i32
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %seed = arith.constant 21 : i32
  %cell = memref.alloca() : memref<1xi32>
  memref.store %seed, %cell[%c0] : memref<1xi32>
  %x = memref.load %cell[%c0] : memref<1xi32>
  %y = func.call @twice(%x) : (i32) -> i32
  %wanted = arith.constant 42 : i32
  %status = arith.subi %y, %wanted : i32
  return %status : i32
}
