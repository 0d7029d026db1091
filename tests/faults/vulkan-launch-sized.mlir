// For: Vulkan, groups of 64, with 256 bytes of workgroup memory given at launch.
// Right: thread t gives 1063 - t. The two globals of size 0 are one memory, apart from @fixed.
#wg = #gpu.address_space<workgroup>
!g = !ptr.ptr<#gpu.address_space<global>>
!p = !ptr.ptr<#wg>
memref.global "private" @bytes : memref<0xi8, #wg> = uninitialized
memref.global "private" @fixed : memref<64xi32, #wg> = uninitialized
memref.global "private" @words : memref<0xi32, #wg>
func.func @k(%out: !g) attributes {gpu.kernel, gpu.known_block_size = array<i32: 64, 1, 1>} {
  %t = gpu.thread_id x
  %own = arith.index_cast %t : index to i32
  %bytes = memref.get_global @bytes : memref<0xi8, #wg>
  %start = ptr.to_ptr %bytes : memref<0xi8, #wg> -> !p
  %slot = ptr.element_ptr %start[%t] of i32 : !p, index
  ptr.store %own, %slot : i32, !p
  %fixed = memref.get_global @fixed : memref<64xi32, #wg>
  %thousand = arith.constant 1000 : i32
  memref.store %thousand, %fixed[%t] : memref<64xi32, #wg>
  gpu.barrier
  %words = memref.get_global @words : memref<0xi32, #wg>
  %view = memref.reinterpret_cast %words to offset: [0], sizes: [64], strides: [1] : memref<0xi32, #wg> to memref<64xi32, #wg>
  %last = arith.constant 63 : index
  %other = arith.subi %last, %t : index
  %a = memref.load %view[%other] : memref<64xi32, #wg>
  %b = memref.load %fixed[%other] : memref<64xi32, #wg>
  %sum = arith.addi %a, %b : i32
  %id = gpu.global_id x
  %p = ptr.element_ptr %out[%id] of i32 : !g, index
  ptr.store %sum, %p : i32, !g
  return
}
