; RUN: --input-format llvm-ir --infer-address-spaces --verify-each --emit llvm-ir --no-arg-metadata
; A clone is internal, so no DLL exports it.
target triple = "nvptx64-nvidia-cuda"

define dllexport i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define ptx_kernel void @k(ptr %p) {
  %v = call i32 @get(ptr %p)
  ret void
}
