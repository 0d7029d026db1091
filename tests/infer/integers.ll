; A pointer keeps its space through an integer only if that holds all of it, unchanged.
; RUN: --input-format llvm-ir --infer-address-spaces --emit llvm-ir --no-arg-metadata --space-names=number
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, ptr addrspace(3) %tile, i64 %by) {
  %shared = addrspacecast ptr addrspace(3) %tile to ptr
  %bits = ptrtoint ptr %shared to i64
  %same = inttoptr i64 %bits to ptr
  store i32 1, ptr %same

  %global.bits = ptrtoint ptr addrspace(1) %out to i64
  %global = inttoptr i64 %global.bits to ptr
  store i32 2, ptr %global

  ; These four stay generic.
  %half = ptrtoint ptr %shared to i32
  %cut = inttoptr i32 %half to ptr
  store i32 3, ptr %cut

  %sum = add i64 %bits, %by
  %moved = inttoptr i64 %sum to ptr
  store i32 4, ptr %moved

  %offset = ptrtoint ptr addrspace(3) %tile to i64
  %low = inttoptr i64 %offset to ptr
  store i32 5, ptr %low

  %far = getelementptr i8, ptr %shared, i64 %by
  %far.bits = ptrtoint ptr %far to i64
  %anywhere = inttoptr i64 %far.bits to ptr
  store i32 6, ptr %anywhere
  ret void
}

define i32 @constant(ptr addrspace(4) %table) {
  %bits = ptrtoint ptr addrspace(4) %table to i64
  %same = inttoptr i64 %bits to ptr
  %v = load i32, ptr %same
  ret i32 %v
}
