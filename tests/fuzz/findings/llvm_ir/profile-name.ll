define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !{!"label", i32 90, i32 10}
a:
  ret void
}
