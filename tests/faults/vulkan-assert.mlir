// For: Vulkan, one group of 4, with the buffer [0, 0, 0, 0].
// Right: [3, 3, 1, 0]. Thread 3 stops in the kernel, and thread 2 in a loop of a callee's callee.
!g = !ptr.ptr<#gpu.address_space<global>>
func.func private @checked(%t: index, %round: index) -> i32 {
  %c3 = arith.constant 3 : index
  %sum = arith.addi %t, %round : index
  %ok = arith.cmpi ult, %sum, %c3 : index
  cf.assert %ok, "too far"
  %one = arith.constant 1 : i32
  return %one : i32
}
func.func private @count(%p: !g, %t: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %round = %c0 to %c2 step %c1 {
    %one = func.call @checked(%t, %round) : (index, index) -> i32
    %old = ptr.atomic_rmw add %p, %one monotonic : !g, i32
  }
  return
}
func.func @k(%out: !g) attributes {gpu.kernel, gpu.known_block_size = array<i32: 4, 1, 1>} {
  %t = gpu.thread_id x
  %c3 = arith.constant 3 : index
  %ok = arith.cmpi ne, %t, %c3 : index
  cf.assert %ok, "the last thread"
  %p = ptr.element_ptr %out[%t] of i32 : !g, index
  call @count(%p, %t) : (!g, index) -> ()
  %one = arith.constant 1 : i32
  %old = ptr.atomic_rmw add %p, %one monotonic : !g, i32
  return
}
