// Affine maps, and each verifier of `affine`, `index` and the regions that run once.
// RUN: --verify-diagnostics --split-input-file

// expected-error @below {{this is not affine}}
#m = affine_map<(i, j) -> (i * (j + 1))>

// -----
// expected-error @below {{this is not affine}}
#m = affine_map<(i)[n] -> (n mod i)>

// -----
// expected-error @below {{is not defined}}
#m = affine_map<(i) -> (j)>

// -----
// expected-error @below {{twice}}
#m = affine_map<(i)[i] -> (i)>

// -----
// expected-error @below {{expected `>=`, `<=` or `==`}}
#s = affine_set<(i) : (i > 0)>

// -----
// expected-error @below {{must be strided}}
func.func private @f(memref<4x4xf32, affine_map<(i, j) -> (j, i)>>)

// -----
// expected-error @below {{must have its 2 dimensions}}
func.func private @f(memref<4x4xf32, affine_map<(i) -> (i * 2)>>)

// -----
func.func @f(%i: index) {
  // expected-error @below {{expected 1 dimensions and 0 symbols}}
  %r = affine.apply affine_map<(i) -> (i)>()[%i]
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{needs 2 dimensions and symbols, but is given 1}}
  %r = "affine.apply"(%i) <{map = affine_map<(i)[n] -> (i)>}> : (index) -> index
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{needs a map with one result}}
  %r = affine.apply affine_map<(i) -> (i, i)>(%i)
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{at least one result}}
  %r = affine.min affine_map<(i) -> ()>(%i)
  return
}

// -----
func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{needs 1 indices, but is given 2}}
  %r = affine.load %m[%i, 0] : memref<?xf32>
  return
}

// -----
func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{stores index to a memref of f32}}
  "affine.store"(%i, %m) <{map = affine_map<() -> (0)>}> : (index, memref<?xf32>) -> ()
  return
}

// -----
func.func @f() {
  // expected-error @below {{must have a positive step}}
  affine.for %i = 0 to 4 step 0 {}
  return
}

// -----
func.func @f() {
  // expected-error @below {{needs `min`}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{needs (index) from region #0}}
  %r = affine.for %j = 0 to 4 iter_args(%s = %i) -> index {}
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{it needs an `else`}}
  %r = affine.if affine_set<() : ()>() -> index { affine.yield %i : index }
  return
}

// -----
// expected-error @below {{must be in an `affine.for` or `affine.if`}}
func.func @f() { affine.yield }

// -----
func.func @f(%i: index) {
  // expected-error @below {{`index` on just one side}}
  %r = index.casts %i : index to index
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{has the case 1 twice}}
  scf.index_switch %i case 1 {} case 1 {} default {}
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{has 0 cases, but 1 values}}
  "scf.index_switch"(%i) <{cases = array<i64: 1>}> ({ scf.yield }) : (index) -> ()
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{needs (index) from region #1}}
  %r = scf.index_switch %i -> index case 1 {} default { scf.yield %i : index }
  return
}

// -----
func.func @f() {
  // expected-error @below {{needs (f32) from its region}}
  %r = scf.execute_region -> f32 { scf.yield }
  return
}

// -----
func.func @f() {
  // expected-error @below {{must have an entry block}}
  scf.execute_region {}
  return
}
