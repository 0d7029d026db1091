// Memrefs cross to and from C as expanded parameters: two pointers, the offset, the sizes, the strides.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!view = memref<?x?xi32, strided<[?, ?], offset: ?>>
!tile = memref<2x2xi32, strided<[6, 1], offset: 7>>

func.func private @show(!view)

// Scalars on both sides of the memref catch a wrong count of parameters.
func.func @scale(%factor: i32, %m: !view, %bias: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %rows = memref.dim %m, %c0 : !view
  %columns = memref.dim %m, %c1 : !view
  %total = scf.for %i = %c0 to %rows step %c1 iter_args(%outer = %zero) -> i32 {
    %row_total = scf.for %j = %c0 to %columns step %c1 iter_args(%sum = %outer) -> i32 {
      %old = memref.load %m[%i, %j] : !view
      %scaled = arith.muli %old, %factor : i32
      %new = arith.addi %scaled, %bias : i32
      memref.store %new, %m[%i, %j] : !view
      %next = arith.addi %sum, %old : i32
      scf.yield %next : i32
    }
    scf.yield %row_total : i32
  }
  return %total : i32
}

// A static memref takes all seven parameters too.
func.func @show_column(%tile: !tile, %column: index) {
  %part = memref.subview %tile[0, %column] [2, 1] [1, 1] : !tile to memref<2x1xi32, strided<[6, 1], offset: ?>>
  %view = memref.cast %part : memref<2x1xi32, strided<[6, 1], offset: ?>> to !view
  call @show(%view) : (!view) -> ()
  return
}
