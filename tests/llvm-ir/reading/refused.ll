; RUN: --input-format llvm-ir --emit llvm-ir --split-input-file --verify-diagnostics

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{`invoke` is not supported: it is exception handling}}
  invoke void @f(i32 1, ptr null) to label %a unwind label %a
}
define void @g() {
  ; expected-error @+1 {{`landingpad` is not supported}}
  %e = landingpad i8 cleanup
}
define void @h() {
  ; expected-error @+1 {{`unwind` is not supported}}
  call void asm unwind "", ""()
}

; -----

; expected-error @+1 {{the type `ppc_fp128` is not supported}}
@g = global ppc_fp128 zeroinitializer
; expected-error @+1 {{the constant expression `mul` is not supported}}
@h = global i64 mul (i64 1, i64 2)
; expected-error @+1 {{the constant expression `ptrauth` is not supported}}
@i = global ptr ptrauth (ptr @g, i32 0)
; expected-error @+1 {{`prefix` data is not supported}}
declare void @f() prefix i32 1
; expected-error @+1 {{the calling convention `graalcc` is not supported}}
declare graalcc void @j()
; expected-error @+1 {{a string attribute called "noinline" is not supported}}
declare void @k() "noinline"
; expected-error @+1 {{the attribute `sparkle` is not supported}}
attributes #0 = { sparkle }

; -----

; expected-error @+1 {{a ThinLTO summary is not supported}}
^0 = module: (path: "", hash: (0, 0, 0, 0, 0))

; -----

; expected-error @+1 {{`uselistorder` is not supported}}
uselistorder ptr @g, { 1, 0 }

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{a `swifterror` slot is not supported}}
  %slot = alloca swifterror ptr
}

; -----

define void @f(ptr %p) {
  ; expected-error @+1 {{the type is not supported for this atomic access}}
  %v = load atomic <2 x i16>, ptr %p monotonic, align 4
  ret void
}

define void @g(<2 x ptr> %p) {
  ; expected-error @+1 {{is into a struct, so it must be a constant}}
  %q = getelementptr { i8, i32 }, <2 x ptr> %p, i32 0, <2 x i32> splat (i32 1)
  ret void
}
