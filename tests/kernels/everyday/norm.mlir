// Layer norm: one block of 64 threads for each row, which sums in a tree in workgroup memory.
// Right: out[r, c] = (in[r, c] - mean_r) / sqrt(variance_r + 1e-5) * gamma[c] + beta[c].
!partial = memref<64xf32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @block_sum(%partial: !partial, %own: f32) -> f32 {
      %c0 = index.constant 0
      %c1 = index.constant 1
      %c6 = index.constant 6
      %c32 = index.constant 32
      %tid = gpu.thread_id x
      memref.store %own, %partial[%tid] : !partial
      gpu.barrier
      scf.for %round = %c0 to %c6 step %c1 {
        %half = index.shru %c32, %round
        %active = index.cmp ult(%tid, %half)
        scf.if %active {
          %other = index.add %tid, %half
          %a = memref.load %partial[%tid] : !partial
          %b = memref.load %partial[%other] : !partial
          %sum = arith.addf %a, %b : f32
          memref.store %sum, %partial[%tid] : !partial
        }
        gpu.barrier
      }
      %total = memref.load %partial[%c0] : !partial
      gpu.barrier
      return %total : f32
    }

    gpu.func @norm(%in: memref<?x?xf32>, %gamma: memref<?xf32>, %beta: memref<?xf32>, %out: memref<?x?xf32>)
        workgroup(%partial: !partial) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %c1 = arith.constant 1 : index
      %c64 = arith.constant 64 : index
      %zero = arith.constant 0.0 : f32
      %epsilon = arith.constant 1.0e-5 : f32
      %row = gpu.block_id x
      %tid = gpu.thread_id x
      %cols = memref.dim %in, %c1 : memref<?x?xf32>
      %cols32 = index.castu %cols : index to i32
      %count = arith.uitofp %cols32 : i32 to f32
      %own = scf.for %c = %tid to %cols step %c64 iter_args(%acc = %zero) -> f32 {
        %v = memref.load %in[%row, %c] : memref<?x?xf32>
        %n = arith.addf %acc, %v : f32
        scf.yield %n : f32
      }
      %sum = func.call @block_sum(%partial, %own) : (!partial, f32) -> f32
      %mean = arith.divf %sum, %count : f32
      %own2 = scf.for %c = %tid to %cols step %c64 iter_args(%acc = %zero) -> f32 {
        %v = memref.load %in[%row, %c] : memref<?x?xf32>
        %d = arith.subf %v, %mean : f32
        %n = math.fma %d, %d, %acc : f32
        scf.yield %n : f32
      }
      %squares = func.call @block_sum(%partial, %own2) : (!partial, f32) -> f32
      %variance = arith.divf %squares, %count : f32
      %padded = arith.addf %variance, %epsilon : f32
      %scale = math.rsqrt %padded : f32
      scf.for %c = %tid to %cols step %c64 {
        %v = memref.load %in[%row, %c] : memref<?x?xf32>
        %g = memref.load %gamma[%c] : memref<?xf32>
        %b = memref.load %beta[%c] : memref<?xf32>
        %d = arith.subf %v, %mean : f32
        %unit = arith.mulf %d, %scale : f32
        %r = math.fma %unit, %g, %b : f32
        memref.store %r, %out[%row, %c] : memref<?x?xf32>
      }
      gpu.return
    }
  }
}
