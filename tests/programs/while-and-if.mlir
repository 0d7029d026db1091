// scf.while whose regions carry different values, with scf.if nested in both of them.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @collatz(%start: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %r:3 = scf.while (%n = %start, %steps = %zero) : (i32, i32) -> (i1, i32, i32) {
    %odd = arith.trunci %n : i32 to i1
    scf.if %odd {
      func.call @print_i32(%n) : (i32) -> ()
    }
    %more = arith.cmpi ne, %n, %one : i32
    scf.condition(%more) %odd, %steps, %n : i1, i32, i32
  } do {
  ^body(%odd: i1, %steps: i32, %n: i32):
    %next = scf.if %odd -> i32 {
      %tripled = arith.muli %n, %three : i32
      %up = arith.addi %tripled, %one : i32
      scf.yield %up : i32
    } else {
      %down = arith.shrui %n, %one : i32
      scf.yield %down : i32
    }
    %counted = arith.addi %steps, %one : i32
    scf.yield %next, %counted : i32, i32
  }
  call @print2_i32(%r#1, %r#2) : (i32, i32) -> ()
  return
}

// The body does nothing but swap its arguments, and the condition passes on a value from an scf.if.
func.func @gcd(%x: i32, %y: i32) {
  %zero = arith.constant 0 : i32
  %r:2 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi ne, %b, %zero : i32
    %reduced = scf.if %more -> i32 {
      %rest = arith.remui %a, %b : i32
      scf.yield %rest : i32
    } else {
      scf.yield %a : i32
    }
    scf.condition(%more) %reduced, %b : i32, i32
  } do {
  ^body(%a: i32, %b: i32):
    scf.yield %b, %a : i32, i32
  }
  call @print2_i32(%r#0, %r#1) : (i32, i32) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c6 = arith.constant 6 : i32
  %c84 = arith.constant 84 : i32
  %c360 = arith.constant 360 : i32
  call @collatz(%c1) : (i32) -> ()
  call @collatz(%c6) : (i32) -> ()
  call @gcd(%c84, %c360) : (i32, i32) -> ()
  call @gcd(%c6, %c0) : (i32, i32) -> ()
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

llvm.mlir.global private constant @print_i32_format("%d\0A\00")
func.func @print_i32(%a: i32) {
  %format = llvm.mlir.addressof @print_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  return
}
