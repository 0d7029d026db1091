// RUN: --target x86_64 --verify-diagnostics
// RUN: --target aarch64 --verify-diagnostics

func.func @f(%p: !ptr.ptr<ptr32_sptr>, %l: !llvm.ptr<ptr32_uptr>, %v: i32) {
  // expected-error @below {{the space lacks this atomic operation}}
  %0 = ptr.atomic_rmw add %p, %v monotonic : !ptr.ptr<ptr32_sptr>, i32
  // expected-error @below {{the space lacks this atomic operation}}
  %1 = ptr.load %p atomic acquire alignment = 4 : !ptr.ptr<ptr32_sptr> -> i32
  // expected-error @below {{the space lacks this atomic operation}}
  llvm.store %v, %l atomic seq_cst {alignment = 4 : i64} : i32, !llvm.ptr<ptr32_uptr>
  llvm.store %v, %l : i32, !llvm.ptr<ptr32_uptr>
  return
}
