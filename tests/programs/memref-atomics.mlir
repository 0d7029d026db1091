// Each kind of atomic on an element of a strided view, which prints what the one before it left.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!integers = memref<2xi32, strided<[2], offset: 1>>
memref.global @integers : memref<4xi32> = dense<[0, 0, 0, 12]>
memref.global @float : memref<f32> = dense<12.0>

func.func @main() -> i32 {
  %all = memref.get_global @integers : memref<4xi32>
  %view = memref.subview %all[1] [2] [2] : memref<4xi32> to !integers
  %float = memref.get_global @float : memref<f32>
  %last = arith.constant 1 : index
  %i0 = arith.constant 5 : i32
  %old0 = memref.atomic_rmw addi %i0, %view[%last] : (i32, !integers) -> i32
  call @print(%old0) : (i32) -> ()
  %i1 = arith.constant 21 : i32
  %old1 = memref.atomic_rmw andi %i1, %view[%last] : (i32, !integers) -> i32
  call @print(%old1) : (i32) -> ()
  %i2 = arith.constant 3 : i32
  %old2 = memref.atomic_rmw ori %i2, %view[%last] : (i32, !integers) -> i32
  call @print(%old2) : (i32) -> ()
  %i3 = arith.constant 6 : i32
  %old3 = memref.atomic_rmw xori %i3, %view[%last] : (i32, !integers) -> i32
  call @print(%old3) : (i32) -> ()
  %i4 = arith.constant -1 : i32
  %old4 = memref.atomic_rmw maxs %i4, %view[%last] : (i32, !integers) -> i32
  call @print(%old4) : (i32) -> ()
  %i5 = arith.constant -2 : i32
  %old5 = memref.atomic_rmw maxu %i5, %view[%last] : (i32, !integers) -> i32
  call @print(%old5) : (i32) -> ()
  %i6 = arith.constant 4 : i32
  %old6 = memref.atomic_rmw mins %i6, %view[%last] : (i32, !integers) -> i32
  call @print(%old6) : (i32) -> ()
  %i7 = arith.constant 7 : i32
  %old7 = memref.atomic_rmw minu %i7, %view[%last] : (i32, !integers) -> i32
  call @print(%old7) : (i32) -> ()
  %i8 = arith.constant 9 : i32
  %old8 = memref.atomic_rmw assign %i8, %view[%last] : (i32, !integers) -> i32
  call @print(%old8) : (i32) -> ()
  %i9 = arith.constant 0 : i32
  %old9 = memref.atomic_rmw addi %i9, %view[%last] : (i32, !integers) -> i32
  call @print(%old9) : (i32) -> ()
  %f0 = arith.constant 3.0 : f32
  %was0 = memref.atomic_rmw addf %f0, %float[] : (f32, memref<f32>) -> f32
  call @print_float(%was0) : (f32) -> ()
  %f1 = arith.constant 20.0 : f32
  %was1 = memref.atomic_rmw maxnumf %f1, %float[] : (f32, memref<f32>) -> f32
  call @print_float(%was1) : (f32) -> ()
  %f2 = arith.constant 8.0 : f32
  %was2 = memref.atomic_rmw minnumf %f2, %float[] : (f32, memref<f32>) -> f32
  call @print_float(%was2) : (f32) -> ()
  %f3 = arith.constant 11.0 : f32
  %was3 = memref.atomic_rmw maximumf %f3, %float[] : (f32, memref<f32>) -> f32
  call @print_float(%was3) : (f32) -> ()
  %f4 = arith.constant 2.0 : f32
  %was4 = memref.atomic_rmw minimumf %f4, %float[] : (f32, memref<f32>) -> f32
  call @print_float(%was4) : (f32) -> ()
  %f5 = arith.constant 0.0 : f32
  %was5 = memref.atomic_rmw assign %f5, %float[] : (f32, memref<f32>) -> f32
  call @print_float(%was5) : (f32) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%d\0A\00")
func.func @print(%a: i32) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %written = llvm.call @printf(%format, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  return
}
func.func @print_float(%a: f32) {
  %whole = arith.fptosi %a : f32 to i32
  call @print(%whole) : (i32) -> ()
  return
}
