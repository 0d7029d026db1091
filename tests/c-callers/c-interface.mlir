// llvm.emit_c_interface wrappers: descriptors by pointer, memref and several results, and calls back into C.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!view = memref<?x?xi32, strided<[?, ?], offset: ?>>
!line = memref<?xi32, strided<[?], offset: ?>>

// C defines these two as _mlir_ciface_show and _mlir_ciface_transpose.
func.func private @show(i32, !view) -> i32 attributes {llvm.emit_c_interface}
func.func private @transpose(!view) -> !view attributes {llvm.emit_c_interface}

func.func @element(%i: index, %m: !view, %j: index) -> i32 attributes {llvm.emit_c_interface} {
  %value = memref.load %m[%i, %j] : !view
  return %value : i32
}

func.func @column(%m: !view, %j: index) -> !line attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %m, %c0 : !view
  %line = memref.subview %m[0, %j] [%rows, 1] [1, 1] : !view to !line
  return %line : !line
}

// The first element, the last column, and half of that element.
func.func @summary(%m: !view) -> (i32, !line, f64) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = call @element(%c0, %m, %c0) : (index, !view, index) -> i32
  %columns = memref.dim %m, %c1 : !view
  %last = arith.subi %columns, %c1 : index
  %line = call @column(%m, %last) : (!view, index) -> !line
  %float = arith.sitofp %first : i32 to f64
  %factor = arith.constant 0.5 : f64
  %half = arith.mulf %float, %factor : f64
  return %first, %line, %half : i32, !line, f64
}

func.func @show_both_ways(%m: !view) attributes {llvm.emit_c_interface} {
  %label = arith.constant 1 : i32
  %next = call @show(%label, %m) : (i32, !view) -> i32
  %turned = call @transpose(%m) : (!view) -> !view
  %unused = call @show(%next, %turned) : (i32, !view) -> i32
  return
}
