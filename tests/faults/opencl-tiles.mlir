// llc would shrink each tile to one byte.
!tile = memref<64xi32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  // Right: the data stays.
  gpu.func @chosen(%data: memref<256xi32>) workgroup(%a: !tile, %b: !tile) kernel attributes {llvm.bareptr} {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %t = gpu.thread_id x
    %i = gpu.global_id x
    %group = gpu.block_id x
    %is_first = arith.cmpi eq, %group, %c0 : index
    %own = arith.select %is_first, %a, %b : !tile
    %other = arith.select %is_first, %b, %a : !tile
    %x = memref.load %data[%i] : memref<256xi32>
    memref.store %x, %own[%t] : !tile
    gpu.barrier
    memref.store %zero, %other[%t] : !tile
    gpu.barrier
    %y = memref.load %own[%t] : !tile
    memref.store %y, %data[%i] : memref<256xi32>
    gpu.return
  }

  // Right: each element is the sum of x + x * x over its workgroup.
  gpu.func @summed(%data: memref<256xi32>) workgroup(%a: !tile, %b: !tile) kernel attributes {llvm.bareptr} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %zero = arith.constant 0 : i32
    %t = gpu.thread_id x
    %i = gpu.global_id x
    %is_first = arith.cmpi eq, %t, %c0 : index
    scf.if %is_first {
      scf.for %j = %c0 to %c64 step %c1 {
        %at = arith.addi %i, %j : index
        %x = memref.load %data[%at] : memref<256xi32>
        %square = arith.muli %x, %x : i32
        memref.store %x, %a[%j] : !tile
        memref.store %square, %b[%j] : !tile
      }
    }
    gpu.barrier
    %sum = scf.for %j = %c0 to %c64 step %c1 iter_args(%so_far = %zero) -> i32 {
      %x = memref.load %a[%j] : !tile
      %square = memref.load %b[%j] : !tile
      %both = arith.addi %x, %square : i32
      %next = arith.addi %so_far, %both : i32
      scf.yield %next : i32
    }
    memref.store %sum, %data[%i] : memref<256xi32>
    gpu.return
  }
}
