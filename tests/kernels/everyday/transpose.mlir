// Transposes through a padded 16x16 tile in workgroup memory. The edge tiles need not be full.
// Right: out[c, r] = in[r, c].
#at = affine_map<(d0)[s0] -> (d0 + s0 * 16)>
#extent = affine_map<()[s0, s1] -> (16, s0 - s1 * 16)>
#inside = affine_set<(d0, d1)[s0, s1] : (s0 - d0 - 1 >= 0, s1 - d1 - 1 >= 0)>
!tile = memref<16x17xf32, #gpu.address_space<workgroup>>
!turned = memref<17x16xf32, strided<[1, 17]>, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @transpose(%in: memref<?x?xf32>, %out: memref<?x?xf32>) workgroup(%tile: !tile)
        kernel attributes {known_block_size = array<i32: 16, 16, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %tx = gpu.thread_id x
      %ty = gpu.thread_id y
      %bx = gpu.block_id x
      %by = gpu.block_id y
      %rows = memref.dim %in, %c0 : memref<?x?xf32>
      %cols = memref.dim %in, %c1 : memref<?x?xf32>
      %height = affine.min #extent()[%rows, %by]
      %width = affine.min #extent()[%cols, %bx]
      affine.if #inside(%ty, %tx)[%height, %width] {
        %v = affine.load %in[symbol(%by) * 16 + %ty, symbol(%bx) * 16 + %tx] : memref<?x?xf32>
        affine.store %v, %tile[%ty, %tx] : !tile
      }
      gpu.barrier
      %turned = memref.transpose %tile (i, j) -> (j, i) : !tile to !turned
      affine.if #inside(%ty, %tx)[%width, %height] {
        %v = memref.load %turned[%ty, %tx] : !turned
        %row = affine.apply #at(%ty)[%bx]
        %col = affine.apply #at(%tx)[%by]
        memref.store %v, %out[%row, %col] : memref<?x?xf32>
      }
      gpu.return
    }
  }
}
