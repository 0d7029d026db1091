; A function that is named in any way but a plain call keeps its signature.
; RUN: --input-format llvm-ir --infer-address-spaces --emit llvm-ir --no-arg-metadata --space-names=number
target triple = "nvptx64-nvidia-cuda"

$inline = comdat any

@tile = internal addrspace(3) global i32 poison
@address = constant i64 ptrtoint (ptr @in_an_expression to i64)
@alias = alias void (ptr), ptr @aliased

define internal void @aliased(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define internal void @in_an_expression(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define linkonce_odr hidden void @inline(ptr %p) comdat {
  store i32 1, ptr %p
  ret void
}

define internal void @miscalled(ptr %p) {
  store i32 1, ptr %p
  ret void
}

; Only its annotation makes it a kernel, so that %out is global and %copy is not on the stack.
define void @kernel(ptr %out, ptr byval(i32) %copy) {
  %p = addrspacecast ptr addrspace(3) @tile to ptr
  call void @aliased(ptr %p)
  call void @in_an_expression(ptr %p)
  call void @inline(ptr %p)
  call void @miscalled(ptr %p, i32 1)
  %v = load i32, ptr %copy
  store i32 %v, ptr %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"maxntidx", i32 64, !"kernel", i32 1}
