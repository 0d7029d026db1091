// from_ptr without metadata takes the offset, sizes and strides from a static type.
!p = !ptr.ptr<#ptr.generic_space>
!any = memref<?x?xi32, strided<[?, ?], offset: ?>, #ptr.generic_space>
!dense = memref<2x3xi32, #ptr.generic_space>
!strided = memref<3x2xi32, strided<[6, 2], offset: 1>, #ptr.generic_space>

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
  %global = memref.get_global @grid : memref<4x6xi32>
  %grid = memref.memory_space_cast %global : memref<4x6xi32> to memref<4x6xi32, #ptr.generic_space>
  %base = ptr.to_ptr %grid : memref<4x6xi32, #ptr.generic_space> -> !p
  // 32 bytes in is element [1, 2].
  %c32 = arith.constant 32 : index
  %inside = ptr.ptr_add %base, %c32 : !p, index

  %dense = ptr.from_ptr %inside : !p -> !dense
  %0 = memref.cast %dense : !dense to !any
  call @corners(%0) : (!any) -> ()
  %strided = ptr.from_ptr %inside : !p -> !strided
  %1 = memref.cast %strided : !strided to !any
  call @corners(%1) : (!any) -> ()

  // The pointer comes back without the type's offset.
  %again = ptr.to_ptr %strided : !strided -> !p
  %gap = ptr.ptr_diff %again, %base : !p -> i32
  %cell = ptr.from_ptr %again : !p -> memref<i32, #ptr.generic_space>
  %value = memref.load %cell[] : memref<i32, #ptr.generic_space>
  // Another element type: on a little-endian target, byte 4 is the low byte of the next i32.
  %c4 = arith.constant 4 : index
  %bytes = ptr.from_ptr %again : !p -> memref<8xi8, #ptr.generic_space>
  %byte = memref.load %bytes[%c4] : memref<8xi8, #ptr.generic_space>
  %wide = arith.extui %byte : i8 to i32
  call @print3_i32(%gap, %value, %wide) : (i32, i32, i32) -> ()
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

llvm.mlir.global private constant @print6_i32_format("%d %d %d %d %d %d\0A\00")
func.func @print6_i32(%a: i32, %b: i32, %c: i32, %d: i32, %e: i32, %f: i32) {
  %format = llvm.mlir.addressof @print6_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d, %e, %f) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32, i32, i32) -> i32
  return
}
