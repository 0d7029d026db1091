
define void @constants() !arg_addr_space !0 {
  ret void
}

define void @integers(i64 %0, <4 x i32> %1) !arg_addr_space !1 {
  %3 = add i64 %0, %0
  %4 = add nsw i64 %0, %0
  %5 = sub nuw <4 x i32> %1, %1
  %6 = mul nuw nsw i64 %0, %0
  %7 = shl nuw i64 %0, %0
  %8 = sdiv <4 x i32> %1, %1
  %9 = sdiv exact i64 %0, %0
  %10 = udiv <4 x i32> %1, %1
  %11 = udiv exact i64 %0, %0
  %12 = lshr <4 x i32> %1, %1
  %13 = lshr exact i64 %0, %0
  %14 = ashr <4 x i32> %1, %1
  %15 = ashr exact i64 %0, %0
  %16 = srem i64 %0, %0
  %17 = urem i64 %0, %0
  %18 = and i64 %0, %0
  %19 = or i64 %0, %0
  %20 = or disjoint i64 %0, %0
  %21 = xor <4 x i32> %1, %1
  ret void
}

define void @floats(float %0, <2 x double> %1) !arg_addr_space !1 {
  %3 = fneg float %0
  %4 = fadd fast float %0, %0
  %5 = fsub <2 x double> %1, %1
  %6 = fmul reassoc contract float %0, %0
  %7 = fdiv nnan ninf nsz arcp afn float %0, %0
  %8 = frem float %0, %0
  ret void
}

define void @comparisons(i64 %0, float %1, ptr %2, <4 x i32> %3) !arg_addr_space !2 {
  %5 = icmp eq ptr %2, %2
  %6 = icmp ne <4 x i32> %3, %3
  %7 = icmp slt i64 %0, %0
  %8 = icmp sle i64 %0, %0
  %9 = icmp sgt i64 %0, %0
  %10 = icmp sge i64 %0, %0
  %11 = icmp ult i64 %0, %0
  %12 = icmp ule i64 %0, %0
  %13 = icmp ugt i64 %0, %0
  %14 = icmp uge i64 %0, %0
  %15 = fcmp false float %1, %1
  %16 = fcmp oeq float %1, %1
  %17 = fcmp ogt float %1, %1
  %18 = fcmp oge float %1, %1
  %19 = fcmp olt float %1, %1
  %20 = fcmp ole float %1, %1
  %21 = fcmp one float %1, %1
  %22 = fcmp ord float %1, %1
  %23 = fcmp ueq float %1, %1
  %24 = fcmp ugt float %1, %1
  %25 = fcmp uge float %1, %1
  %26 = fcmp ult float %1, %1
  %27 = fcmp ule float %1, %1
  %28 = fcmp une float %1, %1
  %29 = fcmp uno float %1, %1
  %30 = fcmp ninf true float %1, %1
  %31 = select nsz i1 %5, float %1, float %1
  %32 = select <4 x i1> %6, <4 x i32> %3, <4 x i32> %3
  %33 = freeze i64 %0
  ret void
}

define void @casts(i64 %0, float %1, ptr %2, <4 x i32> %3) !arg_addr_space !2 {
  %5 = trunc i64 %0 to i1
  %6 = trunc nuw nsw i64 %0 to i8
  %7 = sext <4 x i32> %3 to <4 x i64>
  %8 = zext i64 %0 to i128
  %9 = zext nneg i64 %0 to i65
  %10 = fpext float %1 to fp128
  %11 = fptrunc float %1 to bfloat
  %12 = sitofp i64 %0 to double
  %13 = uitofp i64 %0 to half
  %14 = uitofp nneg i64 %0 to float
  %15 = fptosi float %1 to i32
  %16 = fptoui float %1 to i8
  %17 = bitcast <4 x i32> %3 to i128
  %18 = ptrtoint ptr %2 to i64
  %19 = inttoptr i64 %0 to ptr addrspace(1)
  %20 = addrspacecast ptr %2 to ptr addrspace(3)
  ret void
}

define void @aggregates({ i32, [2 x float] } %0, <4 x i32> %1, i8 %2) !arg_addr_space !3 {
  %4 = extractvalue { i32, [2 x float] } %0, 0
  %5 = extractvalue { i32, [2 x float] } %0, 1, 0
  %6 = insertvalue { i32, [2 x float] } %0, float %5, 1, 1
  %7 = extractelement <4 x i32> %1, i8 %2
  %8 = insertelement <4 x i32> %1, i32 %7, i32 %4
  %9 = shufflevector <4 x i32> %1, <4 x i32> %8, <3 x i32> <i32 7, i32 poison, i32 0>
  ret void
}

!0 = !{}
!1 = !{i32 0, i32 0}
!2 = !{i32 0, i32 0, i32 0, i32 0}
!3 = !{i32 0, i32 0, i32 0}
