// What is valid, but has no meaning on a GPU that has no heap.
// RUN: --target spirv32 --emit llvm-ir --verify-diagnostics --split-input-file

func.func @f() {
  // expected-error @below {{needs a heap, which spirv32 lacks}}
  %r = memref.alloc() : memref<4xf32>
  return
}

// -----
func.func @f(%m: memref<4xf32, 1>) {
  // expected-error @below {{needs a heap}}
  memref.dealloc %m : memref<4xf32, 1>
  return
}

// -----
// expected-error @below {{returns an unranked memref}}
func.func @f(%m: memref<*xf32, 1>) -> memref<*xf32, 1> { return %m : memref<*xf32, 1> }

// -----
// expected-error @below {{argument #0}}
func.func @f(%m: memref<*xf32, 1>) attributes {gpu.kernel} { return }

// -----
func.func @f(%m: memref<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32, 1>) {
  // expected-error @below {{than the limit of 16}}
  %r = memref.cast %m : memref<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32, 1> to memref<*xf32, 1>
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{fixed and not negative}}
  %r = memref.alloca()[%i] : memref<4xf32, strided<[?]>>
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{divides by 0}}
  %r = affine.apply affine_map<(i) -> (i mod (2 - 2))>(%i)
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{does not fit the 32 bits}}
  scf.index_switch %i case 4294967295 {} case -1 {} default {}
  return
}

// -----
// expected-error @below {{would cast (i32) to (i64), which are not the same}}
func.func @f(%i: index) -> i64 { %r = builtin.unrealized_conversion_cast %i : index to i64 return %r : i64 }
