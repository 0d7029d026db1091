// Each verifier of `memref`.
// RUN: --verify-diagnostics --split-input-file

// expected-error @below {{a memref cannot hold tensor<f32>}}
func.func private @f(memref<4xtensor<f32>>)

// -----
// expected-error @below {{one stride for each dimension}}
func.func private @f(memref<4xf32, strided<[1, 1]>>)

// -----
// expected-error @below {{a memref's layout must be strided}}
func.func private @f(memref<4xf32, affine_map<(i) -> (i mod 2)>>)

// -----
// expected-error @below {{must be a memref of static shape}}
memref.global @g : memref<?xf32>

// -----
func.func @f() {
  // expected-error @below {{has 1 dynamic sizes in its type, but is given 0}}
  %r = memref.alloca() : memref<?xf32>
  return
}

// -----
!m = memref<?x?xf32, #ptr.generic_space>
func.func @f(%m: !m, %i: index) {
  // expected-error @below {{needs 2 indices, but is given 1}}
  %r = memref.load %m[%i] : !m
  return
}

// -----
func.func @f(%m: memref<f32>, %v: i32) {
  // expected-error @below {{stores i32 to a memref of f32}}
  "memref.store"(%v, %m) : (i32, memref<f32>) -> ()
  return
}

// -----
func.func @f(%m: memref<f32>, %i: index) {
  // expected-error @below {{needs a memref that has dimensions}}
  %r = memref.dim %m, %i : memref<f32>
  return
}

// -----
func.func @f() {
  // expected-error @below {{refers to @g, which is not defined}}
  %r = memref.get_global @g : memref<f32>
  return
}

// -----
func.func @f() {
  // expected-error @below {{must refer to a `memref.global`}}
  %r = memref.get_global @f : memref<f32>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{contradict each other}}
  %r = memref.cast %m : memref<4xf32> to memref<5xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{the element types differ}}
  %r = memref.cast %m : memref<4xf32> to memref<4xi32>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{change the space with `memref.memory_space_cast`}}
  %r = memref.cast %m : memref<4xf32> to memref<4xf32, 1>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{only the space may differ}}
  %r = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{reaches outside dimension 0}}
  %r = memref.subview %m[2] [3] [1] : memref<4xf32> to memref<3xf32, strided<[1], offset: 2>>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{the view is memref<2xf32, strided<[1], offset: 1>>}}
  %r = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs 1 offsets, but is given 2}}
  %r = memref.subview %m[0, 0] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{cannot have negative offsets}}
  %r = memref.subview %m[-1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{the type contradicts the given sizes}}
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<4xf32> to memref<3xf32>
  return
}

// -----
func.func @atomic_kind(%m: memref<i32>, %v: i32) {
  // expected-error @below {{cannot work on i32}}
  %0 = memref.atomic_rmw addf %v, %m[] : (i32, memref<i32>) -> i32
  return
}
