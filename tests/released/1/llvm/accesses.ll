target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g = global [4 x i32] [i32 1, i32 2, i32 undef, i32 poison]
@z = global { i32, ptr, <2 x float> } zeroinitializer
@u = global i64 undef
@p = global ptr poison
@s = constant [3 x i8] c"ab\00"
@e = global ptr getelementptr inbounds nuw (i8, ptr @g, i64 4)
@sum = global i64 add nuw (i64 ptrtoint (ptr @g to i64), i64 1)
@x = global i64 xor (i64 ptrtoint (ptr @g to i64), i64 3)
@v = global <4 x i32> splat (i32 3)
@h = global [2 x half] [half 0xH3C00, half 0xH4000]
@n = global ptr addrspace(1) inttoptr (i64 64 to ptr addrspace(1))

define i32 @accesses(ptr align 8 dereferenceable(16) noalias nonnull noundef %0, ptr addrspace(1) readonly %1) "frame-pointer"="all" "target-features"="+sse2,+avx" "flag" "target-cpu"="x86-64" "tune-cpu"="generic" convergent mustprogress nofree noinline norecurse nounwind optnone uwtable willreturn !arg_addr_space !0 {
  %3 = load i32, ptr %0, align 4
  %4 = load volatile i32, ptr %0, align 2
  %5 = load atomic i32, ptr %0 acquire, align 4
  %6 = load atomic volatile i32, ptr %0 syncscope("singlethread") seq_cst, align 8
  %7 = load atomic i32, ptr %0 unordered, align 4
  %8 = load i32, ptr addrspace(1) %1, align 4, !range !1, !invariant.load !2, !nontemporal !3, !noundef !2
  %9 = load ptr, ptr %0, align 8, !nonnull !2, !dereferenceable !4, !invariant.group !2, !align !5
  %10 = load <2 x float>, ptr @z, align 8
  %11 = load atomic i32, ptr %0 syncscope("other") monotonic, align 4
  store i32 %3, ptr %0, align 4
  store volatile i32 %4, ptr %0, align 1
  store atomic i32 %5, ptr %0 release, align 4
  store atomic volatile i32 %6, ptr %0 syncscope("singlethread") seq_cst, align 4
  store atomic i32 %7, ptr %0 unordered, align 4
  store i32 %8, ptr getelementptr (i8, ptr @g, i64 8), align 4, !nontemporal !3, !invariant.group !2
  store { i32, ptr } { i32 1, ptr @g }, ptr %9, align 8
  store [2 x i8] zeroinitializer, ptr %9, align 1
  store i8 undef, ptr %9, align 1
  store <2 x i8> poison, ptr %9, align 2
  store i64 sub nsw (i64 ptrtoint (ptr @g to i64), i64 ptrtoint (ptr @z to i64)), ptr %9, align 8
  %12 = atomicrmw add ptr %0, i32 1 syncscope("singlethread") monotonic, align 4
  %13 = cmpxchg ptr %0, i32 0, i32 1 acq_rel acquire, align 4
  fence syncscope("singlethread") release
  %14 = tail call fastcc noundef signext i8 @callee(ptr align 4 byval(i32) nonnull %0, i8 zeroext 1) memory(read) "site"="1" cold nobuiltin nounwind
  ret i32 %11
}

define internal fastcc signext i8 @callee(ptr align 4 byval(i32) %0, i8 returned zeroext %1) memory(argmem: read) "denormal-fp-math"="preserve-sign" "no-nans-fp-math"="true" alwaysinline nosync section "hot" align 32 !arg_addr_space !6 {
  ret i8 %1
}

declare noalias ptr @allocate(i64 allocalign, i64) allockind("alloc,uninitialized,aligned") allocsize(1) memory(inaccessiblemem: readwrite) "alloc-family"="own" inlinehint

declare void @sret(ptr dead_on_unwind sret({ i64, i64 }) writable writeonly, i32 inreg) minsize noreturn null_pointer_is_valid optsize

!0 = !{i32 0, i32 1}
!1 = !{i32 0, i32 9}
!2 = !{}
!3 = !{i32 1}
!4 = !{i64 4}
!5 = !{i64 8}
!6 = !{i32 0, i32 0}
