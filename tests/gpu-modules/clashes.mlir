// Two modules that share every name. Right: @a::@k stores 1, @b::@k stores 2 and @b::@only stores 2.
module attributes {gpu.container_module} {
  memref.global @count : memref<i32> = dense<0>
  func.func @k(%out: memref<i32>, %n: index) {
    gpu.launch_func @a::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%out : memref<i32>)
    gpu.launch_func @b::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%out : memref<i32>)
    return
  }
  gpu.module @a {
    memref.global "private" constant @value : memref<i32> = dense<1>
    func.func private @elsewhere(f32)
    func.func private @put(%out: memref<i32>) {
      %m = memref.get_global @value : memref<i32>
      %v = memref.load %m[] : memref<i32>
      memref.store %v, %out[] : memref<i32>
      return
    }
    gpu.func @k(%out: memref<i32>) kernel {
      func.call @put(%out) : (memref<i32>) -> ()
      gpu.return
    }
  }
  gpu.module @b {
    memref.global "private" constant @value : memref<i32> = dense<2>
    func.func private @elsewhere(f32)
    func.func private @put(%out: memref<i32>) {
      %m = memref.get_global @value : memref<i32>
      %v = memref.load %m[] : memref<i32>
      memref.store %v, %out[] : memref<i32>
      return
    }
    gpu.func @k(%out: memref<i32>) kernel {
      func.call @put(%out) : (memref<i32>) -> ()
      gpu.return
    }
    gpu.func @only(%out: memref<i32>) kernel {
      func.call @put(%out) : (memref<i32>) -> ()
      gpu.return
    }
  }
}
