// Block arguments that phis cannot take as they are: two edges to one block, swaps, odd block order.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @same_target(%c: i1, %a: i32, %b: i32) {
  cf.cond_br %c, ^first(%a, %b : i32, i32), ^first(%b, %a : i32, i32)
^first(%x: i32, %y: i32):
  cf.cond_br %c, ^second(%x : i32), ^second(%x : i32)
^second(%z: i32):
  llvm.cond_br %c, ^third(%a : i32), ^third(%b : i32)
^third(%w: i32):
  call @print3_i32(%z, %y, %w) : (i32, i32, i32) -> ()
  return
}

// After the loop, %a and %b must hold the values of the last trip and not those of the next.
func.func @swap(%trips: i32, %x: i32, %y: i32) {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one, %x, %y : i32, i32, i32)
^loop(%i: i32, %a: i32, %b: i32):
  %next = arith.addi %i, %one : i32
  %more = arith.cmpi slt, %i, %trips : i32
  cf.cond_br %more, ^loop(%next, %b, %a : i32, i32, i32), ^exit
^exit:
  call @print3_i32(%i, %a, %b) : (i32, i32, i32) -> ()
  return
}

func.func @out_of_order(%x: i32) {
  cf.br ^define
^use(%passed: i32):
  call @print3_i32(%x, %square, %passed) : (i32, i32, i32) -> ()
  return
^orphan:
  cf.br ^use(%x : i32)
^define:
  %square = arith.muli %x, %x : i32
  %cube = arith.muli %square, %x : i32
  cf.br ^use(%cube : i32)
}

func.func @main() -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %c20 = arith.constant 20 : i32
  call @same_target(%true, %c10, %c20) : (i1, i32, i32) -> ()
  call @same_target(%false, %c10, %c20) : (i1, i32, i32) -> ()
  call @swap(%c2, %c10, %c20) : (i32, i32, i32) -> ()
  call @swap(%c3, %c10, %c20) : (i32, i32, i32) -> ()
  call @out_of_order(%c3) : (i32) -> ()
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
