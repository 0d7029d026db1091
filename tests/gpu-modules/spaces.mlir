// Memrefs that name no space, in global, workgroup and private memory, through the same helpers.
// Right: out[i] = table[1] + 2 * in[i] + in[the first of its group + (i + 1) % 64], and total = the sum of `in`.
!row = memref<?xi32>
!cell = memref<i32, strided<[], offset: ?>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" constant @table : memref<2xi32> = dense<[5, 7]>

    func.func private @cell(%m: !row, %i: index) -> !cell {
      %cell = memref.subview %m[%i] [1] [1] : !row to !cell
      return %cell : !cell
    }
    func.func private @get(%m: !row, %i: index) -> i32 {
      %cell = call @cell(%m, %i) : (!row, index) -> !cell
      %v = memref.load %cell[] : !cell
      return %v : i32
    }
    func.func private @add(%m: memref<i32>, %v: i32) {
      %old = memref.atomic_rmw addi %v, %m[] : (i32, memref<i32>) -> i32
      return
    }

    gpu.func @k(%in: !row, %out: !row, %total: memref<i32>)
        workgroup(%tile: memref<64xi32>) private(%own: memref<2xi32>)
        kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c64 = arith.constant 64 : index
      %i = gpu.global_id x
      %t = gpu.thread_id x
      %v = func.call @get(%in, %i) : (!row, index) -> i32
      func.call @add(%total, %v) : (memref<i32>, i32) -> ()
      memref.store %v, %tile[%t] : memref<64xi32>
      memref.store %v, %own[%c1] : memref<2xi32>
      gpu.barrier
      %after = arith.addi %t, %c1 : index
      %next = arith.remui %after, %c64 : index
      %table = memref.get_global @table : memref<2xi32>
      %shared = memref.cast %tile : memref<64xi32> to !row
      %private = memref.cast %own : memref<2xi32> to !row
      %constant = memref.cast %table : memref<2xi32> to !row
      %a = func.call @get(%shared, %next) : (!row, index) -> i32
      %b = func.call @get(%private, %c1) : (!row, index) -> i32
      %c = func.call @get(%constant, %c1) : (!row, index) -> i32
      %ab = arith.addi %a, %b : i32
      %cv = arith.addi %c, %v : i32
      %sum = arith.addi %ab, %cv : i32
      // Two swaps leave `out` in front.
      %swapped:2 = scf.for %n = %c0 to %c2 step %c1 iter_args(%x = %out, %y = %in) -> (!row, !row) {
        scf.yield %y, %x : !row, !row
      }
      memref.store %sum, %swapped#0[%i] : !row
      gpu.return
    }
  }
}
