// RUN: --target wasm32 --verify-diagnostics
// RUN: --target wasm64 --verify-diagnostics

func.func @f(%e: !ptr.ptr<externref>, %v: !llvm.ptr<variable>, %p: !llvm.ptr) {
  // expected-error @below {{a pointer in this space is a handle}}
  %0 = ptr.load %e : !ptr.ptr<externref> -> i32
  // expected-error @below {{a pointer in this space is a handle}}
  %1 = llvm.load %v : !llvm.ptr<variable> -> i32
  // expected-error @below {{pointers in this space are not integers}}
  %2 = ptr.ptr_to_int %e : !ptr.ptr<externref> -> i32
  // expected-error @below {{the spaces are disjoint}}
  %3 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<externref>
  return
}
