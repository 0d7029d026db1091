; For: --infer-arg-attrs.
; Right: no facts on @hook, which may be replaced at load time.
target triple = "x86_64-pc-linux-gnu"
define void @hook(ptr %p) {
  ret void
}
define i32 @get() {
  %x = alloca i32
  store i32 1, ptr %x
  call void @hook(ptr %x)
  %v = load i32, ptr %x
  ret i32 %v
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
!1 = !{i32 8, !"PIC Level", i32 2}
