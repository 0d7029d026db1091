// For: nvptx64 and amdgcn, then `opt -O2`.
// Right: both loads of %p remain. There is no data race.
!g = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%p: !g {llvm.noalias}, %out: !g {llvm.noalias}) attributes {gpu.kernel} {
  %t = gpu.thread_id x
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %v = arith.constant 42 : i32
  %a = ptr.load %p : !g -> i32
  gpu.barrier
  %c = arith.cmpi eq, %t, %c1 : index
  scf.if %c {
    ptr.store %v, %p : i32, !g
  }
  gpu.barrier
  %b = ptr.load %p : !g -> i32
  %s = arith.addi %a, %b : i32
  %o = arith.muli %t, %c4 : index
  %q = ptr.ptr_add %out, %o : !g, index
  ptr.store %s, %q : i32, !g
  return
}
