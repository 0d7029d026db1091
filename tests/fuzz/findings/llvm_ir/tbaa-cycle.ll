define void @f(ptr %p) {
  store i8 0, ptr %p, !tbaa !0
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"char", !1, i64 0}
