
define void @addresses(ptr %0, i32 %1, i64 %2, <2 x i64> %3) !arg_addr_space !0 {
  %5 = alloca float, i32 %1
  %6 = alloca { i8, [4 x { i16, double }] }, i64 %2, align 16, addrspace(5)
  %7 = alloca inalloca i8, i32 %1
  %8 = getelementptr float, ptr %0, i64 %2
  %9 = getelementptr inbounds { i8, [4 x { i16, double }] }, ptr %0, i64 %2, i32 1, i32 %1, i32 1
  %10 = getelementptr nusw i8, ptr %0, i32 -3
  %11 = getelementptr nuw { i8, [4 x { i16, double }] }, ptr addrspace(5) %6, i32 0, i32 1
  %12 = getelementptr inbounds nuw ptr, ptr %0, i32 2
  %13 = getelementptr i16, ptr %0, <2 x i64> %3
  ret void
}

define void @accesses(ptr %0, i32 %1) !arg_addr_space !1 {
  %3 = load { i8, [4 x { i16, double }] }, ptr %0
  %4 = load volatile i32, ptr %0, align 2, !nontemporal !2
  %5 = load ptr addrspace(1), ptr %0, !invariant.load !3, !invariant.group !3
  %6 = load atomic float, ptr %0 unordered, align 4
  %7 = load atomic i64, ptr %0 syncscope("workgroup") acquire, align 8
  store { i8, [4 x { i16, double }] } %3, ptr %0
  store volatile i32 %1, ptr addrspace(1) %5, align 1, !nontemporal !2
  store i32 %1, ptr %0, !invariant.group !3
  store atomic i32 %1, ptr %0 syncscope("agent") release, align 4
  ret void
}

define void @atomics(ptr %0, i32 %1, float %2) !arg_addr_space !4 {
  %4 = atomicrmw xchg ptr %0, ptr %0 monotonic
  %5 = atomicrmw volatile add ptr %0, i32 %1 syncscope("block") acquire, align 8
  %6 = atomicrmw sub ptr %0, i32 %1 release
  %7 = atomicrmw and ptr %0, i32 %1 acq_rel
  %8 = atomicrmw nand ptr %0, i32 %1 seq_cst
  %9 = atomicrmw or ptr %0, i32 %1 seq_cst
  %10 = atomicrmw xor ptr %0, i32 %1 seq_cst
  %11 = atomicrmw max ptr %0, i32 %1 seq_cst
  %12 = atomicrmw min ptr %0, i32 %1 seq_cst
  %13 = atomicrmw umax ptr %0, i32 %1 seq_cst
  %14 = atomicrmw umin ptr %0, i32 %1 seq_cst
  %15 = atomicrmw uinc_wrap ptr %0, i32 %1 seq_cst
  %16 = atomicrmw udec_wrap ptr %0, i32 %1 seq_cst
  %17 = atomicrmw usub_cond ptr %0, i32 %1 seq_cst
  %18 = atomicrmw usub_sat ptr %0, i32 %1 seq_cst
  %19 = atomicrmw fadd ptr %0, float %2 monotonic
  %20 = atomicrmw fsub ptr %0, float %2 monotonic
  %21 = atomicrmw fmax ptr %0, float %2 monotonic
  %22 = atomicrmw fmin ptr %0, float %2 monotonic
  %23 = atomicrmw fmaximum ptr %0, float %2 monotonic
  %24 = atomicrmw fminimum ptr %0, float %2 monotonic
  %25 = cmpxchg ptr %0, i32 %1, i32 %5 acq_rel monotonic
  %26 = cmpxchg weak volatile ptr %0, ptr %0, ptr %4 syncscope("singlethread") seq_cst acquire, align 8
  fence seq_cst
  fence syncscope("agent") release
  ret void
}

define float @branches(i1 %0, i32 %1, float %2) !arg_addr_space !4 {
  br i1 %0, label %5, label %4

4:
  br i1 %0, label %10, label %7, !prof !5

5:
  %6 = phi i32 [ %1, %3 ], [ %1, %5 ]
  switch i32 %6, label %9 [
    i32 -1, label %10
    i32 0, label %5
    i32 2147483647, label %8
  ], !prof !6

7:
  switch i32 %1, label %10 [
  ]

8:
  br label %10

9:
  unreachable

10:
  %11 = phi float [ %2, %4 ], [ %2, %5 ], [ %2, %7 ], [ %2, %8 ]
  ret float %11
}

!0 = !{i32 0, i32 0, i32 0, i32 0}
!1 = !{i32 0, i32 0}
!2 = !{i32 1}
!3 = !{}
!4 = !{i32 0, i32 0, i32 0}
!5 = !{!"branch_weights", i32 1, i32 2000}
!6 = !{!"branch_weights", i32 0, i32 5, i32 3, i32 1}
