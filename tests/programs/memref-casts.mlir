// cast keeps a view as it is; reinterpret_cast replaces its offset, sizes and strides.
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

func.func @reinterpret(%m: !any, %offset: index, %rows: index, %columns: index, %down: index, %across: index) {
  %view = memref.reinterpret_cast %m to offset: [%offset], sizes: [%rows, %columns], strides: [%down, %across] : !any to !any
  call @corners(%view) : (!any) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %c23 = arith.constant 23 : index
  %left = arith.constant -1 : index
  %up = arith.constant -6 : index
  %grid = memref.get_global @grid : memref<4x6xi32>
  %all = memref.cast %grid : memref<4x6xi32> to !any
  call @corners(%all) : (!any) -> ()

  // Transposed, reversed, and one row repeated.
  call @reinterpret(%all, %c0, %c6, %c4, %c1, %c6) : (!any, index, index, index, index, index) -> ()
  call @reinterpret(%all, %c23, %c4, %c6, %up, %left) : (!any, index, index, index, index, index) -> ()
  call @reinterpret(%all, %c6, %c3, %c2, %c0, %c2) : (!any, index, index, index, index, index) -> ()

  // The new offset counts from the start of the buffer, and not from the old offset.
  %shifted = memref.subview %all[%c2, %c1] [%c2, %c3] [%c1, %c1] : !any to !any
  call @reinterpret(%shifted, %c1, %c2, %c2, %c6, %c1) : (!any, index, index, index, index, index) -> ()

  %known = memref.cast %shifted : !any to memref<2x3xi32, strided<[6, 1], offset: 13>>
  %0 = memref.load %known[%c1, %c2] : memref<2x3xi32, strided<[6, 1], offset: 13>>
  %far = memref.memory_space_cast %shifted : !any to memref<?x?xi32, strided<[?, ?], offset: ?>, 1>
  %1 = memref.load %far[%c1, %c0] : memref<?x?xi32, strided<[?, ?], offset: ?>, 1>
  call @print2_i32(%0, %1) : (i32, i32) -> ()
  %near = memref.memory_space_cast %far : memref<?x?xi32, strided<[?, ?], offset: ?>, 1> to !any
  call @corners(%near) : (!any) -> ()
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

llvm.mlir.global private constant @print6_i32_format("%d %d %d %d %d %d\0A\00")
func.func @print6_i32(%a: i32, %b: i32, %c: i32, %d: i32, %e: i32, %f: i32) {
  %format = llvm.mlir.addressof @print6_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d, %e, %f) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32, i32, i32) -> i32
  return
}
