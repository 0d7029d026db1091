// Each workgroup sums its threads' ids in a variable that has no initializer, and adds that to the total.
!total = memref<1xi32, #gpu.address_space<global>>
!part = memref<1xi32, #gpu.address_space<workgroup>>
memref.global "private" @part : !part

func.func private @same(%m: !total) -> !total attributes {llvm.bareptr} { return %m : !total }

func.func @k(%given: !total) attributes {gpu.kernel, llvm.bareptr} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %t = gpu.thread_id x
  %own = arith.index_cast %t : index to i32
  %is_first = arith.cmpi eq, %t, %c0 : index
  %part = memref.get_global @part : !part
  scf.if %is_first { memref.store %zero, %part[%c0] : !part }
  gpu.barrier
  %before = memref.generic_atomic_rmw %part[%c0] : !part {
  ^bb0(%old: i32):
    %new = arith.addi %old, %own : i32
    memref.atomic_yield %new : i32
  }
  gpu.barrier
  scf.if %is_first {
    %sum = memref.load %part[%c0] : !part
    %total = func.call @same(%given) : (!total) -> !total
    %so_far = memref.generic_atomic_rmw %total[%c0] : !total {
    ^bb0(%old: i32):
      %new = arith.addi %old, %sum : i32
      memref.atomic_yield %new : i32
    }
  }
  return
}
