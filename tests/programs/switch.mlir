// Switches with negative and wide cases, and several cases that share a block.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @narrow(%key: i8) -> i32 {
  %a = arith.constant 100 : i32
  %b = arith.constant 200 : i32
  %c = arith.constant 300 : i32
  %d = arith.constant 400 : i32
  cf.switch %key : i8, [
    default: ^exit(%a : i32),
    -128: ^exit(%b : i32),
    -1: ^exit(%c : i32),
    0: ^exit(%c : i32),
    1: ^shared,
    127: ^shared
  ]
^shared:
  cf.br ^exit(%d : i32)
^exit(%r: i32):
  return %r : i32
}

// The first two cases differ only above bit 31.
llvm.func @wide(%key: i64) -> i32 {
  %a = llvm.mlir.constant(1 : i32) : i32
  %b = llvm.mlir.constant(2 : i32) : i32
  %c = llvm.mlir.constant(3 : i32) : i32
  %d = llvm.mlir.constant(4 : i32) : i32
  llvm.switch %key : i64, ^exit(%a : i32) [
    0: ^exit(%b : i32),
    4294967296: ^exit(%c : i32),
    -1: ^exit(%d : i32),
    99: ^never
  ]
^never:
  llvm.unreachable
^exit(%r: i32):
  llvm.return %r : i32
}

func.func @both(%key: i64) {
  %byte = arith.trunci %key : i64 to i8
  %narrow = call @narrow(%byte) : (i8) -> i32
  %wide = llvm.call @wide(%key) : (i64) -> i32
  call @print2_i32(%narrow, %wide) : (i32, i32) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c5 = arith.constant 5 : i64
  %c127 = arith.constant 127 : i64
  %c128 = arith.constant 128 : i64
  %minus_one = arith.constant -1 : i64
  %low_ones = arith.constant 4294967295 : i64
  %bit32 = arith.constant 4294967296 : i64
  call @both(%c0) : (i64) -> ()
  call @both(%c1) : (i64) -> ()
  call @both(%c5) : (i64) -> ()
  call @both(%c127) : (i64) -> ()
  call @both(%c128) : (i64) -> ()
  call @both(%minus_one) : (i64) -> ()
  call @both(%low_ones) : (i64) -> ()
  call @both(%bit32) : (i64) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print2_i32_format("%d %d\0A\00")
func.func @print2_i32(%a: i32, %b: i32) {
  %format = llvm.mlir.addressof @print2_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32) -> i32
  return
}
