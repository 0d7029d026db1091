// from_ptr takes its data pointer from the operand, and the offset, sizes and strides from the metadata.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!p = !ptr.ptr<#ptr.generic_space>
!grid = memref<4x6xi32, #ptr.generic_space>
!any = memref<?x?xi32, strided<[?, ?], offset: ?>, #ptr.generic_space>
!fixed = memref<2x2xi32, strided<[6, 2], offset: 7>, #ptr.generic_space>
!rows = memref<?x?xi32, #ptr.generic_space>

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
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %global = memref.get_global @grid : memref<4x6xi32>
  %grid = memref.memory_space_cast %global : memref<4x6xi32> to !grid
  %view = memref.subview %grid[%c1, %c1] [%c2, %c3] [%c2, %c1] : !grid to !any
  %base = ptr.to_ptr %view : !any -> !p
  %shape = ptr.get_metadata %view : !any
  %element = ptr.type_offset i32 : index
  %next = ptr.ptr_add inbounds %base, %element : !p, index

  // to_ptr left the offset out, so with the grid's metadata the pointer gives the whole grid.
  %grid_shape = ptr.get_metadata %grid : !grid
  %whole = ptr.from_ptr %base metadata %grid_shape : !p -> !grid
  %0 = memref.cast %whole : !grid to !any
  call @corners(%0) : (!any) -> ()

  // from_ptr applies the offset again, whether it is dynamic or in the type.
  %moved = ptr.from_ptr %next metadata %shape : !p -> !any
  call @corners(%moved) : (!any) -> ()
  %fixed = memref.subview %grid[1, 1] [2, 2] [1, 2] : !grid to !fixed
  %fixed_shape = ptr.get_metadata %fixed : !fixed
  %moved_fixed = ptr.from_ptr %next metadata %fixed_shape : !p -> !fixed
  %1 = memref.cast %moved_fixed : !fixed to !any
  call @corners(%1) : (!any) -> ()

  // With the identity layout, the outer stride is dynamic and the inner one is not.
  %rows = memref.reinterpret_cast %grid to offset: [0], sizes: [%c2, %c3], strides: [%c3, 1] : !grid to !rows
  %rows_shape = ptr.get_metadata %rows : !rows
  %moved_rows = ptr.from_ptr %next metadata %rows_shape : !p -> !rows
  %2 = memref.cast %moved_rows : !rows to !any
  call @corners(%2) : (!any) -> ()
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
