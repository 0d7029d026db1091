// For: x86_64.
// Right: an error that names the scopes which the target has.
!p = !ptr.ptr<#ptr.generic_space>
func.func @side(%mine: !p, %other: !p) -> i32 {
  %one = arith.constant 1 : i32
  ptr.store %one, %mine atomic monotonic alignment = 4 : i32, !p
  ptr.fence syncscope("agent") seq_cst
  %v = ptr.load %other atomic monotonic alignment = 4 : !p -> i32
  return %v : i32
}
