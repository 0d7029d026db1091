; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --space-names=number --verify-each
; RUN: --input-format llvm-ir
; LLVM IR means address 0 by each of these, and clang writes the first.
target triple = "amdgcn-amd-amdhsa"

@pointer = addrspace(1) global ptr addrspace(3) null
@whole = addrspace(1) global { i32, ptr addrspace(3) } zeroinitializer
@part = addrspace(1) global { i32, ptr addrspace(3) } { i32 1, ptr addrspace(3) null }

define [2 x ptr addrspace(5)] @both() {
  ret [2 x ptr addrspace(5)] zeroinitializer
}
