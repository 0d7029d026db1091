// For: nvptx64 and amdgcn, then `opt -O2`.
// Right: one call: it may reach a barrier.
!g = !ptr.ptr<#gpu.address_space<global>>
func.func @k(%out: !g, %f: () -> ()) attributes {gpu.kernel} {
  %t = gpu.thread_id x
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %first = arith.cmpi eq, %t, %c0 : index
  scf.if %first { ptr.store %one, %out : i32, !g }
  func.call_indirect %f() : () -> ()
  scf.if %first { ptr.store %two, %out : i32, !g }
  return
}
