// The ops of `memref` that make, copy, reshape or take apart memory.
func.func @f(%i: index, %j: index, %m: memref<?x?xf32>, %b: memref<?xi8>, %u: memref<*xf32>, %t: memref<4x6x?xf32>,
             %one: memref<1x1xf32, strided<[7, 3], offset: 2>>, %gaps: memref<2x1x3xf32, strided<[6, 100, 2], offset: ?>>) {
  %al = memref.alloc(%i)[%j] {alignment = 64} : memref<?x4xf32, strided<[4, 1], offset: ?>>
  memref.dealloc %al {test.note} : memref<?x4xf32, strided<[4, 1], offset: ?>>
  memref.copy %m, %m {test.note} : memref<?x?xf32> to memref<?x?xf32>
  %vw = memref.view %b[%i][%j] {test.note} : memref<?xi8> to memref<?x4xf32>
  %co = memref.collapse_shape %t [[0, 1], [2]] {test.note} : memref<4x6x?xf32> into memref<24x?xf32>
  %ex = memref.expand_shape %co [[0], [1, 2]] output_shape [24, %i, 2] {test.note} : memref<24x?xf32> into memref<24x?x2xf32>
  %tr = memref.transpose %m (i, j) -> (j, i) {test.note} : memref<?x?xf32> to memref<?x?xf32, strided<[1, ?]>>
  %aa = memref.assume_alignment %m, 16 {test.note} : memref<?x?xf32>
  %md:6 = memref.extract_strided_metadata %m : memref<?x?xf32> -> memref<f32>, index, index, index, index, index {test.note}
  %ap = memref.extract_aligned_pointer_as_index %u : memref<*xf32> -> index {test.note}
  %g = memref.generic_atomic_rmw %m[%i, %j] : memref<?x?xf32> {
  ^bb0(%cur: f32):
    memref.atomic_yield %cur {test.note} : f32
  } {test.note}
  %rk = memref.rank %u {test.note} : memref<*xf32>
  %cell = memref.collapse_shape %one [] : memref<1x1xf32, strided<[7, 3], offset: 2>> into memref<f32, strided<[], offset: 2>>
  %back = memref.expand_shape %cell [] output_shape [1] : memref<f32, strided<[], offset: 2>> into memref<1xf32, strided<[1], offset: 2>>
  %line = memref.collapse_shape %gaps [[0, 1, 2]]
    : memref<2x1x3xf32, strided<[6, 100, 2], offset: ?>> into memref<6xf32, strided<[2], offset: ?>>
  %turned = memref.transpose %t (i, j, k) -> (j, k, i) : memref<4x6x?xf32> to memref<6x?x4xf32, affine_map<(d0, d1, d2)[s0, s1] -> (d0 * s0 + d2 * s1 + d1)>>
  memref.copy %u, %m : memref<*xf32> to memref<?x?xf32>
  memref.dealloc %u : memref<*xf32>
  return
}

func.func @mapped(%n: index) {
  %m = memref.alloca()[%n] : memref<4x4xf32, affine_map<(i, j)[n] -> (i * n + j * n)>>
  return
}
