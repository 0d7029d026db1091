// RUN: --target nvptx64-nvidia-cuda --verify-diagnostics

func.func @handles(%p: !ptr.ptr<tensor>, %m: memref<i32, 6>, %l: !llvm.ptr<tensor>, %v: i32) {
  // expected-error @below {{a pointer in this space is a handle}}
  %0 = ptr.load %p : !ptr.ptr<tensor> -> i32
  // expected-error @below {{use the target's intrinsics for it}}
  %1 = memref.load %m[] : memref<i32, 6>
  // expected-error @below {{a pointer in this space is a handle}}
  llvm.store %v, %l : i32, !llvm.ptr<tensor>
  return
}

func.func @casts(%p: !llvm.ptr, %g: !llvm.ptr<global>) {
  // expected-error @below {{the spaces are disjoint}}
  %0 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<tensor>
  // expected-error @below {{the spaces are disjoint}}
  %1 = llvm.addrspacecast %g : !llvm.ptr<global> to !llvm.ptr<constant>
  // expected-error @below {{the target has no such space}}
  %2 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<2>
  return
}

func.func @scopes(%p: !ptr.ptr<global>, %l: !llvm.ptr<global>, %v: i32) {
  // expected-error @below {{its word for that scope is "device"}}
  ptr.store %v, %p atomic syncscope("agent") release alignment = 4 : i32, !ptr.ptr<global>
  // expected-error @below {{its scopes are "singlethread", "block", "cluster", "device"}}
  ptr.fence syncscope("galaxy") acquire
  // expected-error @below {{its word for that scope is "block"}}
  %0 = llvm.atomicrmw add %l, %v syncscope("workgroup") monotonic : !llvm.ptr<global>, i32
  // expected-error @below {{the whole system without `syncscope`}}
  llvm.fence syncscope("system") acquire
  return
}

// expected-error @below {{OpenCL's numbers are 0 private, 1 global, 2 constant}}
llvm.func @copied(%p: !llvm.ptr<constant>) attributes {nvvm.kernel, passthrough = [["kernel_arg_addr_space", "4"]]} {
  llvm.return
}
