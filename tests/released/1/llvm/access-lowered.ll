
@print3_i32_format = private constant [10 x i8] c"%d %d %d\0A\00"
@print4_i64_format = private constant [17 x i8] c"%ld %ld %ld %ld\0A\00"

declare ptr @calloc(i64, i64)

declare void @free(ptr)

define ptr @step(ptr %0, i8 %1) !arg_addr_space !0 {
  %3 = getelementptr nusw i8, ptr %0, i8 %1
  ret ptr %3
}

define i32 @main() !arg_addr_space !1 {
  %1 = call ptr @calloc(i64 32, i64 1)
  %2 = getelementptr inbounds i8, ptr %1, i64 8
  %3 = getelementptr nuw i8, ptr %1, i64 16
  %4 = call ptr @step(ptr %2, i8 -7)
  store i64 578437695752307201, ptr %1
  %5 = load i32, ptr %4, align 1
  %6 = load volatile i32, ptr %1
  %7 = load i32, ptr %2, !nontemporal !2
  call void @print3_i32(i32 %5, i32 %6, i32 %7)
  store atomic float 1.000000e+00, ptr %2 release, align 4
  %8 = load atomic i32, ptr %2 syncscope("singlethread") acquire, align 4
  store volatile ptr %2, ptr %3
  %9 = load ptr, ptr %3
  %10 = load i32, ptr %9
  %11 = ptrtoint ptr %1 to i64
  %12 = ptrtoint ptr %9 to i64
  %13 = sub i64 %11, %12
  %14 = trunc i64 %13 to i8
  %15 = sext i8 %14 to i32
  call void @print3_i32(i32 %8, i32 %10, i32 %15)
  %16 = inttoptr i64 4294967312 to ptr
  %17 = ptrtoint ptr %16 to i64
  %18 = ptrtoint ptr null to i64
  %19 = sub nuw i64 %17, %18
  %20 = ptrtoint ptr null to i64
  %21 = ptrtoint ptr %16 to i64
  %22 = sub nsw i64 %20, %21
  %23 = ptrtoint ptr %16 to i64
  %24 = ptrtoint ptr null to i64
  %25 = sub i64 %23, %24
  %26 = trunc i64 %25 to i32
  %27 = zext i32 %26 to i64
  %28 = ptrtoint ptr %1 to i64
  %29 = ptrtoint ptr %2 to i64
  %30 = sub i64 %28, %29
  %31 = sext i64 %30 to i128
  %32 = lshr i128 %31, 64
  %33 = trunc i128 %32 to i64
  call void @print4_i64(i64 %19, i64 %22, i64 %27, i64 %33)
  call void @free(ptr %1)
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @print3_i32(i32 %0, i32 %1, i32 %2) !arg_addr_space !3 {
  %4 = call i32 (ptr, ...) @printf(ptr @print3_i32_format, i32 %0, i32 %1, i32 %2)
  ret void
}

define void @print4_i64(i64 %0, i64 %1, i64 %2, i64 %3) !arg_addr_space !4 {
  %5 = call i32 (ptr, ...) @printf(ptr @print4_i64_format, i64 %0, i64 %1, i64 %2, i64 %3)
  ret void
}

!0 = !{i32 0, i32 0}
!1 = !{}
!2 = !{i32 1}
!3 = !{i32 0, i32 0, i32 0}
!4 = !{i32 0, i32 0, i32 0, i32 0}
