// One step of Jacobi's method: each inner point is the mean of its four neighbours and its source.
func.func @run(%in: memref<?x?xf32>, %source: memref<?x?xf32>, %out: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %quarter = arith.constant 0.25 : f32
  %rows = memref.dim %out, %c0 : memref<?x?xf32>
  %columns = memref.dim %out, %c1 : memref<?x?xf32>
  %last_row = arith.subi %rows, %c1 : index
  %last_column = arith.subi %columns, %c1 : index
  scf.for %i = %c1 to %last_row step %c1 {
    %up = arith.subi %i, %c1 : index
    %down = arith.addi %i, %c1 : index
    scf.for %j = %c1 to %last_column step %c1 {
      %left = arith.subi %j, %c1 : index
      %right = arith.addi %j, %c1 : index
      %n = memref.load %in[%up, %j] : memref<?x?xf32>
      %s = memref.load %in[%down, %j] : memref<?x?xf32>
      %w = memref.load %in[%i, %left] : memref<?x?xf32>
      %e = memref.load %in[%i, %right] : memref<?x?xf32>
      %own = memref.load %source[%i, %j] : memref<?x?xf32>
      %ns = arith.addf %n, %s : f32
      %we = arith.addf %w, %e : f32
      %around = arith.addf %ns, %we : f32
      %all = arith.addf %around, %own : f32
      %mean = arith.mulf %all, %quarter : f32
      memref.store %mean, %out[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
