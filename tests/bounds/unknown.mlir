// RUN: --check-bounds=unknown=error --split-input-file --verify-diagnostics --target x86_64

!p = !ptr.ptr<#ptr.generic_space>
// expected-note @+1 {{argument #0 of @bare, which states no extent}}
func.func @bare(%p: !p) -> i32 {
  // expected-error @+1 {{this load in @bare has no known bounds}}
  %v = ptr.load %p : !p -> i32
  return %v : i32
}

// -----

!p = !ptr.ptr<#ptr.generic_space>
func.func @loaded(%holder: !p {llvm.dereferenceable = 8 : i64}, %v: i32) {
  // expected-note @+1 {{loaded from memory here}}
  %p = ptr.load %holder : !p -> !p
  // expected-error @+1 {{this store in @loaded has no known bounds}}
  ptr.store %v, %p : i32, !p
  return
}

// -----

!p = !ptr.ptr<#ptr.generic_space>
func.func private @helper(%p: !p, %v: i32) {
  // expected-error @+1 {{this store in @helper has no known bounds on some paths}}
  ptr.store %v, %p : i32, !p
  return
}
func.func @mixed(%known: !p {llvm.dereferenceable = 4 : i64}, %address: i64, %v: i32) {
  // expected-note @+1 {{made from an integer here}}
  %made = ptr.int_to_ptr %address : i64 -> !p
  call @helper(%known, %v) : (!p, i32) -> ()
  call @helper(%made, %v) : (!p, i32) -> ()
  return
}

// -----

func.func private @elsewhere(memref<4xi32>)
func.func @external(%m: memref<4xi32>) {
  // expected-error @+1 {{passes a pointer to @elsewhere, whose body is not known}}
  call @elsewhere(%m) : (memref<4xi32>) -> ()
  return
}

// -----

llvm.func @intrinsics(%p: !llvm.ptr {llvm.dereferenceable = 16 : i64}, %v: vector<4xi32>, %mask: vector<4xi1>) {
  // expected-error @+1 {{the bytes that it reaches are not known}}
  "llvm.intr.masked.compressstore"(%v, %p, %mask) : (vector<4xi32>, !llvm.ptr, vector<4xi1>) -> ()
  // expected-error @+1 {{has no known bounds}}
  llvm.inline_asm has_side_effects "", "r" %p : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// expected-note @+3 {{whose size is not known}}
llvm.mlir.global external @open() : !llvm.array<0 x i32>
llvm.func @unsized() -> i32 {
  %p = llvm.mlir.addressof @open : !llvm.ptr
  // expected-error @+1 {{this load in @unsized has no known bounds}}
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
