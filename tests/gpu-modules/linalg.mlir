// The input of MLIR's own pipeline. Each function becomes a kernel.
func.func @add(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.add ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
func.func @exp(%a: memref<32x32xf32>, %c: memref<32x32xf32>) {
  linalg.exp ins(%a : memref<32x32xf32>) outs(%c : memref<32x32xf32>)
  return
}
func.func @conv(%a: memref<34x34xf32>, %w: memref<3x3xf32>, %c: memref<32x32xf32>) {
  linalg.conv_2d ins(%a, %w : memref<34x34xf32>, memref<3x3xf32>) outs(%c : memref<32x32xf32>)
  return
}
