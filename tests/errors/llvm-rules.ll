; RUN: --input-format llvm-ir --split-input-file --verify-diagnostics

; expected-error @below {{only on its first or second argument}}
define void @f(i32 %a, i32 %b, ptr sret(i32) %p) {
  ret void
}

; -----

declare void @g(i32)
define void @f() {
  ; expected-error @below {{must take (), as its caller does}}
  musttail call void @g(i32 1)
  ret void
}

; -----

; expected-error @below {{must have `appending` linkage}}
@llvm.used = global i32 0

; -----

define i8 @f(i8 %x) {
  ; expected-error @below {{which is not its type}}
  %r = call i8 @llvm.bswap.i8(i8 %x)
  ret i8 %r
}
