// RUN: --canonicalize --allow-unregistered-dialect
!p = !ptr.ptr<#ptr.generic_space>

func.func @f(%p: !p, %n: index, %c: i1) {
  %sum = arith.addi %n, %n : index
  %q = ptr.ptr_add %p, %sum : !p, index
  %plain = ptr.load %q : !p -> f32
  %slot = ptr.alloca %n x f32 : index -> !p
  %volatile = ptr.load volatile %p : !p -> f32
  %atomic = ptr.load %p atomic acquire alignment = 4 : !p -> f32
  %unknown = "other.op"() : () -> i32
  %unused = scf.if %c -> !p {
    %r = ptr.ptr_add %q, %n : !p, index
    scf.yield %r : !p
  } else {
    scf.yield %slot : !p
  }
  scf.if %c {
    %twice = arith.addf %volatile, %volatile : f32
    ptr.store %atomic, %p : f32, !p
  }
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
^never:
  ptr.store %plain, %p : f32, !p
  return
}
