; A promise of a space holds where it is sure to have been made, and nowhere else.
; RUN: --input-format llvm-ir --infer-address-spaces --emit llvm-ir --no-arg-metadata --space-names=number --split-input-file
target triple = "nvptx64-nvidia-cuda"

define void @on_one_path(ptr %p, i1 %pick) {
  store i32 1, ptr %p
  br i1 %pick, label %promised, label %after

promised:
  %is = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  call void @llvm.assume(i1 %is)
  %next = getelementptr inbounds i32, ptr %p, i64 1
  store i32 2, ptr %next
  br label %after

after:
  store i32 3, ptr %p
  ret void
}

; The first store may be the last thing that runs.
define void @after_a_call(ptr %p) {
  store i32 1, ptr %p
  call void @may_exit()
  store i32 2, ptr %p
  %is = call i1 @llvm.nvvm.isspacep.global(ptr %p)
  call void @llvm.assume(i1 %is)
  store i32 3, ptr %p
  ret void
}

; Both calls return, so the store is sure to lead to the promise.
define void @after_calls_that_return(ptr %p) {
  store i32 1, ptr %p
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @returns()
  %is = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  call void @llvm.assume(i1 %is)
  ret void
}

; The cluster's memory holds the block's, which is known already.
define void @no_wider(ptr addrspace(3) %tile) {
  %p = addrspacecast ptr addrspace(3) %tile to ptr
  %is = call i1 @llvm.nvvm.isspacep.shared.cluster(ptr %p)
  call void @llvm.assume(i1 %is)
  store i32 1, ptr %p
  ret void
}

; The promise is false, so it is never made, and no cause for a warning.
define ptx_kernel void @never(ptr %p, i1 %pick) {
  br i1 %pick, label %promised, label %after

promised:
  %is = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  call void @llvm.assume(i1 %is)
  store i32 1, ptr %p
  br label %after

after:
  ret void
}

declare void @may_exit() nounwind
declare void @returns() nounwind willreturn
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i1 @llvm.nvvm.isspacep.shared.cluster(ptr)
declare i1 @llvm.nvvm.isspacep.shared(ptr)
declare i1 @llvm.nvvm.isspacep.global(ptr)
declare void @llvm.assume(i1)

; -----

target triple = "amdgcn-amd-amdhsa"

define void @neither(ptr %p, ptr %q) {
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %either = or i1 %shared, %private
  %global = xor i1 %either, true
  call void @llvm.assume(i1 %global)
  store i32 1, ptr %p
  ; This one may still be private.
  %other = call i1 @llvm.amdgcn.is.shared(ptr %q)
  %not = xor i1 %other, true
  call void @llvm.assume(i1 %not)
  store i32 2, ptr %q
  ret void
}

define i32 @stays_constant(ptr addrspace(4) %table) {
  %p = addrspacecast ptr addrspace(4) %table to ptr
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  %either = or i1 %shared, %private
  %global = xor i1 %either, true
  call void @llvm.assume(i1 %global)
  %v = load i32, ptr %p
  ret i32 %v
}

declare i1 @llvm.amdgcn.is.shared(ptr)
declare i1 @llvm.amdgcn.is.private(ptr)
declare void @llvm.assume(i1)
