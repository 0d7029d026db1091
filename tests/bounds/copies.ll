; RUN: --input-format llvm-ir --check-bounds='policy=skip unknown=error' --verify-each --emit llvm-ir
target triple = "x86_64-unknown-linux-gnu"

@table = internal global [4 x { i8, i32 }] zeroinitializer

define i32 @field(i32 %i) memory(read) willreturn {
  %p = getelementptr inbounds [4 x { i8, i32 }], ptr @table, i32 0, i32 %i, i32 1
  %v = load i32, ptr %p
  ret i32 %v
}

define void @fill(ptr dereferenceable(16) %to, i64 %bytes) {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %bytes, i1 false)
  ret void
}

define <4 x i32> @lanes(ptr dereferenceable(12) %from, <4 x i1> %mask) {
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %mask, <4 x i32> poison)
  ret <4 x i32> %v
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
