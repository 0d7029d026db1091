// A view keeps its offset and strides through calls, returns, block arguments, select and scf results.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>

// Element [r, c] is 10 * r + c.
memref.global "private" constant @grid : memref<4x6xi32> = dense<[
  [0, 1, 2, 3, 4, 5], [10, 11, 12, 13, 14, 15], [20, 21, 22, 23, 24, 25], [30, 31, 32, 33, 34, 35]]>

// Prints the two sizes, then the four corners.
func.func @corners(%m: !any) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : !any
  %columns = memref.dim %m, %c1 : !any
  %bottom = arith.subi %rows, %c1 : index
  %right = arith.subi %columns, %c1 : index
  %height = arith.index_cast %rows : index to i32
  %width = arith.index_cast %columns : index to i32
  %a = memref.load %m[%c0, %c0] : !any
  %b = memref.load %m[%c0, %right] : !any
  %c = memref.load %m[%bottom, %c0] : !any
  %d = memref.load %m[%bottom, %right] : !any
  call @print6_i32(%height, %width, %a, %b, %c, %d) : (i32, i32, i32, i32, i32, i32) -> ()
  return
}

func.func @exchange(%a: !any, %n: i32, %b: !any) -> (!any, i32, !any) {
  return %b, %n, %a : !any, i32, !any
}

func.func @pick(%c: i1, %a: !any, %b: !any) -> !any {
  %selected = arith.select %c, %a, %b : !any
  call @corners(%selected) : (!any) -> ()
  %yielded = scf.if %c -> !any {
    scf.yield %b : !any
  } else {
    scf.yield %a : !any
  }
  call @corners(%yielded) : (!any) -> ()
  cf.cond_br %c, ^exit(%a : !any), ^exit(%b : !any)
^exit(%r: !any):
  return %r : !any
}

func.func @without_first_column(%m: !any) -> !any {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : !any
  %columns = memref.dim %m, %c1 : !any
  %fewer = arith.subi %columns, %c1 : index
  %rest = memref.subview %m[0, 1] [%rows, %fewer] [1, 1] : !any to !any
  return %rest : !any
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %false = arith.constant false
  %tag = arith.constant 7 : i32
  %grid = memref.get_global @grid : memref<4x6xi32>
  %a = memref.subview %grid[%c0, %c1] [%c2, %c3] [%c3, %c2] : memref<4x6xi32> to !any
  %b = memref.subview %grid[%c1, %c2] [%c3, %c4] [%c1, %c1] : memref<4x6xi32> to !any
  %r:3 = call @exchange(%a, %tag, %b) : (!any, i32, !any) -> (!any, i32, !any)
  call @corners(%r#0) : (!any) -> ()
  call @print_i32(%r#1) : (i32) -> ()
  call @corners(%r#2) : (!any) -> ()

  %pick = func.constant @pick : (i1, !any, !any) -> !any
  %first = call @pick(%true, %a, %b) : (i1, !any, !any) -> !any
  call @corners(%first) : (!any) -> ()
  %second = call_indirect %pick(%false, %a, %b) : (i1, !any, !any) -> !any
  call @corners(%second) : (!any) -> ()

  %looped:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a, %y = %b) -> (!any, !any) {
    %narrower = func.call @without_first_column(%x) : (!any) -> !any
    scf.yield %y, %narrower : !any, !any
  }
  call @corners(%looped#0) : (!any) -> ()
  call @corners(%looped#1) : (!any) -> ()

  %narrowest = scf.while (%m = %b) : (!any) -> !any {
    %columns = memref.dim %m, %c1 : !any
    %more = arith.cmpi ugt, %columns, %c1 : index
    scf.condition(%more) %m : !any
  } do {
  ^body(%m: !any):
    %narrower = func.call @without_first_column(%m) : (!any) -> !any
    scf.yield %narrower : !any
  }
  call @corners(%narrowest) : (!any) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print6_i32_format("%d %d %d %d %d %d\0A\00")
func.func @print6_i32(%a: i32, %b: i32, %c: i32, %d: i32, %e: i32, %f: i32) {
  %format = llvm.mlir.addressof @print6_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d, %e, %f) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32, i32, i32) -> i32
  return
}

llvm.mlir.global private constant @print_i32_format("%d\0A\00")
func.func @print_i32(%a: i32) {
  %format = llvm.mlir.addressof @print_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  return
}
