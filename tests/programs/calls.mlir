// Calls with several results, function values, recursion, and names that LLVM must quote.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!binary = (i32, i32) -> (i32, i32)

func.func private @"div mod"(%a: i32, %b: i32) -> (i32, i32) {
  %quotient = arith.divsi %a, %b : i32
  %rest = arith.remsi %a, %b : i32
  return %quotient, %rest : i32, i32
}

func.func private @div.mod(%a: i32, %b: i32) -> (i32, i32) {
  return %b, %a : i32, i32
}

func.func @choose(%first: i1) -> !binary {
  %f = func.constant @"div mod" : !binary
  %g = func.constant @div.mod : !binary
  %chosen = arith.select %first, %f, %g : !binary
  return %chosen : !binary
}

func.func @apply(%f: !binary, %a: i32, %b: i32) {
  %r:2 = func.call_indirect %f(%a, %b) : !binary
  call @print2_i32(%r#0, %r#1) : (i32, i32) -> ()
  return
}

// Gives the nth Fibonacci number and the one after it.
func.func @fibonacci(%n: i8 {llvm.signext}) -> (i32, i64) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %done = arith.cmpi eq, %n, %zero : i8
  cf.cond_br %done, ^base, ^recurse
^base:
  %first = arith.constant 0 : i32
  %second = arith.constant 1 : i64
  return %first, %second : i32, i64
^recurse:
  %less = arith.subi %n, %one : i8
  %a, %b = call @fibonacci(%less) : (i8) -> (i32, i64)
  %wide = arith.extui %a : i32 to i64
  %sum = arith.addi %wide, %b : i64
  %narrow = arith.trunci %b : i64 to i32
  return %narrow, %sum : i32, i64
}

llvm.mlir.global private constant @mixed("%d, %ld and %.2f\0A\00")

func.func @main() -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %c47 = arith.constant 47 : i32
  %c5 = arith.constant 5 : i32
  %f = call @choose(%true) : (i1) -> !binary
  call @apply(%f, %c47, %c5) : (!binary, i32, i32) -> ()
  %g = call @choose(%false) : (i1) -> !binary
  call @apply(%g, %c47, %c5) : (!binary, i32, i32) -> ()

  %n = arith.constant 46 : i8
  %ratio = arith.constant 1.618 : f64
  %r:2 = call @fibonacci(%n) : (i8) -> (i32, i64)
  %printf = llvm.mlir.addressof @printf : !llvm.ptr
  %format = llvm.mlir.addressof @mixed : !llvm.ptr
  %length = llvm.call %printf(%format, %r#0, %r#1, %ratio) vararg(!llvm.func<i32 (ptr, ...)>)
      : !llvm.ptr, (!llvm.ptr, i32, i64, f64) -> i32
  call @print2_i32(%length, %c5) : (i32, i32) -> ()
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
