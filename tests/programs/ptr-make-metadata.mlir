// A raw pointer and two sizes become a matrix, and the fields of a view of it come back out.
!p = !ptr.ptr<#ptr.generic_space>
!matrix = memref<?x?xindex, #ptr.generic_space>
!view = memref<?x2xindex, strided<[?, 2], offset: ?>, #ptr.generic_space>

func.func @fields(%metadata: !ptr.ptr_metadata<!view>) {
  %0 = ptr.metadata_field %metadata "offset" : !ptr.ptr_metadata<!view>
  call @print(%0) : (index) -> ()
  %1 = ptr.metadata_field %metadata "size[0]" : !ptr.ptr_metadata<!view>
  call @print(%1) : (index) -> ()
  %2 = ptr.metadata_field %metadata "size[1]" : !ptr.ptr_metadata<!view>
  call @print(%2) : (index) -> ()
  %3 = ptr.metadata_field %metadata "stride[0]" : !ptr.ptr_metadata<!view>
  call @print(%3) : (index) -> ()
  %4 = ptr.metadata_field %metadata "stride[1]" : !ptr.ptr_metadata<!view>
  call @print(%4) : (index) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c20 = arith.constant 20 : index
  %c4 = arith.constant 4 : index
  %raw = ptr.alloca %c20 x index : index -> !p
  scf.for %i = %c0 to %c20 step %c1 {
    %place = ptr.element_ptr %raw[%i] of index : !p, index
    ptr.store %i, %place : index, !p
  }
  %shape = ptr.make_metadata %raw, %c4, %c5 : !ptr.ptr_metadata<!matrix>
  %matrix = ptr.from_ptr %raw metadata %shape : !p -> !matrix
  %sixteen = memref.load %matrix[%c3, %c1] : !matrix
  call @print(%sixteen) : (index) -> ()

  %view = memref.subview %matrix[%c1, 1] [%c3, 2] [1, 2] : !matrix to !view
  %metadata = ptr.get_metadata %view : !view
  call @fields(%metadata) : (!ptr.ptr_metadata<!view>) -> ()

  // `to_ptr` leaves the offset out.
  %start = ptr.to_ptr %view : !view -> !p
  %zero = ptr.load %start : !p -> index
  call @print(%zero) : (index) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%lld\0A\00")
func.func @print(%value: index) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %wide = arith.index_cast %value : index to i64
  %written = llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  return
}
