// RUN: --target spirv-unknown-vulkan1.2-compute --emit spirv --verify-diagnostics

// Each function reports its own error.
func.func @first(%n: index) attributes {gpu.kernel} {
  // expected-error @below {{must allocate a constant size}}
  %m = memref.alloca(%n) : memref<?xi32, #gpu.address_space<private>>
  return
}

func.func @second(%n: index) attributes {gpu.kernel} {
  // expected-error @below {{must allocate a constant size}}
  %m = memref.alloca(%n) : memref<?xi32, #gpu.address_space<private>>
  return
}
