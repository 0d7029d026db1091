// MLIR's ops for intrinsics are narrowed and listed as the calls are.
// RUN: --target nvptx64-nvidia-cuda --infer-address-spaces --generic-access-errors --verify-diagnostics
llvm.func ptx_kernelcc @kernel(%p: !llvm.ptr, %mask: vector<4xi1>, %v: vector<4xi32>) {
  "llvm.intr.prefetch"(%p) <{rw = 0 : i32, hint = 0 : i32, cache = 1 : i32}> : (!llvm.ptr) -> ()
  // expected-error @+2 {{this access by an intrinsic in @kernel stays generic}}
  // expected-note @+1 {{no form of this intrinsic for address space 1 (global)}}
  "llvm.intr.masked.compressstore"(%v, %p, %mask) : (vector<4xi32>, !llvm.ptr, vector<4xi1>) -> ()
  llvm.return
}

llvm.func @promised(%p: !llvm.ptr, %v: i32) {
  llvm.store %v, %p : i32, !llvm.ptr
  %thread = nvvm.read.ptx.sreg.tid.x : i32
  %is = llvm.call_intrinsic "llvm.nvvm.isspacep.shared"(%p) : (!llvm.ptr) -> i1
  llvm.intr.assume %is : i1
  llvm.return
}
