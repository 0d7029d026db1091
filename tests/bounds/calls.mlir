// RUN: --check-bounds=unknown=ignore --target x86_64 --verify-each
// RUN: --check-bounds='policy=skip unknown=ignore' --target x86_64 --verify-each
// A private function changes in place. An exported one stays, and gets a clone.
!p = !ptr.ptr<#ptr.generic_space>

func.func private @next(%p: !p) -> !p {
  %one = arith.constant 1 : i32
  %q = ptr.element_ptr inbounds %p[%one] of i32 : !p, i32
  return %q : !p
}

func.func @read(%p: !p) -> i32 {
  %v = ptr.load %p : !p -> i32
  return %v : i32
}

func.func @second(%pair: !p {llvm.dereferenceable = 8 : i64}) -> i32 {
  %q = call @next(%pair) : (!p) -> !p
  %v = call @read(%q) : (!p) -> i32
  return %v : i32
}
