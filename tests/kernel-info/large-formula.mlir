// Each step of the search for this kernel's extent copies the conditions of those before it.
!p = !ptr.ptr<#ptr.generic_space>
func.func @k(%p: !p, %x: i64, %y: i64) attributes {gpu.kernel} {
  %t0 = gpu.thread_id x
  %g0 = gpu.global_id x
  %t = arith.index_castui %t0 : index to i64
  %g = arith.index_cast %g0 : index to i64
  %c1 = arith.constant 1 : i64
  %c8 = arith.constant 8 : i64
  %c16 = arith.constant 16 : i64
  %v = arith.constant 1 : i8
  cf.br ^head(%c1, %x, %p : i64, i64, !p)
^head(%i: i64, %j: i64, %q: !p):
  %go = arith.cmpi ult, %i, %t : i64
  cf.cond_br %go, ^body, ^end
^body:
  %d = arith.ceildivsi %t, %y : i64
  %lo = arith.minsi %j, %c16 : i64
  %hi = arith.maxsi %d, %lo : i64
  %c = arith.cmpi uge, %hi, %g : i64
  cf.cond_br %c, ^a, ^b
^a:
  ptr.store %v, %q : i8, !p
  cf.br ^next
^b:
  cf.br ^next
^next:
  %j2 = arith.addi %j, %c8 : i64
  %q2 = ptr.ptr_add %q, %c8 : !p, i64
  %i2 = arith.addi %i, %c1 : i64
  cf.br ^head(%i2, %j2, %q2 : i64, i64, !p)
^end:
  return
}
