// Rounding of signed and unsigned division, for every mix of signs and at the ends of the range.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @divide(%a: i32, %b: i32) {
  %div = arith.divsi %a, %b : i32
  %rem = arith.remsi %a, %b : i32
  %ceil = arith.ceildivsi %a, %b : i32
  %floor = arith.floordivsi %a, %b : i32
  call @print4_i32(%div, %rem, %ceil, %floor) : (i32, i32, i32, i32) -> ()
  %udiv = arith.divui %a, %b : i32
  %urem = arith.remui %a, %b : i32
  %uceil = arith.ceildivui %a, %b : i32
  call @print3_i32(%udiv, %urem, %uceil) : (i32, i32, i32) -> ()
  return
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %seven = arith.constant 7 : i32
  %minus_one = arith.constant -1 : i32
  %minus_two = arith.constant -2 : i32
  %minus_seven = arith.constant -7 : i32
  %min = arith.constant -2147483648 : i32
  %max = arith.constant 2147483647 : i32
  call @divide(%seven, %two) : (i32, i32) -> ()
  call @divide(%minus_seven, %two) : (i32, i32) -> ()
  call @divide(%seven, %minus_two) : (i32, i32) -> ()
  call @divide(%minus_seven, %minus_two) : (i32, i32) -> ()
  call @divide(%minus_seven, %seven) : (i32, i32) -> ()
  call @divide(%zero, %minus_two) : (i32, i32) -> ()
  call @divide(%zero, %seven) : (i32, i32) -> ()
  call @divide(%minus_one, %two) : (i32, i32) -> ()
  call @divide(%one, %min) : (i32, i32) -> ()
  call @divide(%min, %one) : (i32, i32) -> ()
  call @divide(%min, %seven) : (i32, i32) -> ()
  call @divide(%min, %minus_seven) : (i32, i32) -> ()
  call @divide(%min, %min) : (i32, i32) -> ()
  call @divide(%max, %two) : (i32, i32) -> ()
  call @divide(%max, %minus_one) : (i32, i32) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print3_i32_format("%d %d %d\0A\00")
func.func @print3_i32(%a: i32, %b: i32, %c: i32) {
  %format = llvm.mlir.addressof @print3_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32) -> i32
  return
}

llvm.mlir.global private constant @print4_i32_format("%d %d %d %d\0A\00")
func.func @print4_i32(%a: i32, %b: i32, %c: i32, %d: i32) {
  %format = llvm.mlir.addressof @print4_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32) -> i32
  return
}
