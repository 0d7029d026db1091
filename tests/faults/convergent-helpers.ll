; For: nvptx64.
; Right: @wait, @outer and @unknown may reach a barrier, and become convergent. @plain does not.
target triple = "nvptx64-nvidia-cuda"
define void @outer() {
  call void @wait()
  ret void
}
define void @wait() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
define void @plain() {
  ret void
}
define void @unknown(ptr %f) {
  call void %f()
  ret void
}
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
