#workgroup = #gpu.address_space<workgroup>
#private = #gpu.address_space<private>
module attributes {gpu.container_module} {
  gpu.module @m <#gpu.select_object<1 : i64>> [#nvvm.target<chip = "sm_90">, #rocdl.target] attributes {a.b} {
    gpu.func @k(%a: memref<4xf32> {llvm.noalias}, %f: f32)
        workgroup(%w: memref<4xf32, #workgroup> {llvm.align = 16 : i64}, %x: memref<4xf32, 3>)
        private(%p: memref<2xf32, #private> {llvm.align = 8 : i64}) kernel
        attributes {known_block_size = array<i32: 1, 2, 3>, known_grid_size = array<i32: 4, 5, 6>,
                    known_cluster_size = array<i32: 2, 1, 1>} {
      %t = gpu.thread_id x
      %v = memref.load %w[%t] : memref<4xf32, #workgroup>
      memref.store %v, %p[%t] : memref<2xf32, #private>
      gpu.return
    }
    gpu.func @same(%x: f32) -> (f32 {llvm.noundef}) private(%p: memref<f32>) {
      cf.br ^end
    ^end:
      gpu.return %x : f32
    }
    func.func private @buffer(memref<?xf32, #amdgpu.address_space<fat_raw_buffer>>)
    llvm.func @lowered() attributes {gpu.kernel, nvvm.kernel} { llvm.return }
  }
  gpu.module @"no name" {}
  func.func @host(%a: memref<4xf32>, %f: f32, %n: index, %s: i32, %l: i64, %p: !llvm.ptr) {
    %t = gpu.wait async
    %m, %t1 = gpu.alloc async [%t] host_shared (%n) : memref<?xf32>
    %m2 = gpu.alloc () {a.b} : memref<4xf32>
    %m3 = gpu.alloc ()[%n] : memref<4xf32, strided<[1], offset: ?>>
    %t2 = gpu.memcpy async [%t1, %t] %m2, %a : memref<4xf32>, memref<4xf32> {a.b}
    gpu.memset %m2, %f : memref<4xf32>, f32
    %t3 = gpu.launch_func async [%t2] @m::@k clusters in (%n, %n, %n) blocks in (%n, %n, %n)
        threads in (%n, %n, %n) dynamic_shared_memory_size %s args(%a : memref<4xf32>, %f : f32) {a.b}
    gpu.launch_func <%p : !llvm.ptr> @m::@lowered blocks in (%l, %l, %l) threads in (%l, %l, %l) : i64
    %t4 = gpu.dealloc async [%t3] %m2 {a.b} : memref<4xf32>
    gpu.wait [%t4]
    %u = memref.cast %a : memref<4xf32> to memref<*xf32>
    gpu.host_register %u : memref<*xf32>
    gpu.host_unregister %u : memref<*xf32>
    gpu.set_default_device %s
    return
  }
}
