; For: --infer-address-spaces.
; Right: the store stays in space 0, as LLVM leaves it.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-p100:128:64:64-ni:1"
target triple = "x86_64-unknown-linux-gnu"
define <2 x i64> @f(ptr addrspace(100) %p, i128 %i, ptr addrspace(1) %h) gc "statepoint-example" {
  %q = getelementptr inbounds i64, ptr addrspace(100) %p, i128 %i
  %v = load <2 x i64>, ptr addrspace(100) %q, align 8
  %r = addrspacecast ptr addrspace(1) %h to ptr
  store <2 x i64> %v, ptr %r
  ret <2 x i64> %v
}
