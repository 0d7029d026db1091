define void @f() {
  call void @llvm.trap(), i1
  ret void
}
