// Pointers that go through structs: a memref and a pair that are returned, and a memref in memory.
!p = !ptr.ptr<#gpu.address_space<global>>
!m = memref<3xi32, #gpu.address_space<global>>
!slots = memref<2x!m, #gpu.address_space<private>>

func.func private @wrap(%p: !p) -> !m {
  %m = ptr.from_ptr %p : !p -> !m
  return %m : !m
}

func.func private @peek(%p: !p) -> (!p, i32) {
  %v = ptr.load %p : !p -> i32
  return %p, %v : !p, i32
}

func.func @packed(%p: !p, %i: index) attributes {gpu.kernel} {
  %c2 = arith.constant 2 : index
  %slots = memref.alloca() : !slots
  %q, %first = call @peek(%p) : (!p) -> (!p, i32)
  %again = ptr.load %q : !p -> i32
  %m = call @wrap(%q) : (!p) -> !m
  memref.store %first, %m[%i] : !m
  memref.store %m, %slots[%i] : !slots
  %loaded = memref.load %slots[%i] : !slots
  %sum = arith.addi %first, %again : i32
  memref.store %sum, %loaded[%c2] : !m
  return
}
