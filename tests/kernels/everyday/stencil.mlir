// A 3x3 stencil over a flat array that is seen as rows of 64, with the edges repeated.
// Right: out[r, c] = the sum of weights[i, j] * in[clamp(r + i - 1), clamp(c + j - 1)].
#above = affine_map<(d0)[s0] -> (0, d0 + s0 - 1)>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" constant @weights : memref<3x3xf32> =
        dense<[[1.0, 2.0, 3.0], [4.0, -20.0, 5.0], [6.0, 7.0, 8.0]]>

    gpu.func @stencil(%flat: memref<?xf32>, %out: memref<?x64xf32>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c63 = arith.constant 63 : index
      %zero = arith.constant 0.0 : f32
      %rows = memref.dim %out, %c0 : memref<?x64xf32>
      %last = index.sub %rows, %c1
      %in = memref.expand_shape %flat [[0, 1]] output_shape [%rows, 64] : memref<?xf32> into memref<?x64xf32>
      %result = memref.collapse_shape %out [[0, 1]] : memref<?x64xf32> into memref<?xf32>
      %weights = memref.get_global @weights : memref<3x3xf32>
      %id = gpu.global_id x
      %row = affine.apply affine_map<()[s0] -> (s0 floordiv 64)>()[%id]
      %col = affine.apply affine_map<()[s0] -> (s0 mod 64)>()[%id]
      %total = affine.for %i = 0 to 3 iter_args(%outer = %zero) -> f32 {
        %up = affine.max #above(%i)[%row]
        %r = index.mins %up, %last
        %line = affine.for %j = 0 to 3 iter_args(%acc = %outer) -> f32 {
          %left = affine.max #above(%j)[%col]
          %c = index.mins %left, %c63
          %v = memref.load %in[%r, %c] : memref<?x64xf32>
          %w = affine.load %weights[%i, %j] : memref<3x3xf32>
          %n = math.fma %v, %w, %acc : f32
          affine.yield %n : f32
        }
        affine.yield %line : f32
      }
      memref.store %total, %result[%id] : memref<?xf32>
      gpu.return
    }
  }
}
