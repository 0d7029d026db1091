// For: nvptx64, then llc.
// Right: `.extern .shared .b8 dynamic[]`.
#wg = #gpu.address_space<workgroup>
memref.global "private" @dynamic : memref<0xi32, #wg> = uninitialized
memref.global "private" @fixed : memref<4xi32, #wg> = uninitialized
func.func @k(%out: !ptr.ptr<#gpu.address_space<global>>, %i: index) attributes {gpu.kernel} {
  %d = memref.get_global @dynamic : memref<0xi32, #wg>
  %v = memref.reinterpret_cast %d to offset: [0], sizes: [64], strides: [1] : memref<0xi32, #wg> to memref<64xi32, #wg>
  %f = memref.get_global @fixed : memref<4xi32, #wg>
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  memref.store %one, %f[%i] : memref<4xi32, #wg>
  memref.store %two, %v[%i] : memref<64xi32, #wg>
  gpu.barrier
  %a = memref.load %f[%i] : memref<4xi32, #wg>
  %b = memref.load %v[%i] : memref<64xi32, #wg>
  %s = arith.addi %a, %b : i32
  ptr.store %s, %out : i32, !ptr.ptr<#gpu.address_space<global>>
  return
}
