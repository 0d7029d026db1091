; RUN: --input-format llvm-ir --split-input-file --verify-diagnostics

; expected-error @+1 {{f32 cannot hold this number}}
@overflows = global float 1.0e39
; expected-error @+1 {{f16 cannot hold this number}}
@underflows = global half 1.0e-10
; expected-error @+1 {{f32 cannot hold this number}}
@payload = global float +nan(0x400000)
; expected-error @+1 {{f32 cannot hold this number}}
@infinity = global float +snan(0x0)
; expected-error @+1 {{f32 cannot hold this number}}
@short = global float f0x3C00
; expected-error @+1 {{`denormal_fpenv` cannot have the argument}}
declare void @f() denormal_fpenv(double: ieee)

; -----

@g = external global i8
define i64 @traps() {
  ; expected-error @+1 {{a constant division by anything but a positive number is not supported}}
  ret i64 udiv (i64 1, i64 ptrtoint (ptr @g to i64))
}
define i64 @variable(i64 %x) {
  ; expected-error @+1 {{expected a constant, found `%x`}}
  ret i64 mul (i64 %x, i64 2)
}
define i64 @narrow() {
  ; expected-error @+1 {{this constant cannot be of type i64}}
  ret i64 mul (i32 1, i32 2)
}
define void @update(ptr %p) {
  ; expected-error @+1 {{`atomicrmw fmaximumnum` is not supported}}
  atomicrmw fmaximumnum ptr %p, float 1.0 monotonic
  ret void
}

; -----

; expected-error @+1 {{the type `%a` holds itself}}
%a = type { %a*, [2 x %a] }
