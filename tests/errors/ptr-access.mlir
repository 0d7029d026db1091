// Loads, stores, atomics and fences that are wrong on any target.
// RUN: --verify-diagnostics --split-input-file

func.func @f(%p: i64) {
  // expected-error @below {{operand `ptr` must be a `!ptr.ptr`, but is i64}}
  %v = "ptr.load"(%p) : (i64) -> i32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{cannot have the ordering `release`}}
  %v = ptr.load %p atomic release alignment = 4 : !p -> i32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{cannot have the ordering `acq_rel`}}
  %v = ptr.load %p atomic acq_rel alignment = 4 : !p -> i32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{needs an alignment, since it is atomic}}
  %v = ptr.load %p atomic acquire : !p -> i32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{power of two}}
  %v = ptr.load %p alignment = 3 : !p -> i32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{cannot have a sync scope, since it is not atomic}}
  %v = "ptr.load"(%p) <{syncscope = "device"}> : (!p) -> i32
  return
}

// -----
!q = !ptr.ptr<1>
func.func @f(%p: !q) {
  // expected-error @below {{the type is not supported for this atomic access}}
  %v = ptr.load %p atomic acquire alignment = 4 : !q -> i24
  return
}

// -----
!q = !ptr.ptr<1>
func.func @f(%p: !q) {
  // expected-error @below {{the type must be an LLVM type with a size}}
  %v = ptr.load %p : !q -> tensor<4xf32>
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %v: i32) {
  // expected-error @below {{cannot have the ordering `acquire`}}
  ptr.store %v, %p atomic acquire alignment = 4 : i32, !p
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %v: i32) {
  // expected-error @below {{needs an alignment, since it is atomic}}
  ptr.store %v, %p atomic release : i32, !p
  return
}

// -----
func.func @f(%p: !ptr.ptr<#gpu.address_space<constant>>, %v: i32) {
  // expected-error @below {{the space is read-only}}
  ptr.store %v, %p : i32, !ptr.ptr<#gpu.address_space<constant>>
  return
}

// -----
func.func @f(%p: !ptr.ptr<#nvvm.memory_space<constant>>, %v: i32) {
  // expected-error @below {{the space is read-only}}
  ptr.store %v, %p : i32, !ptr.ptr<#nvvm.memory_space<constant>>
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %k: vector<2xi1>, %v: vector<4xf32>) {
  // expected-error @below {{whose shape is not that of vector<2xi1>}}
  %r = "ptr.masked_load"(%p, %k, %v) : (!p, vector<2xi1>, vector<4xf32>) -> vector<4xf32>
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %k: vector<4xi8>, %v: vector<4xf32>) {
  // expected-error @below {{operand `mask` must be}}
  "ptr.masked_store"(%v, %p, %k) : (vector<4xf32>, !p, vector<4xi8>) -> ()
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: vector<2x!p>, %k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{whose shape is not that of vector<2x!ptr.ptr}}
  %r = ptr.gather %p, %k, %v : vector<2x!p> -> vector<4xf32>
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{must be a vector or tensor of `!ptr.ptr` with one dimension}}
  ptr.scatter %v, %p, %k : vector<4xf32>, !p
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %v: i32) {
  // expected-error @below {{cannot have the ordering `unordered`}}
  %r = ptr.atomic_rmw add %p, %v unordered : !p, i32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %v: i32) {
  // expected-error @below {{cannot work on i32}}
  %r = ptr.atomic_rmw fadd %p, %v monotonic : !p, i32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %v: f32) {
  // expected-error @below {{cannot work on f32}}
  %r = ptr.atomic_rmw add %p, %v monotonic : !p, f32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %v: i1) {
  // expected-error @below {{cannot work on i1}}
  %r = ptr.atomic_rmw xchg %p, %v monotonic : !p, i1
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %v: f32) {
  // expected-error @below {{cannot work on f32}}
  %r, %ok = ptr.cmpxchg %p, %v, %v acq_rel monotonic : !p, f32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %v: i32) {
  // expected-error @below {{cannot have the ordering `release` on failure}}
  %r, %ok = ptr.cmpxchg %p, %v, %v acq_rel release : !p, i32
  return
}

// -----
func.func @f() {
  // expected-error @below {{must have the ordering acquire, release, acq_rel or seq_cst}}
  ptr.fence monotonic
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%n: f32) {
  // expected-error @below {{operand `count` must be}}
  %r = ptr.alloca %n x f32 : f32 -> !p
  return
}

// -----
func.func @f(%p: !ptr.ptr<1>) {
  // expected-error @below {{the type must be an LLVM type with a size}}
  %v = ptr.load %p : !ptr.ptr<1> -> tuple<i32>
  return
}

// -----
func.func @f(%p: !ptr.ptr<1>) {
  // expected-error @below {{the type must be an LLVM type with a size}}
  %v = ptr.load %p : !ptr.ptr<1> -> !llvm.void
  return
}

// -----
func.func @f(%p: !ptr.ptr<1>) {
  // expected-error @below {{the type must be an LLVM type with a size}}
  %v = ptr.load %p : !ptr.ptr<1> -> !llvm.struct<"hidden", opaque>
  return
}
