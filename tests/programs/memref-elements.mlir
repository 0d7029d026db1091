// Memrefs of vectors, of memrefs, and of integers narrower than their storage.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!line = memref<?xi32, strided<[?], offset: ?>>

memref.global "private" @numbers : memref<8xi32> = dense<[0, 10, 20, 30, 40, 50, 60, 70]>
memref.global "private" constant @bits : memref<3xi1> = dense<[true, false, true]>
memref.global "private" constant @odd : memref<3xi24> = dense<[1, -2, 8388607]>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  // A vector of three takes the room of four.
  %vectors = memref.alloca(%c3) : memref<?xvector<3xi32>>
  %first = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %unused = scf.for %i = %c0 to %c3 step %c1 iter_args(%v = %first) -> vector<3xi32> {
    memref.store %v, %vectors[%i] : memref<?xvector<3xi32>>
    %next = arith.muli %v, %first : vector<3xi32>
    scf.yield %next : vector<3xi32>
  }
  %rest = memref.subview %vectors[1] [2] [1] : memref<?xvector<3xi32>> to memref<2xvector<3xi32>, strided<[1], offset: 1>>
  %squares = memref.load %rest[%c0] : memref<2xvector<3xi32>, strided<[1], offset: 1>>
  %cubes = memref.load %rest[%c1] : memref<2xvector<3xi32>, strided<[1], offset: 1>>
  %mixed = llvm.shufflevector %squares, %cubes [1, 2, 4, 5] : vector<3xi32>
  call @print_vector(%mixed) : (vector<4xi32>) -> ()

  %numbers = memref.get_global @numbers : memref<8xi32>
  %odds = memref.subview %numbers[%c1] [%c4] [%c2] : memref<8xi32> to !line
  %tail = memref.subview %numbers[%c4] [%c2] [%c3] : memref<8xi32> to !line
  %views = memref.alloca() : memref<2x!line>
  memref.store %odds, %views[%c0] : memref<2x!line>
  memref.store %tail, %views[%c1] : memref<2x!line>
  scf.for %i = %c0 to %c2 step %c1 {
    %view = memref.load %views[%i] : memref<2x!line>
    %size = memref.dim %view, %c0 : !line
    %length = arith.index_cast %size : index to i32
    %second = memref.load %view[%c1] : !line
    func.call @print2_i32(%length, %second) : (i32, i32) -> ()
  }

  %bits = memref.get_global @bits : memref<3xi1>
  %odd = memref.get_global @odd : memref<3xi24>
  scf.for %i = %c0 to %c3 step %c1 {
    %bit = memref.load %bits[%i] : memref<3xi1>
    %narrow = memref.load %odd[%i] : memref<3xi24>
    %0 = arith.extui %bit : i1 to i32
    %1 = arith.extsi %narrow : i24 to i32
    func.call @print2_i32(%0, %1) : (i32, i32) -> ()
  }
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

llvm.mlir.global private constant @print_vector_format("%d %d %d %d\0A\00")
func.func @print_vector(%v: vector<4xi32>) {
  %i0 = arith.constant 0 : i32
  %e0 = llvm.extractelement %v[%i0 : i32] : vector<4xi32>
  %i1 = arith.constant 1 : i32
  %e1 = llvm.extractelement %v[%i1 : i32] : vector<4xi32>
  %i2 = arith.constant 2 : i32
  %e2 = llvm.extractelement %v[%i2 : i32] : vector<4xi32>
  %i3 = arith.constant 3 : i32
  %e3 = llvm.extractelement %v[%i3 : i32] : vector<4xi32>
  %format = llvm.mlir.addressof @print_vector_format : !llvm.ptr
  %written = llvm.call @printf(%format, %e0, %e1, %e2, %e3) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32) -> i32
  return
}
