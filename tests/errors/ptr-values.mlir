// Types, constants, arithmetic, casts and metadata that are wrong on any target.
// RUN: --verify-diagnostics --split-input-file

// expected-error @below {{"global" is no memory space}}
func.func private @f(!ptr.ptr<"global">)

// -----
!p = !ptr.ptr<#ptr.generic_space>
// expected-error @below {{has no metadata}}
func.func private @f(!ptr.ptr_metadata<!p>)

// -----
// expected-error @below {{one of global, workgroup, private, constant}}
func.func private @f(!ptr.ptr<#gpu.address_space<shared>>)

// -----
// expected-error @below {{`size` must be divisible by 8}}
func.func private @f() attributes {a = #ptr.spec<size = 33, abi = 32, preferred = 32>}

// -----
// expected-error @below {{the preferred alignment cannot be less than the ABI's}}
func.func private @f() attributes {a = #ptr.spec<size = 32, abi = 64, preferred = 32>}

// -----
// expected-error @below {{needs size, abi and preferred}}
func.func private @f() attributes {a = #ptr.spec<size = 32>}

// -----
func.func @f() {
  // expected-error @below {{must be a `!ptr.ptr`}}
  %r = ptr.constant #ptr.null : i64
  return
}

// -----
func.func @f() {
  // expected-error @below {{must have a `!ptr.ptr` for its value}}
  %r = ptr.constant 1 : i64
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f() {
  // expected-error @below {{an address has at most 64 bits}}
  %r = ptr.constant #ptr.address<0x10000000000000000> : !p
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %o: f32) {
  // expected-error @below {{operand `offset` must be}}
  %r = ptr.ptr_add %p, %o : !p, f32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: vector<2x!p>, %o: vector<4xi64>) {
  // expected-error @below {{whose shape is not that of vector<4xi64>}}
  %r = ptr.ptr_add %p, %o : vector<2x!p>, vector<4xi64>
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
!q = !ptr.ptr<1>
func.func @f(%p: !p, %q: !q) {
  // expected-error @below {{operand `rhs` must be of type}}
  %r = "ptr.ptr_diff"(%p, %q) : (!p, !q) -> i64
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: vector<2x!p>) {
  // expected-error @below {{must keep the shape}}
  %r = ptr.ptr_diff %p, %p : vector<2x!p> -> i64
  return
}

// -----
func.func @f() {
  // expected-error @below {{result must be}}
  %r = ptr.type_offset f32 : f32
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{expected}}
  %r = ptr.cmp slt %p, %p : !p
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{result must be}}
  %r = ptr.ptr_to_int %p : !p -> f64
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%i: vector<2xi64>) {
  // expected-error @below {{must keep the shape}}
  %r = ptr.int_to_ptr %i : vector<2xi64> -> !p
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
!q = !ptr.ptr<1>
func.func @f(%p: !p) {
  // expected-error @below {{must keep the shape}}
  %r = ptr.space_cast %p : !p -> vector<2x!q>
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{pointer-like, and no `!ptr.ptr`}}
  %r = ptr.to_ptr %p : !p -> !p
  return
}

// -----
!q = !ptr.ptr<1>
!m = memref<?x?xf32, #ptr.generic_space>
func.func @f(%m: !m) {
  // expected-error @below {{must keep the same memory space}}
  %r = ptr.to_ptr %m : !m -> !q
  return
}

// -----
!q = !ptr.ptr<1>
func.func @f(%p: !q) {
  // expected-error @below {{must keep the same memory space}}
  %r = ptr.from_ptr %p : !q -> memref<f32, 3>
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
!m = memref<?x?xf32, #ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{has dynamic parts: size[0], size[1]}}
  %r = ptr.from_ptr %p : !p -> !m
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
!m = memref<?x?xf32, #ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{has dynamic parts: size[0], size[1]}}
  %r = ptr.from_ptr %p trivial_metadata : !p -> !m
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
!m = memref<?x?xf32, #ptr.generic_space>
func.func @f(%p: !p, %d: !ptr.ptr_metadata<memref<f32>>) {
  // expected-error @below {{needs metadata of type}}
  %r = "ptr.from_ptr"(%p, %d) : (!p, !ptr.ptr_metadata<memref<f32>>) -> !m
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p) {
  // expected-error @below {{has no metadata}}
  %r = ptr.get_metadata %p : !p
  return
}

// -----
!p = !ptr.ptr<#ptr.generic_space>
!m = memref<?x?xf32, #ptr.generic_space>
func.func @f(%p: !p, %n: index) {
  // expected-error @below {{give its fields in this order: allocated, size[0], size[1]}}
  %r = ptr.make_metadata %p, %n : !ptr.ptr_metadata<!m>
  return
}

// -----
!m = memref<?x?xf32, #ptr.generic_space>
func.func @f(%d: !ptr.ptr_metadata<!m>) {
  // expected-error @below {{its fields are allocated, offset, size[0], size[1], stride[0], stride[1]}}
  %r = ptr.metadata_field %d "size[2]" : !ptr.ptr_metadata<!m>
  return
}
