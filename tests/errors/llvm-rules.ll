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

; -----
declare void @elsewhere()
; expected-error @+1 {{refers to @elsewhere, which is declared but not defined}}
@a = alias void (), ptr @elsewhere

; -----
; expected-error @+1 {{leads to a cycle of aliases}}
@a = alias i8, ptr @a

; -----
@g = global i8 0
@weak = weak alias i8, ptr @g
; expected-error @+1 {{refers to the alias @weak, which the linker may replace}}
@a = alias i8, ptr getelementptr (i8, ptr @weak, i64 1)

; -----
; expected-error @+1 {{of i8 on a value of type i32}}
declare void @f(i32 range(i8 0, 5))

; -----
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
define void @f(ptr %p) {
  ; expected-error @+1 {{must pass 0 to 3 as argument #2}}
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 4, i32 1)
  ret void
}

; -----
target triple = "x86_64-unknown-linux-gnu"
declare ptr @llvm.ptrmask.p0.i32(ptr, i32)
define ptr @f(ptr %p) {
  ; expected-error @+1 {{needs a mask of 64 bits for this pointer, not of 32}}
  %q = call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 -8)
  ret ptr %q
}
