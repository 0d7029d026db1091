// Each thread writes where it is as five digits, and all of them count modulo 5.
!global = !ptr.ptr<#gpu.address_space<global>>

func.func @indices(%places: !global, %count: !global) attributes {gpu.kernel} {
  %ten = arith.constant 10 : index
  %groups = gpu.grid_dim x
  %size = gpu.block_dim x
  %group = gpu.block_id x
  %thread = gpu.thread_id x
  %rows = gpu.grid_dim y
  %0 = arith.muli %groups, %ten : index
  %1 = arith.addi %0, %size : index
  %2 = arith.muli %1, %ten : index
  %3 = arith.addi %2, %group : index
  %4 = arith.muli %3, %ten : index
  %5 = arith.addi %4, %thread : index
  %6 = arith.muli %5, %ten : index
  %7 = arith.addi %6, %rows : index
  %digits = arith.index_cast %7 : index to i32
  %i = gpu.global_id x
  %place = ptr.element_ptr %places[%i] of i32 : !global, index
  ptr.store %digits, %place : i32, !global

  %four = arith.constant 4 : i32
  %old = ptr.atomic_rmw uinc_wrap %count, %four syncscope("device") acq_rel : !global, i32
  return
}
