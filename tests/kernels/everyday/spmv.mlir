// A sparse matrix in CSR form times a vector: a thread for each row, four entries at a time.
// Right: y[r] = the sum of values[k] * x[columns[k]] for k from starts[r] up to starts[r + 1].
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @spmv(%starts: memref<?xi32>, %columns: memref<4096xi32>, %values: memref<4096xf32>,
                   %x: memref<256xf32>, %y: memref<?xf32>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %lanes = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
      %none = arith.constant dense<0> : vector<4xi32>
      %zeros = arith.constant dense<0.0> : vector<4xf32>
      %row = gpu.global_id x
      %rows = memref.dim %y, %c0 : memref<?xf32>
      %inside = arith.cmpi ult, %row, %rows : index
      scf.if %inside {
        %bounds = vector.load %starts[%row] : memref<?xi32>, vector<2xi32>
        %begin32 = vector.extract %bounds[0] : i32 from vector<2xi32>
        %end32 = vector.extract %bounds[1] : i32 from vector<2xi32>
        %begin = arith.index_cast %begin32 : i32 to index
        %end = arith.index_cast %end32 : i32 to index
        %sums = scf.for %k = %begin to %end step %c4 iter_args(%acc = %zeros) -> vector<4xf32> {
          %left = arith.subi %end, %k : index
          %left32 = arith.index_cast %left : index to i32
          %limit = vector.broadcast %left32 : i32 to vector<4xi32>
          %mask = arith.cmpi slt, %lanes, %limit : vector<4xi32>
          %at = vector.maskedload %columns[%k], %mask, %none
              : memref<4096xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
          %a = vector.maskedload %values[%k], %mask, %zeros
              : memref<4096xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
          %b = vector.gather %x[%c0] [%at], %mask, %zeros
              : memref<256xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
          %n = vector.fma %a, %b, %acc : vector<4xf32>
          scf.yield %n : vector<4xf32>
        }
        %sum = vector.reduction <add>, %sums : vector<4xf32> into f32
        memref.store %sum, %y[%row] : memref<?xf32>
      }
      gpu.return
    }
  }
}
