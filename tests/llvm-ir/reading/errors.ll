; RUN: --input-format llvm-ir --emit llvm-ir --split-input-file --verify-diagnostics

; Each function reports its own, whether the reader or the verifier finds it.
define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{`%x` is of type i32, but is used as i64}}
  %y = add i64 %x, 1
}
define internal i32 @g() {
  ; expected-error @+1 {{`%y` is not defined}}
  ret i32 %y
}
define void @h() {
  ; expected-error @+1 {{must be a float}}
  %y = fadd i32 1, 2
  ret void
}
define void @i() {
  ; expected-error @+1 {{does not dominate this use}}
  %a = add i32 %b, 1
  %b = call i32 @g()
  ret void
}
define void @j() {
  ; expected-error @+1 {{returns (i8), but the function returns ()}}
  ret i8 1
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{`%y` is of type i32, but is used as i8}}
  store i8 %y, ptr %p
  %y = add i32 %x, 1
  ret void
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{`%x` is defined twice}}
  %x = add i32 1, 1
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{this must be numbered 1 or higher}}
  %0 = add i32 1, 1
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{this gives no value}}
  %y = store i32 1, ptr %p
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{`%x` is of type i32, but is used as a label}}
  br label %x
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{`%nowhere` is not defined}}
  br label %nowhere
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{branches to the entry block}}
  br label %0
}

; -----

define void @f(i32 %x, ptr %p) {
  store i32 1, ptr %p
; expected-error @+1 {{expected an instruction, found `}`}}
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{an alignment must be a power of two}}
  %y = load i32, ptr %p, align 3
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{is outside}}
  %y = extractvalue { i8 } poison, 1
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{expected a type, found `nsw`}}
  %y = udiv nsw i32 1, 1
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{the entry block cannot have a phi}}
  %y = phi i32 [ 1, %0 ]
}

; -----

define void @f(i32 %x, ptr %p) {
  br label %a
a:
  %y = add i32 1, 1
  ; expected-error @+1 {{a phi must come before}}
  %z = phi i32 [ 1, %0 ]
}

; -----

define void @f(i32 %x, ptr %p) {
  br label %a
a:
  ; expected-error @+1 {{lacks a value for one of its predecessors}}
  %y = phi i32 [ 1, %0 ]
  br label %a
}

; -----

define void @f(i32 %x, ptr %p) {
  br label %a
a:
  ; expected-error @+1 {{this block does not branch}}
  %y = phi i32 [ 1, %0 ], [ 2, %a ]
  ret void
}

; -----

define void @f(i32 %x, ptr %p) {
  br i1 true, label %a, label %a
a:
  ; expected-error @+1 {{two values for one block}}
  %y = phi i32 [ 1, %0 ], [ 2, %0 ]
  ret void
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{a case must be an integer of the condition's type}}
  switch i32 %x, label %a [ i8 1, label %a ]
a:
  ret void
}

; -----

define void @f(i32 %x, ptr %p) {
  ; expected-error @+1 {{`@missing` is not defined}}
  call void @missing()
  ; expected-error @+1 {{`#3` is not defined}}
  call void @f(i32 1, ptr null) #3
  ; expected-error @+1 {{but is used as !llvm.ptr<1>}}
  store i8 1, ptr addrspace(1) @f
  ; expected-error @+1 {{`@f` has no block `%a`}}
  store ptr blockaddress(@f, %a), ptr %p
  ret void
}
; expected-error @+1 {{`$c` is not defined}}
@g = global i8 0, comdat($c)

; -----

; expected-error @+1 {{i8 cannot hold this number exactly}}
@a = global i8 256
; expected-error @+1 {{f32 cannot hold this number exactly}}
@b = global float 0x3FB999999999999A
; expected-error @+1 {{has 2 members, but this has 1}}
@c = global [2 x i8] [i8 1]
; expected-error @+1 {{member #0 of}}
@d = global { i8 } { i16 1 }
; expected-error @+1 {{this constant cannot be of type}}
@e = global [2 x i8] c"abc"
; expected-error @+1 {{this constant cannot be of type i8}}
@f = global i8 null
; expected-error @+1 {{`addrspacecast` cannot make}}
@g = global ptr addrspacecast (ptr @g to ptr)
; expected-error @+1 {{a vector cannot hold}}
@h = global <2 x {}> poison
; expected-error @+1 {{the type `%missing` is not defined}}
@i = global %missing poison
; expected-error @+1 {{a target triple is needed}}
@j = global ptr addrspace(global) null
@k = global i8 0
; expected-error @+1 {{`@k` is defined twice}}
@k = global i8 0

; -----

%a = type { %b }
; expected-error @+1 {{the type `%a` holds itself}}
%b = type { [1 x %a] }

; -----

declare void @f()
; expected-error @+1 {{`target` must come before all definitions}}
target triple = "nvptx64"

; -----

target triple = "nvptx64-nvidia-cuda"
; expected-error @+1 {{has 1 `kernel_arg_name` entries, but 2 parameters}}
define ptx_kernel void @k(i32 %a, i32 %b) !kernel_arg_name !{!"a"} {
  ret void
}

; -----

; expected-error @+1 {{cannot have a `llvm.range` of i32 on a value of type f32}}
declare range(i32 0, 5) float @f()
; expected-error @+1 {{has `ptr.nofpclass`, but its type i64 is not a float}}
declare void @g(i64 nofpclass(nan))
; expected-error @+1 {{cannot have ptr.code_model = "huge"}}
@h = global i8 0, code_model "huge"
