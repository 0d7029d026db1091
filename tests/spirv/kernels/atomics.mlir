// 32 threads update the same words. Some of these operations are loops around a compare-exchange.
!p = !ptr.ptr<#gpu.address_space<global>>

func.func private @word(%out: !p, %at: i32) -> !p {
  %word = ptr.element_ptr %out[%at] of i32 : !p, i32
  return %word : !p
}

func.func @main(%out: !p) attributes {gpu.kernel, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 4, 1]>} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %x = gpu.thread_id x
  %me = arith.index_cast %x : index to i32
  %negated = arith.subi %c0, %me : i32
  %half = arith.constant 0.5 : f32

  %0 = ptr.atomic_rmw add %out, %me monotonic : !p, i32
  // STORES: 112
  %p1 = call @word(%out, %c1) : (!p, i32) -> !p
  %1 = ptr.atomic_rmw min %p1, %negated syncscope("workgroup") acq_rel : !p, i32
  // STORES: -7
  %p2 = call @word(%p1, %c1) : (!p, i32) -> !p
  %2 = ptr.atomic_rmw fadd %p2, %half seq_cst : !p, f32
  // STORES: 0x41800000
  %p3 = call @word(%p2, %c1) : (!p, i32) -> !p
  %3 = ptr.atomic_rmw uinc_wrap %p3, %c4 monotonic : !p, i32
  // STORES: 2
  %p4 = call @word(%p3, %c1) : (!p, i32) -> !p
  %4 = ptr.atomic_rmw udec_wrap %p4, %c4 monotonic : !p, i32
  // STORES: 3

  // Just one thread wins.
  %p5 = call @word(%p4, %c1) : (!p, i32) -> !p
  %old, %won = ptr.cmpxchg %p5, %c0, %c4 acq_rel acquire : !p, i32
  scf.if %won {
    %p6 = func.call @word(%p5, %c1) : (!p, i32) -> !p
    %6 = ptr.atomic_rmw sub %p6, %c1 monotonic : !p, i32
  }
  // STORES: 4 -1
  return
}
