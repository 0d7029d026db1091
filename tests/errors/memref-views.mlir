// The verifiers of the ops that make, copy, reshape or take apart memrefs.
// RUN: --verify-diagnostics --split-input-file

func.func @f() {
  // expected-error @below {{has 1 dynamic sizes in its type, but is given 0}}
  %r = memref.alloc() : memref<?xf32>
  return
}

// -----
func.func @f(%m: memref<4x6xf32>, %n: memref<6x4xf32>) {
  // expected-error @below {{their shapes or elements differ}}
  memref.copy %m, %n : memref<4x6xf32> to memref<6x4xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32, #gpu.address_space<constant>>, %n: memref<4xf32>) {
  // expected-error @below {{cannot store f32}}
  memref.copy %n, %m : memref<4xf32> to memref<4xf32, #gpu.address_space<constant>>
  return
}

// -----
func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{one dimension of `i8`}}
  %r = memref.view %m[%i][] : memref<?xf32> to memref<4xf32>
  return
}

// -----
func.func @f(%m: memref<?xi8>, %i: index) {
  // expected-error @below {{one operand for each dynamic size}}
  %r = memref.view %m[%i][] : memref<?xi8> to memref<?xf32>
  return
}

// -----
func.func @f(%m: memref<?xi8>, %i: index) {
  // expected-error @below {{neither may have a layout}}
  %r = memref.view %m[%i][] : memref<?xi8> to memref<4xf32, strided<[2]>>
  return
}

// -----
func.func @f(%m: memref<?xi8>, %i: index) {
  // expected-error @below {{the memory spaces differ}}
  %r = memref.view %m[%i][] : memref<?xi8> to memref<4xf32, 3>
  return
}

// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{in order}}
  %r = memref.collapse_shape %m [[1, 0]] : memref<4x6xf32> into memref<24xf32>
  return
}

// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{in order}}
  %r = memref.collapse_shape %m [] : memref<4x6xf32> into memref<f32>
  return
}

// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{the sizes of group 0 do not agree}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32> into memref<25xf32>
  return
}

// -----
func.func @f(%m: memref<4x6xf32, strided<[8, 1]>>) {
  // expected-error @below {{not contiguous}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32, strided<[8, 1]>> into memref<24xf32, strided<[1]>>
  return
}

// -----
func.func @f(%m: memref<4x6xf32, strided<[8, 1]>>) {
  // expected-error @below {{the view is memref<4x2x3xf32, strided<[8, 3, 1]>>}}
  %r = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xf32, strided<[8, 1]>> into memref<4x2x3xf32>
  return
}

// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{contradicts `output_shape`}}
  %r = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 3, 2] : memref<4x6xf32> into memref<4x2x3xf32>
  return
}

// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{needs a permutation of 2 dimensions}}
  %r = memref.transpose %m (i, j) -> (i, i) : memref<4x6xf32> to memref<4x4xf32>
  return
}

// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{the view is memref<6x4xf32, strided<[1, 6]>>}}
  %r = memref.transpose %m (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32>
  return
}

// -----
func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{a power of two}}
  %r = memref.assume_alignment %m, 12 : memref<4x6xf32>
  return
}

// -----
func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{must give (memref<f32>, index, index, index)}}
  %r:2 = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index
  return
}

// -----
func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{cannot hold `memref.store`}}
  %r = memref.generic_atomic_rmw %m[%i] : memref<?xf32> {
  ^bb0(%x: f32):
    memref.store %x, %m[%i] : memref<?xf32>
    memref.atomic_yield %x : f32
  }
  return
}

// -----
func.func @f(%m: memref<i24>) {
  // expected-error @below {{cannot work on i24}}
  %r = memref.generic_atomic_rmw %m[] : memref<i24> {
  ^bb0(%x: i24):
    memref.atomic_yield %x : i24
  }
  return
}
