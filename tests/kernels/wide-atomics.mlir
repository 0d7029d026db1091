// Atomics on a pointer and on a vector.
!p = !ptr.ptr<#gpu.address_space<global>>
func.func @wide(%cell: !p, %pair: !p, %out: !p) attributes {gpu.kernel} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %null = ptr.atomic_rmw xchg %cell, %out monotonic : !p, !p
  %seen, %ok = ptr.cmpxchg %cell, %out, %null monotonic monotonic : !p, !p
  %first = ptr.load %seen : !p -> i32
  %second = ptr.element_ptr %out[%c1] of i32 : !p, index
  ptr.store %first, %second : i32, !p
  %flag = arith.extui %ok : i1 to i32
  %third = ptr.element_ptr %out[%c2] of i32 : !p, index
  ptr.store %flag, %third : i32, !p
  %step = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
  %old = ptr.atomic_rmw fadd %pair, %step monotonic : !p, vector<2xf32>
  return
}
