; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --space-names=number
; RUN: --input-format llvm-ir
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

declare void @spellings(ptr addrspace(1), ptr addrspace(/* global */ 1), ptr addrspace(global), ptr addrspace("global"))
declare void @letters(ptr addrspace("A"), ptr addrspace("G"), ptr addrspace("P"))

; Null is -1 in this space, but LLVM's `null` is 0 in all.
define i1 @is_zero(ptr addrspace(3) %p) {
  %zero = icmp eq ptr addrspace(3) %p, null
  %widened = call i32 @llvm.ctpop(i32 7)
  ret i1 %zero
}
