// RUN: --target avr --verify-diagnostics

func.func @casts(%p: !ptr.ptr<flash>, %m: memref<4xi8>, %l: !llvm.ptr<flash>) {
  // expected-error @below {{cannot cast from address space 1 (flash) to address space 0 (data) on avr}}
  %0 = ptr.space_cast %p : !ptr.ptr<flash> -> !ptr.ptr<data>
  // expected-error @below {{the spaces are disjoint}}
  %1 = ptr.space_cast %p : !ptr.ptr<flash> -> !ptr.ptr<flash1>
  // expected-error @below {{the spaces are disjoint}}
  %2 = memref.memory_space_cast %m : memref<4xi8> to memref<4xi8, flash>
  // clang emits this for a cast in C.
  %3 = llvm.addrspacecast %l : !llvm.ptr<flash> to !llvm.ptr
  return
}
