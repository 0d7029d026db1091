// Ranked, strided memrefs: globals, allocas, accesses and views.
!any = memref<?x?xf32, strided<[?, ?], offset: ?>>

memref.global @external : memref<4xi8>
memref.global "public" @scalar : memref<i64> = dense<-1>
memref.global "private" constant @table : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 4.0]]> {alignment = 64 : i64}
memref.global "private" @scratch : memref<16xf16, 3> = uninitialized {note}

func.func @storage(%n: index, %x: f32) {
  %0 = memref.get_global @table : memref<2x2xf32>
  %1 = memref.get_global @scratch : memref<16xf16, 3> {note}
  %2 = memref.alloca() : memref<f32>
  %3 = memref.alloca(%n, %n) {alignment = 32 : i64} : memref<?x3x?xf32>
  %4 = memref.alloca() : memref<0xvector<4xi32>, #gpu.address_space<private>>
  %5 = memref.alloca() : memref<2xmemref<?xindex>>
  %6 = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %7 = memref.load %2[] : memref<f32>
  %8 = memref.load %3[%n, %n, %n] {alignment = 4 : i64, nontemporal = true} : memref<?x3x?xf32>
  memref.store %x, %2[] : memref<f32>
  memref.store %x, %3[%n, %n, %n] {alignment = 8 : i64, nontemporal = true} : memref<?x3x?xf32>
  %9 = memref.dim %3, %n : memref<?x3x?xf32>
  %10 = memref.dim {note} %0, %n : memref<2x2xf32>
  return
}

func.func @casts(%m: memref<4x6xf32>, %n: index) {
  %0 = memref.cast %m : memref<4x6xf32> to !any
  %1 = memref.cast %0 {note} : !any to memref<4x?xf32, strided<[6, 1]>>
  %2 = memref.memory_space_cast %m : memref<4x6xf32> to memref<4x6xf32, #ptr.generic_space>
  %3 = memref.memory_space_cast %m : memref<4x6xf32> to memref<4x6xf32, 1>
  %4 = memref.memory_space_cast %m : memref<4x6xf32> to memref<4x6xf32, #gpu.address_space<workgroup>>
  %5 = memref.reinterpret_cast %m to offset: [23], sizes: [24], strides: [-1]
      : memref<4x6xf32> to memref<24xf32, strided<[-1], offset: 23>>
  %6 = memref.reinterpret_cast %m to offset: [%n], sizes: [2, %n], strides: [%n, 1] {note}
      : memref<4x6xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
  %7 = memref.reinterpret_cast %m to offset: [0], sizes: [], strides: [] : memref<4x6xf32> to memref<f32>
  return
}

func.func @subviews(%m: memref<4x6xf32>, %n: index) {
  %0 = memref.subview %m[1, 2] [2, 2] [2, 3] : memref<4x6xf32> to memref<2x2xf32, strided<[12, 3], offset: 8>>
  %1 = memref.subview %m[%n, %n] [%n, %n] [%n, %n] {note} : memref<4x6xf32> to !any
  %2 = memref.subview %m[%n, 0] [1, 6] [1, 1] : memref<4x6xf32> to memref<6xf32, strided<[1], offset: ?>>
  %3 = memref.subview %m[0, 5] [4, 1] [1, 1] : memref<4x6xf32> to memref<4xf32, strided<[6], offset: 5>>
  %4 = memref.subview %m[3, 1] [1, 1] [1, 1] : memref<4x6xf32> to memref<f32, strided<[], offset: 19>>
  return
}

func.func @atomic(%m: memref<4x?xf32>, %i: index, %v: f32) -> f32 {
  %old = memref.atomic_rmw maxnumf %v, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  return %old : f32
}
