// `to_ptr` and `from_ptr` on unranked memrefs, strided copies, and allocations with a layout.
!p = !ptr.ptr<#ptr.generic_space>
!u = memref<*xi32, #ptr.generic_space>
!grid = memref<2x3xi32, #ptr.generic_space>
!padded = memref<2x3xi32, affine_map<(i, j) -> (j * 4 + i + 1)>, #ptr.generic_space>
memref.global "private" @numbers : memref<8xi32, #ptr.generic_space> = dense<[0, 1, 2, 3, 4, 5, 6, 7]>

func.func @fields(%u: !u) -> !ptr.ptr_metadata<!u> {
  %data = ptr.to_ptr %u : !u -> !p
  %fields = ptr.get_metadata %u : !u
  %copy = ptr.from_ptr %data metadata %fields : !p -> !u
  %own = ptr.get_metadata %copy : !u
  return %own : !ptr.ptr_metadata<!u>
}

func.func @advanced(%u: !u, %by: index) -> !u {
  %data = ptr.to_ptr %u : !u -> !p
  %fields = call @fields(%u) : (!u) -> !ptr.ptr_metadata<!u>
  %next = ptr.element_ptr %data[%by] of i32 : !p, index
  %moved = ptr.from_ptr %next metadata %fields : !p -> !u
  return %moved : !u
}

func.func @corner(%u: !u) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %fields = ptr.get_metadata %u : !u
  %rank = ptr.metadata_field %fields "rank" : !ptr.ptr_metadata<!u>
  %columns = memref.dim %u, %c1 : !u
  %dense = memref.alloca() : !grid
  memref.copy %u, %dense : !u to !grid
  %corner = memref.load %dense[%c1, %c2] : !grid
  call @print(%rank, %columns, %corner) : (index, index, i32) -> ()
  return
}

func.func @main() -> i32 {
  %c2 = arith.constant 2 : index
  %numbers = memref.get_global @numbers : memref<8xi32, #ptr.generic_space>
  %grid = memref.reinterpret_cast %numbers to offset: [0], sizes: [2, 3], strides: [3, 1] : memref<8xi32, #ptr.generic_space> to !grid
  %u = memref.cast %grid : !grid to !u
  %moved = call @advanced(%u, %c2) : (!u, index) -> !u
  call @corner(%moved) : (!u) -> ()
  call @corner(%u) : (!u) -> ()

  %padded = memref.alloc() : !padded
  %target = memref.cast %padded : !padded to !u
  memref.copy %moved, %target : !u to !u
  call @corner(%target) : (!u) -> ()
  %start = ptr.to_ptr %target : !u -> !p
  %c6 = arith.constant 6 : index
  %sixth = ptr.element_ptr %start[%c6] of i32 : !p, index
  %middle = ptr.load %sixth : !p -> i32
  call @print(%c2, %c6, %middle) : (index, index, i32) -> ()
  memref.dealloc %padded : !padded
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%d %d %d\0A\00")
func.func @print(%a: index, %b: index, %c: i32) {
  %0 = arith.index_cast %a : index to i32
  %1 = arith.index_cast %b : index to i32
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %written = llvm.call @printf(%format, %0, %1, %c) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32) -> i32
  return
}
