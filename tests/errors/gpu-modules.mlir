// RUN: --split-input-file --verify-diagnostics --target nvptx64-nvidia-cuda --emit llvm-ir

// expected-error @below {{must be in a `gpu.module`}}
gpu.func @k() kernel { gpu.return }

// -----

gpu.module @m {
  // expected-error @below {{is a kernel, and so cannot return a value}}
  gpu.func @returns(%x: i32) -> i32 kernel { gpu.return %x : i32 }
  // expected-error @below {{has a workgroup attribution that is no memref in workgroup memory}}
  gpu.func @named() workgroup(%w: memref<4xi32, #gpu.address_space<private>>) { gpu.return }
  // expected-error @below {{has a workgroup attribution that is no memref in workgroup memory}}
  gpu.func @numbered() workgroup(%w: memref<4xi32, 1>) { gpu.return }
  // expected-error @below {{has a private attribution that is no memref in private memory}}
  gpu.func @scalar() private(%p: i32) { gpu.return }
  func.func @other() {
    // expected-error @below {{must be in a `gpu.func`}}
    gpu.return
  }
  func.func @calls_the_host() {
    // expected-error @below {{refers to @host, which is not defined}}
    func.call @host() : () -> ()
    return
  }
}
func.func @host() { return }

// -----

gpu.module @m {
  // expected-error @below {{has an attribution of no fixed size}}
  gpu.func @k() workgroup(%w: memref<?xi32, 3>) kernel { gpu.return }
}

// -----

func.func @host(%n: index) {
  // expected-error @below {{must be in a module that has the attribute `gpu.container_module`}}
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) kernel { gpu.return }
    gpu.func @helper() { gpu.return }
  }
  func.func @host(%n: index) {
    // expected-error @below {{refers to @other::@k, which is not defined}}
    gpu.launch_func @other::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    // expected-error @below {{refers to @m::@other, which is not defined}}
    gpu.launch_func @m::@other blocks in (%n, %n, %n) threads in (%n, %n, %n)
    // expected-error @below {{launches @m::@helper, which is no kernel}}
    gpu.launch_func @m::@helper blocks in (%n, %n, %n) threads in (%n, %n, %n)
    // expected-error @below {{passes (index), but @m::@k takes (f32)}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

gpu.module @m {}
// expected-error @below {{is a kernel among host code}}
func.func @k() attributes {gpu.kernel} { return }

// -----

gpu.module @a { func.func private @f(i32) }
// expected-error @below {{differs from its declaration in another `gpu.module`}}
gpu.module @b { func.func private @f(i64) }

// -----

gpu.module @a attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {}
// expected-error @below {{has an `index` of 64 bits, unlike an earlier one}}
gpu.module @b {}

// -----

// expected-error @below {{has `llvm.bareptr`, but memref<?xf32> is more than a pointer}}
func.func private @dynamic(memref<?xf32>) attributes {llvm.bareptr}
func.func private @f(memref<4xf32>) attributes {llvm.bareptr}
func.func @g() {
  // expected-error @below {{takes the address of a function that has `llvm.bareptr`}}
  %f = func.constant @f : (memref<4xf32>) -> ()
  return
}

// -----

// expected-error @below {{the target has no such space}}
func.func @k(%m: memref<4xf32, #amdgpu.address_space<fat_raw_buffer>>) attributes {gpu.kernel} { return }
