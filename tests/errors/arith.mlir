// Each verifier of `arith` and `gpu`.
// RUN: --verify-diagnostics --split-input-file

func.func @f(%a: f32) {
  // expected-error @below {{operand `lhs` must be}}
  %r = arith.addi %a, %a : f32
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{operand `lhs` must be}}
  %r = arith.mulf %a, %a : i32
  return
}

// -----
func.func @f(%a: i32, %b: i64) {
  // expected-error @below {{operand `rhs` must be of type i32, but is i64}}
  %r = "arith.subi"(%a, %b) : (i32, i64) -> i32
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{result must be of type i32, but is i64}}
  %r = "arith.andi"(%a, %a) : (i32, i32) -> i64
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{requires the attribute `predicate`}}
  %r = "arith.cmpi"(%a, %a) : (i32, i32) -> i1
  return
}

// -----
func.func @f() {
  // expected-error @below {{must have a signless integer}}
  %r = arith.constant "text"
  return
}

// -----
func.func @f(%c: vector<2xi1>, %a: vector<4xi32>) {
  // expected-error @below {{whose shape is not that of vector<4xi32>}}
  %r = arith.select %c, %a, %a : vector<2xi1>, vector<4xi32>
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{the result must be wider}}
  %r = arith.extsi %a : i32 to i32
  return
}

// -----
func.func @f(%a: f32) {
  // expected-error @below {{the result must be narrower}}
  %r = arith.truncf %a : f32 to f64
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{the shapes differ}}
  %r = arith.sitofp %a : i32 to vector<2xf32>
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{just one must be `index`}}
  %r = arith.index_cast %a : i32 to i64
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{of one width}}
  %r = arith.bitcast %a : i32 to f64
  return
}

// -----
func.func @f() {
  // expected-error @below {{expected}}
  %r = gpu.thread_id w
  return
}

// -----
func.func @f() {
  // expected-error @below {{result must be of type index}}
  %r = "gpu.block_dim"() <{dimension = #gpu<dim x>}> : () -> i32
  return
}
