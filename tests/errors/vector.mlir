// Each verifier of `vector` and `math`.
// RUN: --verify-diagnostics --split-input-file

func.func @f(%v: vector<2x2xf32>) {
  // expected-error @below {{only vectors of one dimension are supported}}
  %r = vector.extract %v[0, 1] : f32 from vector<2x2xf32>
  return
}

// -----
func.func @f(%x: f32) {
  // expected-error @below {{only vectors of one dimension are supported}}
  %r = vector.broadcast %x : f32 to vector<2x2xf32>
  return
}

// -----
func.func @f(%v: vector<2xf32>) {
  // expected-error @below {{cannot make vector<4xf32> of vector<2xf32>}}
  %r = vector.broadcast %v : vector<2xf32> to vector<4xf32>
  return
}

// -----
func.func @f(%v: vector<2xf32>) {
  // expected-error @below {{needs one position in vector<2xf32>}}
  %r = vector.extract %v[2] : f32 from vector<2xf32>
  return
}

// -----
func.func @f(%v: vector<2xf32>, %x: f64) {
  // expected-error @below {{needs f32 for its lane, but has f64}}
  %r = vector.insert %x, %v [0] : f64 into vector<2xf32>
  return
}

// -----
func.func @f(%x: f32) {
  // expected-error @below {{has 1 elements for vector<2xf32>}}
  %r = vector.from_elements %x : vector<2xf32>
  return
}

// -----
func.func @f(%v: vector<2xf32>) {
  // expected-error @below {{needs a mask of lanes from -1 to 3}}
  %r = vector.shuffle %v, %v [4] : vector<2xf32>, vector<2xf32>
  return
}

// -----
func.func @f() {
  // expected-error @below {{needs one count from 0 to 2}}
  %r = vector.constant_mask [3] : vector<2xi1>
  return
}

// -----
func.func @f(%v: vector<2xf32>) {
  // expected-error @below {{cannot apply `xor` to f32}}
  %r = vector.reduction <xor>, %v : vector<2xf32> into f32
  return
}

// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  // expected-error @below {{needs 2 indices, but is given 1}}
  %r = vector.load %m[%i] : memref<4x4xf32>, vector<2xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{needs f32 for its lanes, but has i32}}
  %r = vector.load %m[%i] : memref<4xf32>, vector<2xi32>
  return
}

// -----
func.func @f(%m: memref<4xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{needs a last stride of 1}}
  %r = vector.load %m[%i] : memref<4xf32, strided<[2]>>, vector<2xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index, %k: vector<3xi1>, %v: vector<2xf32>) {
  // expected-error @below {{needs vector<2xi1> for its mask, but has vector<3xi1>}}
  vector.maskedstore %m[%i], %k, %v : memref<4xf32>, vector<3xi1>, vector<2xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32, #gpu.address_space<constant>>, %i: index, %v: vector<2xf32>) {
  // expected-error @below {{read-only}}
  vector.store %v, %m[%i] : memref<4xf32, #gpu.address_space<constant>>, vector<2xf32>
  return
}

// -----
func.func @f(%v: vector<2xf32>, %n: i32) {
  // expected-error @below {{needs a base and an exponent of one shape}}
  %r = math.fpowi %v, %n : vector<2xf32>, i32
  return
}

// -----
func.func @f(%n: i32) {
  // expected-error @below {{must be a float}}
  %r = math.sqrt %n : i32
  return
}
