// Each thread twice sums three neighbours of `%low`, which the test defines as `i mod 32` in several ways.
!p = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%in: !p, %out: !p) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c31 = arith.constant 31 : index
  %c32 = arith.constant 32 : index
  %c58 = arith.constant 58 : index
  %zero = arith.constant 0 : i32
  %i = gpu.global_id x
  %sum = scf.for %k = %c0 to %c3 step %c1 iter_args(%so_far = %zero) -> i32 {
    // LOW
    %at = arith.addi %low, %k : index
    %p = ptr.element_ptr %in[%at] of i32 : !p, index
    %v = ptr.load %p : !p -> i32
    %next = arith.addi %so_far, %v : i32
    scf.yield %next : i32
  }
  // LOW
  %first = ptr.element_ptr %in[%low] of i32 : !p, index
  %again:2 = scf.for %k = %c0 to %c3 step %c1 iter_args(%so_far = %sum, %p = %first) -> (i32, !p) {
    %after = ptr.element_ptr %p[%c1] of i32 : !p, index
    %v = ptr.load %p : !p -> i32
    %next = arith.addi %so_far, %v : i32
    scf.yield %next, %after : i32, !p
  }
  %q = ptr.element_ptr %out[%i] of i32 : !p, index
  ptr.store %again#0, %q : i32, !p
  return
}
