module {
  memref.global @external : memref<4xi8>
  memref.global "public" @scalar : memref<i64> = dense<-1>
  memref.global "private" constant @table : memref<2x2xf32> = dense<[[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]]> {alignment = 64 : i64}
  memref.global "private" @scratch : memref<16xf16, 3> = uninitialized {note}
  func.func @storage(%arg0: index, %arg1: f32) {
    %0 = memref.get_global @table : memref<2x2xf32>
    %1 = memref.get_global @scratch : memref<16xf16, 3> {note}
    %2 = memref.alloca() : memref<f32>
    %3 = memref.alloca(%arg0, %arg0) {alignment = 32 : i64} : memref<?x3x?xf32>
    %4 = memref.alloca() : memref<0xvector<4xi32>, #gpu.address_space<private>>
    %5 = memref.alloca() : memref<2xmemref<?xindex>>
    %6 = memref.alloca()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
    %7 = memref.load %2[] : memref<f32>
    %8 = memref.load %3[%arg0, %arg0, %arg0] {alignment = 4 : i64, nontemporal = true} : memref<?x3x?xf32>
    memref.store %arg1, %2[] : memref<f32>
    memref.store %arg1, %3[%arg0, %arg0, %arg0] {alignment = 8 : i64, nontemporal = true} : memref<?x3x?xf32>
    %9 = memref.dim %3, %arg0 : memref<?x3x?xf32>
    %10 = memref.dim {note} %0, %arg0 : memref<2x2xf32>
    func.return
  }
  func.func @casts(%arg0: memref<4x6xf32>, %arg1: index) {
    %0 = memref.cast %arg0 : memref<4x6xf32> to memref<?x?xf32, strided<[?, ?], offset: ?>>
    %1 = memref.cast %0 {note} : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<4x?xf32, strided<[6, 1]>>
    %2 = memref.memory_space_cast %arg0 : memref<4x6xf32> to memref<4x6xf32, #ptr.generic_space>
    %3 = memref.memory_space_cast %arg0 : memref<4x6xf32> to memref<4x6xf32, 1>
    %4 = memref.memory_space_cast %arg0 : memref<4x6xf32> to memref<4x6xf32, #gpu.address_space<workgroup>>
    %5 = memref.reinterpret_cast %arg0 to offset: [23], sizes: [24], strides: [-1] : memref<4x6xf32> to memref<24xf32, strided<[-1], offset: 23>>
    %6 = memref.reinterpret_cast %arg0 to offset: [%arg1], sizes: [2, %arg1], strides: [%arg1, 1] {note} : memref<4x6xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
    %7 = memref.reinterpret_cast %arg0 to offset: [0], sizes: [], strides: [] : memref<4x6xf32> to memref<f32>
    func.return
  }
  func.func @subviews(%arg0: memref<4x6xf32>, %arg1: index) {
    %0 = memref.subview %arg0[1, 2] [2, 2] [2, 3] : memref<4x6xf32> to memref<2x2xf32, strided<[12, 3], offset: 8>>
    %1 = memref.subview %arg0[%arg1, %arg1] [%arg1, %arg1] [%arg1, %arg1] {note} : memref<4x6xf32> to memref<?x?xf32, strided<[?, ?], offset: ?>>
    %2 = memref.subview %arg0[%arg1, 0] [1, 6] [1, 1] : memref<4x6xf32> to memref<6xf32, strided<[1], offset: ?>>
    %3 = memref.subview %arg0[0, 5] [4, 1] [1, 1] : memref<4x6xf32> to memref<4xf32, strided<[6], offset: 5>>
    %4 = memref.subview %arg0[3, 1] [1, 1] [1, 1] : memref<4x6xf32> to memref<f32, strided<[], offset: 19>>
    func.return
  }
  func.func @atomic(%arg0: memref<4x?xf32>, %arg1: index, %arg2: f32) -> f32 {
    %0 = memref.atomic_rmw maxnumf %arg2, %arg0[%arg1, %arg1] : (f32, memref<4x?xf32>) -> f32
    func.return %0 : f32
  }
}
