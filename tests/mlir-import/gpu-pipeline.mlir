// A kernel for MLIR's own lowerings, to `nvvm` and to `rocdl`.
gpu.module @kernels {
  gpu.func @sum(%in: memref<?xf32, #gpu.address_space<global>>, %out: memref<?xf32, #gpu.address_space<global>>)
      workgroup(%tile: memref<64xf32, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %size = gpu.block_dim x
    %lane = gpu.lane_id
    %first = arith.muli %block, %size : index
    %at = arith.addi %first, %thread : index
    %x = memref.load %in[%at] : memref<?xf32, #gpu.address_space<global>>
    memref.store %x, %tile[%thread] : memref<64xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %y = memref.load %tile[%lane] : memref<64xf32, #gpu.address_space<workgroup>>
    %one = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %z, %valid = gpu.shuffle xor %y, %one, %width : f32
    %most = arith.maximumf %y, %z : f32
    %old = memref.atomic_rmw addf %most, %out[%block] : (f32, memref<?xf32, #gpu.address_space<global>>) -> f32
    gpu.return
  }
}
