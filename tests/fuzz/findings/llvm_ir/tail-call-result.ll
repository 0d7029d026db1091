define void @thunk(ptr %p, ...) {
  musttail call i32 (ptr, ...) %p(ptr %p, ...)
  ret void
}
