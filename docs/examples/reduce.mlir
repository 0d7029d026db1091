// A tiled reduction: *sum += data[0] + ... + data[n - 1].
// Launch at least n threads, in workgroups of 64. Each workgroup sums its tile in workgroup memory,
// and its first thread adds the result to the total.
!global = !ptr.ptr<#gpu.address_space<global>>
!tile = memref<64xi32, #gpu.address_space<workgroup>>

memref.global "private" @tile : !tile = uninitialized

func.func @reduce(%n: index, %data: !global {llvm.noalias}, %sum: !global {llvm.noalias})
    attributes {gpu.kernel, gpu.known_block_size = array<i32: 64, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c32 = arith.constant 32 : index
  %zero = arith.constant 0 : i32
  %tile = memref.get_global @tile : !tile
  %thread = gpu.thread_id x
  %i = gpu.global_id x

  %in_range = arith.cmpi ult, %i, %n : index
  %own = scf.if %in_range -> i32 {
    %size = ptr.type_offset i32 : index
    %offset = arith.muli %i, %size : index
    %element = ptr.ptr_add inbounds %data, %offset : !global, index
    %value = ptr.load %element : !global -> i32
    scf.yield %value : i32
  } else {
    scf.yield %zero : i32
  }
  memref.store %own, %tile[%thread] : !tile
  gpu.barrier

  // Each round folds the upper half of what is left onto the lower half.
  scf.for %round = %c0 to %c6 step %c1 {
    %half = arith.shrui %c32, %round : index
    %is_lower = arith.cmpi ult, %thread, %half : index
    scf.if %is_lower {
      %partner = arith.addi %thread, %half : index
      %lower = memref.load %tile[%thread] : !tile
      %upper = memref.load %tile[%partner] : !tile
      %both = arith.addi %lower, %upper : i32
      memref.store %both, %tile[%thread] : !tile
    }
    gpu.barrier
  }

  %is_first = arith.cmpi eq, %thread, %c0 : index
  scf.if %is_first {
    %part = memref.load %tile[%c0] : !tile
    %old = ptr.atomic_rmw add %sum, %part syncscope("device") monotonic : !global, i32
  }
  return
}
