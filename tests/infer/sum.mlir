// RUN: --target nvptx64-nvidia-cuda --infer-address-spaces --generic-access-remarks
// Every access is through a generic pointer. After inference for nvptx64 or amdgcn, only the load in
// @either is. @sum is called with both spaces; LLVM's own pass does not look across a call.
llvm.func internal @sum(%begin: !llvm.ptr, %n: i64) -> f32 attributes {no_inline} {
  %zero = llvm.mlir.constant(0.0 : f32) : f32
  %end = llvm.getelementptr inbounds %begin[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  llvm.br ^loop(%begin, %zero : !llvm.ptr, f32)
^loop(%p: !llvm.ptr, %total: f32):
  %v = llvm.load %p : !llvm.ptr -> f32
  %more = llvm.fadd %total, %v : f32
  %next = llvm.getelementptr inbounds %p[1] : (!llvm.ptr) -> !llvm.ptr, f32
  %done = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %done, ^exit, ^loop(%next, %more : !llvm.ptr, f32)
^exit:
  llvm.return %more : f32
}

llvm.func @both(%g: !llvm.ptr<1>, %s: !llvm.ptr<3>, %n: i64) {
  %gg = llvm.addrspacecast %g : !llvm.ptr<1> to !llvm.ptr
  %sg = llvm.addrspacecast %s : !llvm.ptr<3> to !llvm.ptr
  %a = llvm.call @sum(%gg, %n) : (!llvm.ptr, i64) -> f32
  %b = llvm.call @sum(%sg, %n) : (!llvm.ptr, i64) -> f32
  %c = llvm.fadd %a, %b : f32
  llvm.store %c, %gg : f32, !llvm.ptr
  llvm.return
}

llvm.func @either(%g: !llvm.ptr<1>, %s: !llvm.ptr<3>, %pick: i1) -> f32 {
  %gg = llvm.addrspacecast %g : !llvm.ptr<1> to !llvm.ptr
  %sg = llvm.addrspacecast %s : !llvm.ptr<3> to !llvm.ptr
  %p = llvm.select %pick, %gg, %sg : i1, !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> f32
  llvm.return %v : f32
}
