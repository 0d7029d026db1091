; Each index is outside `@table`, though what the code lets LLVM assume says that it is inside.
@table = global [16 x i32] zeroinitializer

define i32 @assumed(i32 noundef %i) {
  %inside = icmp ult i32 %i, 16
  call void @llvm.assume(i1 %inside)
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @trailing(i32 noundef %x) {
  %zeros = call range(i32 0, 32) i32 @llvm.cttz.i32(i32 %x, i1 true)
  %i = lshr i32 %zeros, 1
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @loaded(ptr dereferenceable(4) %from) {
  %i = load i32, ptr %from, !range !{i32 0, i32 2}
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

declare range(i32 0, 16) i32 @index()

define i32 @returned() {
  %i = call i32 @index()
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @passed(i32 range(i32 0, 16) %i) {
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @unreached(i32 %i) {
  %inside = icmp ult i32 %i, 16
  br i1 %inside, label %go, label %never
never:
  unreachable
go:
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

@large = global [65536 x i32] zeroinitializer

define i32 @half(half %h) {
  %i = fptoui half %h to i32
  %p = getelementptr i32, ptr @large, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @assembly(i32 %given) {
  %i = call range(i32 0, 16) i32 asm "", "=r,0"(i32 %given)
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

declare void @use(ptr)

define i32 @never_null(i32 %i, ptr %given) {
entry:
  %inside = icmp ult i32 %i, 16
  br i1 %inside, label %go, label %outside
outside:
  br label %go
go:
  %passed = phi ptr [%given, %entry], [null, %outside]
  call void @use(ptr nonnull noundef %passed)
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @endless(i32 %i) mustprogress {
  %inside = icmp ult i32 %i, 16
  br i1 %inside, label %go, label %spin
spin:
  br label %spin
go:
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}
