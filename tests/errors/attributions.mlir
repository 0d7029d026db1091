// RUN: --target spirv64 --emit llvm-ir --split-input-file --verify-diagnostics

// A memref that names no space does not put off the check of an attribution.
gpu.module @kernels {
  // expected-error @below {{has a workgroup attribution that is no memref in workgroup memory}}
  gpu.func @k(%a: memref<?xf32>) workgroup(%tile: memref<64xf32, 1>) kernel { gpu.return }
}

// -----

// Every thread runs these alike, so they need no `uniform`.
gpu.module @kernels {
  gpu.func @k(%x: f32) kernel {
    %group = gpu.block_id x
    affine.for %i = 0 to 4 {
      scf.index_switch %group
      case 0 {
        %sum = gpu.all_reduce add %x {} : (f32) -> f32
        scf.yield
      }
      default { scf.yield }
    }
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @k(%x: f32) kernel {
    %thread = gpu.thread_id x
    affine.for %i = 0 to %thread {
      // expected-error @below {{some may not}}
      %sum = gpu.all_reduce add %x {} : (f32) -> f32
    }
    gpu.return
  }
}
