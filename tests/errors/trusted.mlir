// With `--trust-spaces`, what a space or the target refuses is only a warning.
// RUN: --target nvptx64-nvidia-cuda --trust-spaces --verify-diagnostics
// RUN: --target nvptx64-nvidia-cuda --trust-spaces --verify-each --convert-to-llvm --verify-diagnostics

func.func @f(%p: !ptr.ptr<shared>, %c: !llvm.ptr<constant>, %v: i32) {
  // expected-warning @below {{the spaces are disjoint}}
  %0 = ptr.space_cast %p : !ptr.ptr<shared> -> !ptr.ptr<global>
  // expected-warning @below {{the space is read-only}}
  llvm.store %v, %c : i32, !llvm.ptr<constant>
  // expected-warning @below {{has the sync scope "agent"}}
  llvm.fence syncscope("agent") acquire
  // expected-warning @below {{allocates in address space 3 (shared)}}
  %1 = memref.alloca() : memref<f32, shared>
  return
}
// expected-warning @below {{has an initializer}}
memref.global @tile : memref<i32, shared> = dense<1>
