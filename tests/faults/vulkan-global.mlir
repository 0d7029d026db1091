// For: Vulkan, one group of 4.
// Right: [42, 42, 42, 42], as on NVPTX and AMDGPU, or an error.
memref.global "private" @mailbox : memref<i32> = dense<0>
func.func @k(%out: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel, gpu.known_block_size = array<i32: 4, 1, 1>} {
  %t = gpu.thread_id x
  %c0 = arith.constant 0 : index
  %m = memref.get_global @mailbox : memref<i32>
  %first = arith.cmpi eq, %t, %c0 : index
  scf.if %first {
    %v = arith.constant 42 : i32
    memref.store %v, %m[] : memref<i32>
  }
  gpu.barrier
  %got = memref.load %m[] : memref<i32>
  %p = ptr.element_ptr %out[%t] of i32 : !ptr.ptr<#gpu.address_space<global>>, index
  ptr.store %got, %p : i32, !ptr.ptr<#gpu.address_space<global>>
  return
}
