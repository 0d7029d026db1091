// Offsets and strides through static, dynamic, nested and rank-reducing subviews.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!line = memref<?xi32, strided<[?], offset: ?>>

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

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %grid = memref.get_global @grid : memref<4x6xi32>
  %static = memref.subview %grid[1, 2] [2, 2] [2, 3] : memref<4x6xi32> to memref<2x2xi32, strided<[12, 3], offset: 8>>
  %erased = memref.cast %static : memref<2x2xi32, strided<[12, 3], offset: 8>> to !any
  call @corners(%erased) : (!any) -> ()
  %outer = memref.subview %grid[%c1, %c1] [%c3, %c3] [%c1, %c2] : memref<4x6xi32> to !any
  call @corners(%outer) : (!any) -> ()
  %inner = memref.subview %outer[%c1, %c0] [%c2, %c2] [%c1, %c2] : !any to !any
  call @corners(%inner) : (!any) -> ()

  %row = memref.subview %outer[2, 1] [1, %c2] [1, 1] : !any to !line
  %column = memref.subview %outer[1, 2] [%c2, 1] [1, 1] : !any to !line
  %cell = memref.subview %column[1] [1] [1] : !line to memref<i32, strided<[], offset: ?>>
  %0 = memref.load %row[%c0] : !line
  %1 = memref.load %column[%c0] : !line
  %2 = memref.load %column[%c1] : !line
  %3 = memref.load %cell[] : memref<i32, strided<[], offset: ?>>
  call @print4_i32(%0, %1, %2, %3) : (i32, i32, i32, i32) -> ()

  // With two unit sizes, only the strides of the result say which one was dropped.
  %cube = memref.reinterpret_cast %grid to offset: [0], sizes: [2, 2, 6], strides: [12, 6, 1]
      : memref<4x6xi32> to memref<2x2x6xi32>
  %keeps_first = memref.subview %cube[0, 0, 1] [1, 1, 3] [1, 1, 2] : memref<2x2x6xi32> to memref<1x3xi32, strided<[12, 2], offset: 1>>
  %first = memref.cast %keeps_first : memref<1x3xi32, strided<[12, 2], offset: 1>> to !any
  call @corners(%first) : (!any) -> ()
  %drops_middle = memref.subview %cube[0, 1, 2] [2, 1, 3] [1, 1, 1] : memref<2x2x6xi32> to memref<2x3xi32, strided<[12, 1], offset: 8>>
  %middle = memref.cast %drops_middle : memref<2x3xi32, strided<[12, 1], offset: 8>> to !any
  call @corners(%middle) : (!any) -> ()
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

llvm.mlir.global private constant @print6_i32_format("%d %d %d %d %d %d\0A\00")
func.func @print6_i32(%a: i32, %b: i32, %c: i32, %d: i32, %e: i32, %f: i32) {
  %format = llvm.mlir.addressof @print6_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d, %e, %f) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32, i32, i32) -> i32
  return
}
