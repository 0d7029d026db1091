; RUN: --input-format llvm-ir --target spirv64 --emit llvm-ir
; Unless @put and @outer are inlined, PoCL gives all workgroups the same @tile.
@tile = internal addrspace(3) global i32 undef

define spir_func void @put(i32 %x) noinline optnone {
  store i32 %x, ptr addrspace(3) @tile
  ret void
}

define spir_func void @outer(i32 %x) {
  call spir_func void @put(i32 %x)
  ret void
}

define spir_func void @unrelated() noinline {
  ret void
}

define spir_kernel void @kernel(i32 %x) {
  call spir_func void @outer(i32 %x)
  call spir_func void @unrelated()
  ret void
}
