; What the compilers' programs leave out. LLVM must make the same of this and of our copy of it.
source_filename = "every\22thing\FF.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm "# one"
module asm "# two"

%outer = type <{ %inner, [2 x %"with space"], %0 }>
%inner = type { i8, <2 x ptr> }
%"with space" = type {}
%0 = type { half, bfloat }
%unknown = type opaque

$group = comdat largest
$"odd group" = comdat nodeduplicate

@0 = private unnamed_addr constant [3 x i8] c"\00\\\FF"
@5 = internal global ptr @0
@group = weak_odr dso_local global %outer zeroinitializer, comdat, align 4294967296
@partly = global %outer <{ %inner { i8 -1, <2 x ptr> <ptr @5, ptr getelementptr (i8, ptr @0, i32 1)> }, [2 x %"with space"] undef, %0 { half 0xH7E01, bfloat 1.5 } }>
@far = external dllimport global %unknown
@local = thread_local(localexec) local_unnamed_addr addrspace(270) externally_initialized global i1 true, section "s", partition "p", code_model "small", no_sanitize_address, comdat($"odd group"), !note !0, !note !1 #1
@floats = constant { float, double, x86_fp80, fp128 } { float 0x7FF4000000000000, double -0.0, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000 }
@integers = constant { i8, i64, i128, <2 x i16> } { i8 255, i64 18446744073709551615, i128 u0xFFFFFFFFFFFFFFFFF, <2 x i16> splat (i16 7) }
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @callee to i64), i64 ptrtoaddr (ptr @relative to i64)) to i32)
@unchecked = constant ptr no_cfi @callee
@early = constant ptr blockaddress(@jumps, %second)
@inside = hidden alias i8, getelementptr inbounds (i8, ptr @0, i64 2)
@elsewhere = alias i8, addrspacecast (ptr @0 to ptr addrspace(271))
@chosen = weak_odr ifunc void (), ptr @resolver

declare !note !0 extern_weak cc 10 void @callee(ptr byval(%inner) align 8, i8 signext "own"="1" "flag") unnamed_addr
declare void @images(target("spirv.Image", void, 1, 0), target("spirv.Sampler"))
declare void @spaced() addrspace(1)
declare dereferenceable_or_null(18446744073709551615) ptr @widest(ptr align 4294967296 dereferenceable(9223372036854775808)) align 4294967296
declare i32 @personality(...)
declare range(i32 -1, 5) i32 @facts(ptr captures(address, ret: provenance) initializes((0, 4), (8, 12)), float nofpclass(nan ninf), i64) allocsize(2) alignstack(16) memory(read, argmem: readwrite)

define ptr @resolver() gc "shadow-stack" personality ptr @personality {
  ret ptr null
}

define <2 x i64> @vectors(<2 x ptr> %pointers, ptr %base, <vscale x 4 x i32> %scalable) #0 {
  %each = getelementptr nusw nuw %inner, <2 x ptr> %pointers, <2 x i64> <i64 1, i64 2>, i32 1
  %spread = getelementptr i8, ptr %base, <2 x i32> zeroinitializer
  %least = getelementptr i8, ptr %base, i32 -2147483648
  %same = icmp eq <2 x ptr> %each, %spread
  %cast = addrspacecast <2 x ptr> %each to <2 x ptr addrspace(272)>
  %numbers = ptrtoint <2 x ptr addrspace(272)> %cast to <2 x i64>
  %mixed = shufflevector <2 x i64> %numbers, <2 x i64> poison, <2 x i32> <i32 poison, i32 0>
  %first = shufflevector <vscale x 4 x i32> %scalable, <vscale x 4 x i32> splat (i32 1), <vscale x 4 x i32> zeroinitializer
  %chosen = select <2 x i1> %same, <2 x i64> %mixed, <2 x i64> <i64 ptrtoint (ptr @0 to i64), i64 0>
  ret <2 x i64> %chosen
}

define float @flags(i32, float %x, ptr %list) {
  %2 = trunc nuw nsw i32 %0 to i8
  uitofp nneg i8 %2 to float
  %10 = icmp samesign ult i32 %0, 7
  %always = fcmp nnan true float %x, %3
  %wide = fpext fast float %x to double
  %rest = frem ninf nsz double %wide, 2.5
  %frozen = freeze double %rest
  %next = va_arg ptr %list, i64
  %address = ptrtoaddr ptr %list to i64
  %pair = call nnan { float, float } @llvm.sincos.f32(float %x)
  %assembled = tail call contract float asm alignstack inteldialect "", "=x,0"(float %x) nounwind
  br i1 %10, label %end, label %end, !unpredictable !{}

end:
  %result = phi reassoc float [ %x, %1 ], [ %x, %1 ], !note !1
  ret float %result
}

define void @memory(ptr %p, i64 %count) {
  %slots = alloca i32, i64 %count, align 16
  %unordered = load atomic volatile i32, ptr %p syncscope("singlethread") unordered, align 4
  store atomic i32 %unordered, ptr %slots unordered, align 4, !nontemporal !{i32 1}
  store i8 0, ptr null, align 4294967296
  %wrapped = atomicrmw volatile uinc_wrap ptr %p, i32 9 acq_rel, align 8
  %least = atomicrmw fminimum ptr %p, float 1.0 monotonic, align 4
  %swapped = cmpxchg weak volatile ptr %p, ptr null, ptr @0 release monotonic, align 8
  store ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @group, i64 8), ptr %p, align 8
  ret void
}

define void @calls(ptr %p) strictfp {
  call void @callee(i32 1) strictfp
  call void @resolver() strictfp
  notail call void @chosen() strictfp
  call addrspace(1) void @spaced() strictfp
  call void @llvm.assume(i1 true) strictfp [ "align"(ptr %p, i64 8), "nonnull"(ptr %p) ]
  call void %p() strictfp [ "deopt"() ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2) strictfp
  %sum = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

define void @thunk(ptr %p, ...) {
  musttail call void (ptr, ...) %p(ptr %p, ...)
  ret void
}

define i32 @jumps(ptr %to) {
entry:
  indirectbr ptr %to, [label %first, label %second, label %first]

second:
  %later = phi i32 [ 1, %entry ], [ %sooner, %first ]
  switch i32 %later, label %first [ i32 0, label %first
                                    i32 -1, label %stop ]

first:
  %sooner = phi i32 [ 2, %entry ], [ 2, %entry ], [ %later, %second ], [ %later, %second ]
  br label %second

dead:
  %own = add i32 %own, 1
  unreachable

stop:
  ret i32 ptrtoint (ptr blockaddress(@jumps, %first) to i32)
}

declare { float, float } @llvm.sincos.f32(float)
declare void @llvm.assume(i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)

attributes #0 = { nounwind uwtable(sync) vscale_range(1,16) alignstack=8 "empty"="" "target-cpu"="x86-64" }
attributes #1 = { "bss-section"="b" }

!notes = !{!0, !1}

!0 = !{ptr @0, ptr getelementptr (i8, ptr @0, i64 1), { i64, i8 } { i64 ptrtoint (ptr @5 to i64), i8 0 }, <2 x i8> <i8 1, i8 2>, float 1.0, i128 -1, ptr null, null}
!1 = distinct !{!1, !"text"}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
