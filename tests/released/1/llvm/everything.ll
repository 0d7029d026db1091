source_filename = "every\22thing\FF.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm "# one"
module asm "# two"

%inner = type { i8, <2 x ptr> }
%"with space" = type {  }
%0 = type { half, bfloat }
%outer = type <{ %inner, [2 x %"with space"], %0 }>
%unknown = type opaque

$group = comdat largest
$"odd group" = comdat nodeduplicate
@0 = private unnamed_addr constant [3 x i8] c"\00\5C\FF"
@1 = internal global ptr @0
@group = weak_odr dso_local global %outer zeroinitializer, comdat($group), align 4294967296
@partly = global %outer <{ %inner { i8 -1, <2 x ptr> <ptr @1, ptr getelementptr (i8, ptr @0, i32 1)> }, [2 x %"with space"] undef, %0 { half 0xH7E01, bfloat 0xR3FC0 } }>
@far = external dllimport global %unknown
@local = thread_local(localexec) local_unnamed_addr addrspace(270) externally_initialized global i1 true, section "s", partition "p", code_model "small", no_sanitize_address, comdat($"odd group"), !note !0, !note !1 "bss-section"="b"
@floats = constant { float, double, x86_fp80, fp128 } { float 0x7FF4000000000000, double -0.000000e+00, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000 }
@integers = constant { i8, i64, i128, <2 x i16> } { i8 -1, i64 -1, i128 295147905179352825855, <2 x i16> splat (i16 7) }
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @callee to i64), i64 ptrtoaddr (ptr @relative to i64)) to i32)
@unchecked = constant ptr no_cfi @callee
@early = constant ptr blockaddress(@jumps, %tag.0)
@inside = hidden alias i8, getelementptr inbounds (i8, ptr @0, i64 2)
@elsewhere = alias i8, addrspacecast (ptr @0 to ptr addrspace(271))
@chosen = weak_odr ifunc void (), ptr @resolver

declare !note !0 extern_weak ghccc void @callee(ptr align 8 byval(%inner), i8 signext "own"="1" "flag") unnamed_addr

declare void @images(target("spirv.Image", void, 1, 0), target("spirv.Sampler"))

declare void @spaced() addrspace(1)

declare dereferenceable_or_null(18446744073709551615) ptr @widest(ptr align 4294967296 dereferenceable(9223372036854775808)) align 4294967296

declare i32 @personality(...)

declare range(i32 -1, 5) i32 @facts(ptr captures(address, ret: provenance) initializes((0, 4), (8, 12)), float nofpclass(nan ninf), i64) allocsize(2) alignstack(16) memory(read, argmem: readwrite)

define ptr @resolver() gc "shadow-stack" personality ptr @personality !arg_addr_space !2 {
  ret ptr null
}

define <2 x i64> @vectors(<2 x ptr> %0, ptr %1, <vscale x 4 x i32> %2) uwtable(sync) vscale_range(1,16) alignstack(8) "empty" "target-cpu"="x86-64" nounwind !arg_addr_space !3 {
  %4 = getelementptr nusw nuw %inner, <2 x ptr> %0, <2 x i64> <i64 1, i64 2>, i32 1
  %5 = getelementptr i8, ptr %1, <2 x i32> zeroinitializer
  %6 = getelementptr i8, ptr %1, i32 -2147483648
  %7 = icmp eq <2 x ptr> %4, %5
  %8 = addrspacecast <2 x ptr> %4 to <2 x ptr addrspace(272)>
  %9 = ptrtoint <2 x ptr addrspace(272)> %8 to <2 x i64>
  %10 = shufflevector <2 x i64> %9, <2 x i64> poison, <2 x i32> <i32 poison, i32 0>
  %11 = shufflevector <vscale x 4 x i32> %2, <vscale x 4 x i32> splat (i32 1), <vscale x 4 x i32> zeroinitializer
  %12 = select <2 x i1> %7, <2 x i64> %10, <2 x i64> <i64 ptrtoint (ptr @0 to i64), i64 0>
  ret <2 x i64> %12
}

define float @flags(i32 %0, float %1, ptr %2) !arg_addr_space !3 {
  %4 = trunc nuw nsw i32 %0 to i8
  %5 = uitofp nneg i8 %4 to float
  %6 = icmp samesign ult i32 %0, 7
  %7 = fcmp nnan true float %1, %5
  %8 = fpext fast float %1 to double
  %9 = frem ninf nsz double %8, 2.500000e+00
  %10 = freeze double %9
  %11 = va_arg ptr %2, i64
  %12 = ptrtoaddr ptr %2 to i64
  %13 = call nnan { float, float } @llvm.sincos.f32(float %1)
  %14 = tail call contract float asm alignstack inteldialect "", "=x,0"(float %1) nounwind
  br i1 %6, label %15, label %15, !unpredictable !2

15:
  %16 = phi reassoc float [ %1, %3 ], [ %1, %3 ], !note !1
  ret float %16
}

define void @memory(ptr %0, i64 %1) !arg_addr_space !4 {
  %3 = alloca i32, i64 %1, align 16
  %4 = load atomic volatile i32, ptr %0 syncscope("singlethread") unordered, align 4
  store atomic i32 %4, ptr %3 unordered, align 4, !nontemporal !5
  store i8 0, ptr null, align 4294967296
  %5 = atomicrmw volatile uinc_wrap ptr %0, i32 9 acq_rel, align 8
  %6 = atomicrmw fminimum ptr %0, float 1.000000e+00 monotonic, align 4
  %7 = cmpxchg weak volatile ptr %0, ptr null, ptr @0 release monotonic, align 8
  store ptr getelementptr inbounds inrange(-8,8) (i8, ptr @group, i64 8), ptr %0, align 8
  ret void
}

define void @calls(ptr %0) strictfp !arg_addr_space !7 {
  call void @callee(i32 1) strictfp
  call void @resolver() strictfp
  notail call void @chosen() strictfp
  call addrspace(1) void @spaced() strictfp
  call void @llvm.assume(i1 true) strictfp [ "align"(ptr %0, i64 8), "nonnull"(ptr %0) ]
  call void %0() strictfp [ "deopt"() ]
  call void @llvm.experimental.noalias.scope.decl(metadata !6) strictfp
  %2 = call double @llvm.experimental.constrained.fadd.f64(double 1.000000e+00, double 2.000000e+00, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

define void @thunk(ptr %0, ...) !arg_addr_space !7 {
  musttail call void (ptr, ...) %0(ptr %0, ...)
  ret void
}

define i32 @jumps(ptr %0) !arg_addr_space !7 {
  indirectbr ptr %0, [label %tag.1, label %tag.0, label %tag.1]

tag.0:
  %2 = phi i32 [ 1, %1 ], [ %3, %tag.1 ]
  switch i32 %2, label %tag.1 [
    i32 0, label %tag.1
    i32 -1, label %6
  ]

tag.1:
  %3 = phi i32 [ 2, %1 ], [ 2, %1 ], [ %2, %tag.0 ], [ %2, %tag.0 ]
  br label %tag.0

4:
  %5 = add i32 %5, 1
  unreachable

6:
  ret i32 ptrtoint (ptr blockaddress(@jumps, %tag.1) to i32)
}

declare { float, float } @llvm.sincos.f32(float)

declare void @llvm.assume(i1)

declare void @llvm.experimental.noalias.scope.decl(metadata)

declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)

!notes = !{!0, !1}

!0 = !{ptr @0, ptr getelementptr (i8, ptr @0, i64 1), { i64, i8 } { i64 ptrtoint (ptr @1 to i64), i8 0 }, <2 x i8> <i8 1, i8 2>, float 1.000000e+00, i128 -1, ptr null, null}
!1 = distinct !{!1, !"text"}
!2 = !{}
!3 = !{i32 0, i32 0, i32 0}
!4 = !{i32 0, i32 0}
!5 = !{i32 1}
!6 = !{!8}
!7 = !{i32 0}
!8 = distinct !{!8, !9}
!9 = distinct !{!9}
