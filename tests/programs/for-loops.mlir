// scf.for: zero trips, uneven steps, signed and unsigned bounds, and iter_args that trade places.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// Each loop prints its trip count and its last induction value, or -1 if it never ran.
func.func @count(%from: i8, %to: i8, %step: i8) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %none = arith.constant -1 : i32
  %signed:2 = scf.for %i = %from to %to step %step iter_args(%n = %zero, %last = %none) -> (i32, i32) : i8 {
    %next = arith.addi %n, %one : i32
    %wide = arith.extsi %i : i8 to i32
    scf.yield %next, %wide : i32, i32
  }
  %unsigned:2 = scf.for unsigned %i = %from to %to step %step iter_args(%n = %zero, %last = %none) -> (i32, i32) : i8 {
    %next = arith.addi %n, %one : i32
    %wide = arith.extui %i : i8 to i32
    scf.yield %next, %wide : i32, i32
  }
  call @print4_i32(%signed#0, %signed#1, %unsigned#0, %unsigned#1) : (i32, i32, i32, i32) -> ()
  return
}

// The inner loop rotates three values; it runs 0, 1, 2 and 3 times.
func.func @rotate() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = arith.constant 10 : i32
  %y = arith.constant 20 : i32
  %z = arith.constant 30 : i32
  %zero = arith.constant 0 : i32
  %total = scf.for %trips = %c0 to %c4 step %c1 iter_args(%sum = %zero) -> i32 {
    %r:3 = scf.for %i = %c0 to %trips step %c1 iter_args(%a = %x, %b = %y, %c = %z) -> (i32, i32, i32) {
      scf.yield %b, %c, %a : i32, i32, i32
    }
    func.call @print4_i32(%r#0, %r#1, %r#2, %sum) : (i32, i32, i32, i32) -> ()
    %next = arith.addi %sum, %r#0 : i32
    scf.yield %next : i32
  }
  call @print_i32(%total) : (i32) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c3 = arith.constant 3 : i8
  %c9 = arith.constant 9 : i8
  %c10 = arith.constant 10 : i8
  %c100 = arith.constant 100 : i8
  %minus_five = arith.constant -5 : i8
  %minus_hundred = arith.constant -100 : i8
  call @count(%c3, %c3, %c1) : (i8, i8, i8) -> ()
  call @count(%c10, %c0, %c1) : (i8, i8, i8) -> ()
  call @count(%c0, %c9, %c3) : (i8, i8, i8) -> ()
  call @count(%c0, %c10, %c3) : (i8, i8, i8) -> ()
  call @count(%c0, %c1, %c100) : (i8, i8, i8) -> ()
  call @count(%minus_five, %c3, %c3) : (i8, i8, i8) -> ()
  call @count(%c100, %minus_hundred, %c10) : (i8, i8, i8) -> ()
  call @count(%minus_hundred, %c100, %c10) : (i8, i8, i8) -> ()
  call @rotate() : () -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print4_i32_format("%d %d %d %d\0A\00")
func.func @print4_i32(%a: i32, %b: i32, %c: i32, %d: i32) {
  %format = llvm.mlir.addressof @print4_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32) -> i32
  return
}

llvm.mlir.global private constant @print_i32_format("%d\0A\00")
func.func @print_i32(%a: i32) {
  %format = llvm.mlir.addressof @print_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  return
}
