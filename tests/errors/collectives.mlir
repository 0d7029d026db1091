// RUN: --target spirv64 --emit llvm-ir --split-input-file --verify-diagnostics

func.func @wrong_kind(%x: f32) {
  // expected-error @+1 {{cannot reduce f32 with `xor`}}
  %0 = gpu.subgroup_reduce xor %x : (f32) -> f32
  return
}

// -----

func.func @odd_cluster(%x: f32) {
  // expected-error @+1 {{has the cluster size 3, which is no power of two}}
  %0 = gpu.subgroup_reduce add %x cluster(size = 3) : (f32) -> f32
  return
}

// -----

func.func @wide_cluster(%x: f32) {
  // expected-error @+1 {{has clusters that span 256 lanes}}
  %0 = gpu.subgroup_reduce add %x uniform cluster(size = 16, stride = 16) : (f32) -> f32
  return
}

// -----

func.func @no_combiner(%x: f32) {
  // expected-error @+1 {{must have either a reduction's keyword or a region}}
  %0 = gpu.all_reduce %x {} : (f32) -> f32
  return
}

// -----

func.func @one_argument(%x: f32) {
  // expected-error @+1 {{must have a region that takes two f32}}
  %0 = gpu.all_reduce %x {
  ^bb0(%a: f32):
    gpu.yield %a : f32
  } : (f32) -> f32
  return
}

// -----

// A loop of the kernel's own bounds is uniform. One of a thread's is not.
func.func @divergent(%x: f32, %n: index) attributes {gpu.kernel} {
  %c1 = arith.constant 1 : index
  %group = gpu.block_id x
  %thread = gpu.thread_id x
  %end = scf.for %i = %group to %n step %c1 iter_args(%bound = %n) -> index {
    %0 = gpu.all_reduce add %x {} : (f32) -> f32
    scf.yield %thread : index
  }
  scf.for %i = %group to %end step %c1 {
    // expected-error @+1 {{needs all the threads of a workgroup to run it together}}
    %0 = gpu.all_reduce add %x {} : (f32) -> f32
  }
  return
}

// -----

func.func @unknown_callers(%x: f32) {
  // expected-error @+1 {{needs all the threads of a subgroup to run it together}}
  %0 = gpu.subgroup_reduce add %x : (f32) -> f32
  return
}

// -----

func.func @size_of_dynamic_memory() attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
  // expected-error @+1 {{which only the host knows}}
  %size = memref.dim %bytes, %c0 : memref<?xi8, #gpu.address_space<workgroup>>
  return
}
