// RUN: --target x86_64 --verify-diagnostics

func.func @casts(%p: !ptr.ptr<gs>, %m: memref<4xi8>, %l: !llvm.ptr<gs>, %short: !ptr.ptr<ptr32_uptr>) {
  // expected-error @below {{the spaces are disjoint}}
  %0 = ptr.space_cast %p : !ptr.ptr<gs> -> !ptr.ptr<0>
  // expected-error @below {{the spaces are disjoint}}
  %1 = memref.memory_space_cast %m : memref<4xi8> to memref<4xi8, fs>
  %2 = llvm.addrspacecast %l : !llvm.ptr<gs> to !llvm.ptr
  %3 = ptr.space_cast %short : !ptr.ptr<ptr32_uptr> -> !ptr.ptr<0>
  return
}
