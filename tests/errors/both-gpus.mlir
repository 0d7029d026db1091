// What llc compiles in silence, or aborts on, for NVPTX and AMDGPU alike.
// RUN: --target nvptx64-nvidia-cuda --verify-diagnostics
// RUN: --target nvptx --verify-diagnostics
// RUN: --target amdgcn-amd-amdhsa --verify-diagnostics

!global = !ptr.ptr<1>
!shared = !ptr.ptr<3>
!constant = !ptr.ptr<4>

func.func @disjoint_casts(%p: !shared, %ps: vector<2x!shared>, %m: memref<f32, 3>, %l: !llvm.ptr<5>) {
  // expected-error @below {{the spaces are disjoint, so no address in one is valid in the other; copy the data}}
  %0 = ptr.space_cast %p : !shared -> !global
  // expected-error @below {{the spaces are disjoint}}
  %1 = ptr.space_cast %ps : vector<2x!shared> -> vector<2x!global>
  // expected-error @below {{the spaces are disjoint}}
  %2 = memref.memory_space_cast %m : memref<f32, 3> to memref<f32, 1>
  // expected-error @below {{the spaces are disjoint}}
  %3 = llvm.addrspacecast %l : !llvm.ptr<5> to !llvm.ptr<3>
  return
}

func.func @read_only(%p: !constant, %ps: vector<2x!constant>, %m: memref<i32, 4>, %l: !llvm.ptr<4>,
                     %v: i32, %vs: vector<2xi32>, %mask: vector<2xi1>) {
  // expected-error @below {{the space is read-only; keep data that changes in a writable space}}
  ptr.store %v, %p : i32, !constant
  // expected-error @below {{the space is read-only}}
  ptr.masked_store %vs, %p, %mask : vector<2xi32>, !constant
  // expected-error @below {{the space is read-only}}
  ptr.scatter %vs, %ps, %mask : vector<2xi32>, vector<2x!constant>
  // expected-error @below {{the space is read-only}}
  %0 = ptr.atomic_rmw add %p, %v monotonic : !constant, i32
  // expected-error @below {{the space is read-only}}
  %1:2 = ptr.cmpxchg %p, %v, %v monotonic monotonic : !constant, i32
  // expected-error @below {{the space is read-only}}
  memref.store %v, %m[] : memref<i32, 4>
  // expected-error @below {{the space is read-only}}
  llvm.store %v, %l : i32, !llvm.ptr<4>
  // expected-error @below {{the space is read-only}}
  %2 = llvm.atomicrmw add %l, %v monotonic : !llvm.ptr<4>, i32
  // expected-error @below {{the space is read-only}}
  %3 = llvm.cmpxchg %l, %v, %v monotonic monotonic : !llvm.ptr<4>, i32
  return
}

func.func @wrong_stack(%n: i32) {
  // expected-error @below {{allocates in address space 3}}
  %0 = ptr.alloca %n x f32 : i32 -> !shared
  // expected-error @below {{use a global for memory that threads share}}
  %1 = memref.alloca() : memref<f32, #gpu.address_space<workgroup>>
  // expected-error @below {{allocates in address space 1 (global)}}
  %2 = llvm.alloca %n x f32 : (i32) -> !llvm.ptr<1>
  return
}

// expected-error @below {{has an initializer, but memory in address space 3}}
memref.global @tile : memref<2xi32, #gpu.address_space<workgroup>> = dense<0>
// expected-error @below {{leave the global uninitialized}}
llvm.mlir.global internal @count(1 : i32) {addr_space = 3 : i32} : i32

// expected-error @below {{argument #0 points into address space 5}}
func.func @raw(%p: !ptr.ptr<#gpu.address_space<private>>) attributes {gpu.kernel} { return }
// expected-error @below {{argument #1 points into address space 5}}
func.func @fat(%n: i32, %m: memref<f32, 5>) attributes {nvvm.kernel} { return }
// expected-error @below {{no host can pass it to a kernel}}
llvm.func @plain(%p: !llvm.ptr<5>) attributes {rocdl.kernel} { llvm.return }

llvm.func @llvm.memset.p4.i64(!llvm.ptr<4>, i8, i64, i1)

llvm.func @intrinsics(%c: !llvm.ptr<4>, %g: !llvm.ptr<1>, %byte: i8, %n: i64, %vs: vector<2xi32>, %mask: vector<2xi1>) {
  %false = llvm.mlir.constant(false) : i1
  llvm.call_intrinsic "llvm.memcpy.p1.p4.i64"(%g, %c, %n, %false) : (!llvm.ptr<1>, !llvm.ptr<4>, i64, i1) -> ()
  // expected-error @below {{the space is read-only}}
  llvm.call_intrinsic "llvm.memcpy.p4.p1.i64"(%c, %g, %n, %false) : (!llvm.ptr<4>, !llvm.ptr<1>, i64, i1) -> ()
  // expected-error @below {{the space is read-only}}
  llvm.call @llvm.memset.p4.i64(%c, %byte, %n, %false) : (!llvm.ptr<4>, i8, i64, i1) -> ()
  // expected-error @below {{the space is read-only}}
  llvm.call_intrinsic "llvm.masked.store.v2i32.p4"(%vs, %c, %mask) : (vector<2xi32>, !llvm.ptr<4>, vector<2xi1>) -> ()
  llvm.return
}

func.func @memref_atomic(%m: memref<i32, 4>, %v: i32) {
  // expected-error @below {{the space is read-only}}
  %0 = memref.atomic_rmw addi %v, %m[] : (i32, memref<i32, 4>) -> i32
  return
}

// expected-error @below {{which is private to each thread}}
llvm.mlir.global @per_thread(1 : i32) {addr_space = 5 : i32} : i32
// expected-error @below {{which is private to each thread}}
memref.global @per_thread_memref : memref<i32, #gpu.address_space<private>> = uninitialized

func.func @misaligned(%p: !global, %l: !llvm.ptr<1>, %v: i32) {
  // expected-error @below {{an atomic access must be aligned to its size}}
  %0 = ptr.atomic_rmw add %p, %v monotonic alignment = 1 : !global, i32
  // expected-error @below {{an atomic access must be aligned to its size}}
  %1 = llvm.load %l atomic acquire {alignment = 4 : i64} : !llvm.ptr<1> -> i64
  %2 = ptr.load %p alignment = 1 : !global -> i32
  return
}
