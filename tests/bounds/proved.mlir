// RUN: --check-bounds=report --split-input-file --verify-diagnostics --target nvptx64-nvidia-cuda

// expected-remark @+1 {{accesses in @loop: 2; proved: 2;}}
func.func @loop(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c1 to %n step %c1 {
    %before = arith.subi %i, %c1 : index
    %v = memref.load %m[%before] : memref<?xf32>
    memref.store %v, %m[%i] : memref<?xf32>
  }
  return
}

// -----

!p = !ptr.ptr<#gpu.address_space<global>>
!m = memref<?xf32, #gpu.address_space<global>>
// expected-remark @+1 {{accesses in @guard_over_bytes: 1; proved: 1;}}
func.func @guard_over_bytes(%m: !m, %v: f32) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : !m
  %i = gpu.global_id x
  %in_range = arith.cmpi ult, %i, %n : index
  scf.if %in_range {
    %size = ptr.type_offset f32 : index
    %bytes = arith.muli %i, %size : index
    %p = ptr.to_ptr %m : !m -> !p
    %q = ptr.ptr_add %p, %bytes : !p, index
    ptr.store %v, %q : f32, !p
  }
  return
}

// -----

// A signed guard lets a negative index through.
// expected-remark @+1 {{proved: 0; checked before a loop: 0; checked in place: 1}}
func.func @half_a_guard(%m: memref<?xf32>, %i: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  %in_range = arith.cmpi slt, %i, %n : index
  scf.if %in_range {
    memref.store %v, %m[%i] : memref<?xf32>
  }
  return
}

// -----

// expected-remark @+1 {{accesses in @ids: 3; proved: 2; checked before a loop: 0; checked in place: 1}}
func.func @ids(%fits: memref<64xf32>, %short: memref<63xf32>, %x: index, %v: f32)
    attributes {gpu.kernel, gpu.known_block_size = array<i32: 64, 1, 1>} {
  %c63 = arith.constant 63 : index
  %thread = gpu.thread_id x
  %masked = arith.andi %x, %c63 : index
  memref.store %v, %fits[%thread] : memref<64xf32>
  memref.store %v, %fits[%masked] : memref<64xf32>
  memref.store %v, %short[%thread] : memref<63xf32>
  return
}

// -----

// A check covers the same index, and lower ones that are not negative. One in a branch covers nothing after it.
// expected-remark @+1 {{accesses in @earlier: 6; proved: 2; checked before a loop: 0; checked in place: 4}}
func.func @earlier(%m: memref<?xf32>, %j: index, %c: i1) {
  %i = gpu.global_id x
  %c2 = arith.constant 2 : index
  %v = memref.load %m[%i] : memref<?xf32>
  memref.store %v, %m[%i] : memref<?xf32>
  scf.if %c {
    memref.store %v, %m[%j] : memref<?xf32>
  }
  memref.store %v, %m[%j] : memref<?xf32>
  %c1 = arith.constant 1 : index
  %far = arith.addi %i, %c2 : index
  %between = arith.addi %i, %c1 : index
  memref.store %v, %m[%far] : memref<?xf32>
  memref.store %v, %m[%between] : memref<?xf32>
  return
}

// -----

// A loop with a barrier is not copied.
// expected-remark @+1 {{proved: 0; checked before a loop: 1; checked in place: 1}}
func.func @barrier(%a: memref<?xf32>, %b: memref<?xf32>, %n: index, %v: f32) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    memref.store %v, %a[%i] : memref<?xf32>
    gpu.barrier
  }
  scf.for %i = %c0 to %n step %c1 {
    memref.store %v, %b[%i] : memref<?xf32>
  }
  return
}
