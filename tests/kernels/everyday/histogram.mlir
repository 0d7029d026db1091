// Counts in 64 bins in workgroup memory, which each block then adds to the global ones.
// Right: bins[b] grows by the number of i with clamp(floor(in[i] * 64), 0, 63) = b, and
// largest[0] becomes the maximum of itself and every in[i].
!local = memref<64xi32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @histogram(%in: memref<?xf32>, %bins: memref<64xi32>, %largest: memref<1xf32>)
        workgroup(%local: !local) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %first = arith.constant 0.0 : f32
      %last = arith.constant 63.0 : f32
      %scale = arith.constant 64.0 : f32
      %ninf = arith.constant 0xFF800000 : f32
      %tid = gpu.thread_id x
      %start = gpu.global_id x
      %bdim = gpu.block_dim x
      %gdim = gpu.grid_dim x
      %stride = index.mul %bdim, %gdim
      %n = memref.dim %in, %c0 : memref<?xf32>
      memref.store %zero, %local[%tid] : !local
      gpu.barrier
      %max = scf.for %i = %start to %n step %stride iter_args(%acc = %ninf) -> f32 {
        %v = memref.load %in[%i] : memref<?xf32>
        %scaled = arith.mulf %v, %scale : f32
        %whole = math.floor %scaled : f32
        %above = arith.maxnumf %whole, %first : f32
        %within = arith.minnumf %above, %last : f32
        %bin32 = arith.fptosi %within : f32 to i32
        %bin = index.casts %bin32 : i32 to index
        %old = memref.atomic_rmw addi %one, %local[%bin] : (i32, !local) -> i32
        %next = arith.maxnumf %acc, %v : f32
        scf.yield %next : f32
      }
      gpu.barrier
      %count = memref.load %local[%tid] : !local
      %before = memref.atomic_rmw addi %count, %bins[%tid] : (i32, memref<64xi32>) -> i32
      %seen = memref.generic_atomic_rmw %largest[%c0] : memref<1xf32> {
      ^bb0(%current: f32):
        %greater = arith.cmpf ogt, %max, %current : f32
        %new = arith.select %greater, %max, %current : f32
        memref.atomic_yield %new : f32
      }
      gpu.return
    }
  }
}
