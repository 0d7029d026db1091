; An original goes if its linkage allows that and clones serve all its callers. It stays if it shares
; a comdat, if metadata names it, or if nothing ever called it. Only what a kernel runs gets a remark.
; RUN: --input-format llvm-ir --infer-address-spaces --generic-access-errors --emit llvm-ir --no-arg-metadata --space-names=number
target triple = "nvptx64-nvidia-cuda"

$grouped = comdat any

@counter = linkonce_odr global i32 0, comdat($grouped)

define linkonce_odr void @inner(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define linkonce_odr void @outer(ptr %p) {
  call void @inner(ptr %p)
  ret void
}

define linkonce_odr void @grouped(ptr %p) comdat {
  store i32 2, ptr %p
  ret void
}

define linkonce_odr void @described(ptr %p) {
  store i32 3, ptr %p
  ret void
}

define linkonce_odr void @uncalled(ptr %p) {
  store i32 4, ptr %p
  ret void
}

define linkonce_odr i32 @plain(i32 %x) {
  ret i32 %x
}

define void @exported(ptr %p) {
  store i32 5, ptr %p
  ret void
}

define ptx_kernel void @kernel(ptr %out) {
  call void @outer(ptr %out)
  call void @grouped(ptr %out)
  call void @described(ptr %out)
  call void @exported(ptr %out)
  %x = call i32 @plain(i32 1)
  ret void
}

!notes = !{!0}

!0 = !{!1}
!1 = !{ptr @described}

; Nothing calls it, so its access is no error.
define weak void @replaceable(ptr %p) {
  store i32 1, ptr %p
  ret void
}
