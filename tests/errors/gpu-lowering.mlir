// What is valid, but has no meaning in LLVM IR for the module's own target.
// RUN: --emit llvm-ir --verify-diagnostics --split-input-file

module attributes {llvm.target_triple = "amdgcn-amd-amdpal"} {
  func.func @f() {
    // expected-error @below {{needs the sizes of the launch}}
    %r = gpu.block_dim x
    return
  }
}

// -----
module attributes {llvm.target_triple = "spirv64"} {
  func.func @f(%p: !ptr.ptr<1>, %v: vector<4xf32>) {
    // expected-error @below {{an atomic access has at most 64 bits}}
    %r = ptr.atomic_rmw fadd %p, %v monotonic : !ptr.ptr<1>, vector<4xf32>
    return
  }
}

// -----
// expected-error @below {{mixes OpenCL's architecture with Vulkan}}
module attributes {llvm.target_triple = "spirv64-unknown-vulkan1.3", llvm.data_layout = "e"} {}
