// Float min, max, remainder and comparisons with NaN, infinity and signed zero.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// The sign of a computed NaN is unspecified, so a NaN prints as 999.
func.func @show(%x: f64) -> f64 {
  %is_nan = arith.cmpf uno, %x, %x : f64
  %marker = arith.constant 999.0 : f64
  %shown = arith.select %is_nan, %marker, %x : f64
  return %shown : f64
}

func.func @extremes(%a: f64, %b: f64) {
  %minimum = arith.minimumf %a, %b : f64
  %maximum = arith.maximumf %a, %b : f64
  %minnum = arith.minnumf %a, %b : f64
  %maxnum = arith.maxnumf %a, %b : f64
  %remainder = arith.remf %a, %b : f64
  %0 = call @show(%minimum) : (f64) -> f64
  %1 = call @show(%maximum) : (f64) -> f64
  %2 = call @show(%remainder) : (f64) -> f64
  call @print5_f64(%0, %1, %minnum, %maxnum, %2) : (f64, f64, f64, f64, f64) -> ()
  %oeq = arith.cmpf oeq, %a, %b : f64
  %ueq = arith.cmpf ueq, %a, %b : f64
  %one = arith.cmpf one, %a, %b : f64
  %une = arith.cmpf une, %a, %b : f64
  %olt = arith.cmpf olt, %a, %b : f64
  %uge = arith.cmpf uge, %a, %b : f64
  %3 = arith.extui %oeq : i1 to i32
  %4 = arith.extui %ueq : i1 to i32
  %5 = arith.extui %one : i1 to i32
  %6 = arith.extui %une : i1 to i32
  %7 = arith.extui %olt : i1 to i32
  %8 = arith.extui %uge : i1 to i32
  call @print6_i32(%3, %4, %5, %6, %7, %8) : (i32, i32, i32, i32, i32, i32) -> ()
  return
}

// minnumf and maxnumf may return either zero, so they are left out.
func.func @zeros(%a: f64, %b: f64) {
  %minimum = arith.minimumf %a, %b : f64
  %maximum = arith.maximumf %a, %b : f64
  %negated = arith.negf %a : f64
  %sum = arith.addf %a, %b : f64
  %difference = arith.subf %a, %b : f64
  call @print5_f64(%minimum, %maximum, %negated, %sum, %difference) : (f64, f64, f64, f64, f64) -> ()
  return
}

func.func @main() -> i32 {
  %nan = arith.constant 0x7FF8000000000000 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %two = arith.constant 2.0 : f64
  %negative = arith.constant -7.5 : f64
  %zero = arith.constant 0.0 : f64
  %minus_zero = arith.constant -0.0 : f64
  call @extremes(%nan, %two) : (f64, f64) -> ()
  call @extremes(%two, %nan) : (f64, f64) -> ()
  call @extremes(%negative, %two) : (f64, f64) -> ()
  call @extremes(%infinity, %negative) : (f64, f64) -> ()
  call @extremes(%two, %two) : (f64, f64) -> ()
  call @zeros(%zero, %minus_zero) : (f64, f64) -> ()
  call @zeros(%minus_zero, %zero) : (f64, f64) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print5_f64_format("%.17g %.17g %.17g %.17g %.17g\0A\00")
func.func @print5_f64(%a: f64, %b: f64, %c: f64, %d: f64, %e: f64) {
  %format = llvm.mlir.addressof @print5_f64_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d, %e) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64, f64, f64, f64, f64) -> i32
  return
}

llvm.mlir.global private constant @print6_i32_format("%d %d %d %d %d %d\0A\00")
func.func @print6_i32(%a: i32, %b: i32, %c: i32, %d: i32, %e: i32, %f: i32) {
  %format = llvm.mlir.addressof @print6_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d, %e, %f) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32, i32, i32) -> i32
  return
}
