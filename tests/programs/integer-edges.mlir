// Carries, high halves, shifts, min, max and comparisons where signed and unsigned disagree.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @combine(%a: i64, %b: i64) {
  %sum, %overflow = arith.addui_extended %a, %b : i64, i1
  %carry = arith.extui %overflow : i1 to i64
  %signed:2 = arith.mulsi_extended %a, %b : i64
  %unsigned:2 = arith.mului_extended %a, %b : i64
  call @print6_i64(%sum, %carry, %signed#0, %signed#1, %unsigned#0, %unsigned#1) : (i64, i64, i64, i64, i64, i64) -> ()
  %minsi = arith.minsi %a, %b : i64
  %maxsi = arith.maxsi %a, %b : i64
  %minui = arith.minui %a, %b : i64
  %maxui = arith.maxui %a, %b : i64
  %slt = arith.cmpi slt, %a, %b : i64
  %uge = arith.cmpi uge, %a, %b : i64
  %slt_mask = arith.extsi %slt : i1 to i64
  %uge_bit = arith.extui %uge : i1 to i64
  call @print6_i64(%minsi, %maxsi, %minui, %maxui, %slt_mask, %uge_bit) : (i64, i64, i64, i64, i64, i64) -> ()
  %c63 = arith.constant 63 : i64
  %count = arith.andi %b, %c63 : i64
  %shl = arith.shli %a, %count : i64
  %shrsi = arith.shrsi %a, %count : i64
  %shrui = arith.shrui %a, %count : i64
  %or = arith.ori %a, %b : i64
  %xor = arith.xori %a, %b : i64
  %difference = arith.subi %a, %b : i64
  call @print6_i64(%shl, %shrsi, %shrui, %or, %xor, %difference) : (i64, i64, i64, i64, i64, i64) -> ()
  return
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i64
  %three = arith.constant 3 : i64
  %ones = arith.constant -1 : i64
  %min = arith.constant -9223372036854775808 : i64
  %max = arith.constant 9223372036854775807 : i64
  call @combine(%ones, %ones) : (i64, i64) -> ()
  call @combine(%ones, %zero) : (i64, i64) -> ()
  call @combine(%three, %ones) : (i64, i64) -> ()
  call @combine(%min, %three) : (i64, i64) -> ()
  call @combine(%min, %min) : (i64, i64) -> ()
  call @combine(%max, %min) : (i64, i64) -> ()
  call @combine(%max, %max) : (i64, i64) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print6_i64_format("%ld %ld %ld %ld %ld %ld\0A\00")
func.func @print6_i64(%a: i64, %b: i64, %c: i64, %d: i64, %e: i64, %f: i64) {
  %format = llvm.mlir.addressof @print6_i64_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d, %e, %f) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64, i64, i64, i64) -> i32
  return
}
