// Casts among integers, index and floats: which extend the sign, which truncate, and how they round.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @through_index(%wide: i64) {
  %byte = arith.trunci %wide : i64 to i8
  %signed = arith.index_cast %byte : i8 to index
  %unsigned = arith.index_castui %byte : i8 to index
  %index = arith.index_castui %wide : i64 to index
  %short = arith.index_cast %index : index to i16
  %s128 = arith.index_cast %index : index to i128
  %u128 = arith.index_castui %index : index to i128
  %c64 = arith.constant 64 : i128
  %s_shifted = arith.shrui %s128, %c64 : i128
  %u_shifted = arith.shrui %u128, %c64 : i128
  %a = arith.index_cast %signed : index to i64
  %b = arith.index_cast %unsigned : index to i64
  %c = arith.extsi %short : i16 to i64
  %s_high = arith.trunci %s_shifted : i128 to i64
  %u_high = arith.trunci %u_shifted : i128 to i64
  call @print5_i64(%a, %b, %c, %s_high, %u_high) : (i64, i64, i64, i64, i64) -> ()
  %signed_float = arith.sitofp %wide : i64 to f64
  %unsigned_float = arith.uitofp %wide : i64 to f64
  %single = arith.truncf %signed_float : f64 to f32
  %rounded = arith.extf %single : f32 to f64
  call @print3_f64(%signed_float, %unsigned_float, %rounded) : (f64, f64, f64) -> ()
  return
}

func.func @to_integers(%x: f64) {
  %negated = arith.negf %x : f64
  %half = arith.constant 0.5 : f64
  %halved = arith.mulf %negated, %half : f64
  %signed = arith.fptosi %halved : f64 to i64
  %unsigned = arith.fptoui %x : f64 to i64
  %bits = arith.bitcast %negated : f64 to i64
  call @print3_i64(%signed, %unsigned, %bits) : (i64, i64, i64) -> ()
  return
}

func.func @main() -> i32 {
  %ones = arith.constant -1 : i64
  %byte_sign = arith.constant 128 : i64
  %past_f32 = arith.constant 16777217 : i64
  %mixed = arith.constant 0x1234567890ABCDEF : i64
  call @through_index(%ones) : (i64) -> ()
  call @through_index(%byte_sign) : (i64) -> ()
  call @through_index(%past_f32) : (i64) -> ()
  call @through_index(%mixed) : (i64) -> ()
  %zero = arith.constant 0.0 : f64
  %fraction = arith.constant 7.9 : f64
  %past_i64 = arith.constant 1.0e19 : f64
  call @to_integers(%zero) : (f64) -> ()
  call @to_integers(%fraction) : (f64) -> ()
  call @to_integers(%past_i64) : (f64) -> ()
  %constant = index.constant -4294967297
  call @print_index(%constant) : (index) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print3_f64_format("%.17g %.17g %.17g\0A\00")
func.func @print3_f64(%a: f64, %b: f64, %c: f64) {
  %format = llvm.mlir.addressof @print3_f64_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64, f64, f64) -> i32
  return
}

llvm.mlir.global private constant @print3_i64_format("%ld %ld %ld\0A\00")
func.func @print3_i64(%a: i64, %b: i64, %c: i64) {
  %format = llvm.mlir.addressof @print3_i64_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64) -> i32
  return
}

llvm.mlir.global private constant @print5_i64_format("%ld %ld %ld %ld %ld\0A\00")
func.func @print5_i64(%a: i64, %b: i64, %c: i64, %d: i64, %e: i64) {
  %format = llvm.mlir.addressof @print5_i64_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d, %e) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64, i64, i64) -> i32
  return
}

llvm.mlir.global private constant @print_index_format("%ld\0A\00")
func.func @print_index(%a: index) {
  %wide = arith.index_cast %a : index to i64
  %format = llvm.mlir.addressof @print_index_format : !llvm.ptr
  %written = llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  return
}
