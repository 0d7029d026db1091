; For: `llc -mattr=+reference-types`.
; Right: accepted.
target triple = "wasm32-unknown-unknown"
@held = addrspace(1) global ptr addrspace(10) undef
@count = addrspace(1) global i32 undef
define ptr addrspace(10) @swap(ptr addrspace(10) %r) {
  %slot = alloca i32, addrspace(1)
  %o = load ptr addrspace(10), ptr addrspace(1) @held
  store ptr addrspace(10) %r, ptr addrspace(1) @held
  store volatile i32 1, ptr addrspace(1) %slot
  %v = load volatile i32, ptr addrspace(1) %slot
  store i32 %v, ptr addrspace(1) @count
  ret ptr addrspace(10) %o
}
