// Each workgroup of 8 reverses its part of `in` through a tile, twice, and adds it to `out`.
!buffer = memref<?xi32, #gpu.address_space<global>>
!tile = memref<8xi32, #gpu.address_space<workgroup>>
memref.global "private" @tile : !tile = uninitialized

func.func @k(%in: !buffer, %out: !buffer) attributes {gpu.kernel, gpu.known_block_size = array<i32: 8, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %tile = memref.get_global @tile : !tile
  %thread = gpu.thread_id x
  %i = gpu.global_id x
  %mirror = arith.subi %c7, %thread : index
  scf.for %round = %c0 to %c2 step %c1 {
    %own = memref.load %in[%i] : !buffer
    memref.store %own, %tile[%thread] : !tile
    gpu.barrier
    %other = memref.load %tile[%mirror] : !tile
    %old = memref.atomic_rmw addi %other, %out[%i] : (i32, !buffer) -> i32
    gpu.barrier
  }
  return
}
