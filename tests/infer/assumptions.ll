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

declare void @may_exit()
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

declare i1 @llvm.amdgcn.is.shared(ptr)
declare i1 @llvm.amdgcn.is.private(ptr)
declare void @llvm.assume(i1)
