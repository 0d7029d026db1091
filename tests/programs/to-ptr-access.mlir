// ptr.load and ptr.store through to_ptr see the same memory as the memref, without the view's offset.
!p = !ptr.ptr<#ptr.generic_space>
!buffer = memref<8xi32, #ptr.generic_space>
!view = memref<2xi32, strided<[2], offset: 3>, #ptr.generic_space>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %hundred = arith.constant 100 : i32
  %marker = arith.constant -9 : i32
  %buffer = memref.alloca() : !buffer
  scf.for %i = %c0 to %c8 step %c1 {
    %n = arith.index_cast %i : index to i32
    %value = arith.addi %n, %hundred : i32
    memref.store %value, %buffer[%i] : !buffer
  }
  %view = memref.subview %buffer[3] [2] [2] : !buffer to !view
  %base = ptr.to_ptr %buffer : !buffer -> !p
  %view_base = ptr.to_ptr %view : !view -> !p
  %by_view = memref.load %view[%c0] : !view
  %by_pointer = ptr.load %view_base : !p -> i32
  %gap = ptr.ptr_diff %view_base, %base : !p -> i32
  call @print3_i32(%by_view, %by_pointer, %gap) : (i32, i32, i32) -> ()

  // Element 5 of the buffer is element 1 of the view.
  %size = ptr.type_offset i32 : index
  %bytes = arith.muli %size, %c5 : index
  %fifth = ptr.ptr_add inbounds %view_base, %bytes : !p, index
  %before = ptr.load %fifth : !p -> i32
  ptr.store %marker, %fifth : i32, !p
  %after = memref.load %view[%c1] : !view
  memref.store %hundred, %view[%c1] : !view
  %last = ptr.load %fifth atomic seq_cst alignment = 4 : !p -> i32
  call @print3_i32(%before, %after, %last) : (i32, i32, i32) -> ()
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
