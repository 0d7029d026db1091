// A memref in #llvm.address_space<1> goes to a pointer and back; x86-64 maps that space to ordinary memory.
#far = #llvm.address_space<1>
!p = !ptr.ptr<#far>
!line = memref<?xi32, strided<[?], offset: ?>, #far>

memref.global "private" @numbers : memref<8xi32> = dense<[0, 10, 20, 30, 40, 50, 60, 70]>

func.func @advance(%line: !line, %bytes: index) -> (!line, !p) {
  %base = ptr.to_ptr %line : !line -> !p
  %shape = ptr.get_metadata %line : !line
  %moved = ptr.ptr_add %base, %bytes : !p, index
  %result = ptr.from_ptr %moved metadata %shape : !p -> !line
  return %result, %moved : !line, !p
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %marker = arith.constant -5 : i32
  %near = memref.get_global @numbers : memref<8xi32>
  %far = memref.memory_space_cast %near : memref<8xi32> to memref<8xi32, #far>
  // Elements 1, 3 and 5 become elements 3, 5 and 7; the pointer is at element 2.
  %odds = memref.subview %far[%c1] [%c3] [%c2] : memref<8xi32, #far> to !line
  %later, %p = call @advance(%odds, %c8) : (!line, index) -> (!line, !p)
  %first = memref.load %later[%c0] : !line
  %last = memref.load %later[%c2] : !line
  %pointee = ptr.load %p : !p -> i32
  call @print3_i32(%first, %last, %pointee) : (i32, i32, i32) -> ()

  ptr.store %marker, %p : i32, !p
  %seen_near = memref.load %near[%c2] : memref<8xi32>
  %pair = ptr.from_ptr %p : !p -> memref<2xi32, #far>
  %neighbour = memref.load %pair[%c1] : memref<2xi32, #far>
  %size = memref.dim %later, %c0 : !line
  %length = arith.index_cast %size : index to i32
  call @print3_i32(%seen_near, %neighbour, %length) : (i32, i32, i32) -> ()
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
