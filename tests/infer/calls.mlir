// Signatures change where callers agree, and functions are cloned where they do not.
// RUN: --target amdgcn-amd-amdhsa --infer-address-spaces --generic-access-remarks
!shared = !llvm.ptr<3>

// Null joins the one real space. 0 is an address there, so `nonnull` goes, and null is odd, so `align` does.
llvm.func internal @agreed(%p: !llvm.ptr {llvm.align = 4 : i64, llvm.noalias, llvm.returned},
                           %q: !llvm.ptr {llvm.align = 4 : i64, llvm.nonnull}) -> !llvm.ptr {
  llvm.store %p, %q : !llvm.ptr, !llvm.ptr
  llvm.return %p : !llvm.ptr
}

llvm.func internal @recursive(%p: !llvm.ptr, %more: i1) -> !llvm.ptr {
  llvm.cond_br %more, ^again, ^done(%p : !llvm.ptr)
^again:
  %next = llvm.getelementptr inbounds %p[1] : (!llvm.ptr) -> !llvm.ptr, i1
  %flag = llvm.load %next : !llvm.ptr -> i1
  %found = llvm.call @recursive(%next, %flag) : (!llvm.ptr, i1) -> !llvm.ptr
  llvm.br ^done(%found : !llvm.ptr)
^done(%result: !llvm.ptr):
  llvm.return %result : !llvm.ptr
}

llvm.func hidden @exported(%p: !llvm.ptr, %v: i1) {
  llvm.store %v, %p : i1, !llvm.ptr
  llvm.return
}

// No remark: the linker drops the original.
llvm.func linkonce_odr @inline(%p: !llvm.ptr, %v: i1) {
  llvm.store %v, %p : i1, !llvm.ptr
  llvm.return
}

llvm.func weak @replaceable(%p: !llvm.ptr, %v: i1) {
  llvm.store %v, %p : i1, !llvm.ptr
  llvm.return
}

llvm.func internal @in_a_table(%p: !llvm.ptr, %v: i1) {
  llvm.store %v, %p : i1, !llvm.ptr
  llvm.return
}

llvm.mlir.global constant @table() : !llvm.ptr {
  %f = llvm.mlir.addressof @in_a_table : !llvm.ptr
  llvm.return %f : !llvm.ptr
}

llvm.func internal @tail(%p: !llvm.ptr, %v: i1) {
  llvm.call musttail @exported(%p, %v) : (!llvm.ptr, i1) -> ()
  llvm.return
}

// It has the name that a clone would get.
llvm.func @exported_local()

llvm.func amdgpu_kernelcc @kernel(%out: !llvm.ptr, %tile: !shared, %v: i1) {
  %p = llvm.addrspacecast %tile : !shared to !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %none = llvm.call @agreed(%null, %p) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %same = llvm.call @agreed(%p, %p) : (!llvm.ptr, !llvm.ptr {llvm.nonnull}) -> !llvm.ptr
  %in_tile = llvm.call @recursive(%same, %v) : (!llvm.ptr, i1) -> !llvm.ptr
  %in_out = llvm.call @recursive(%out, %v) : (!llvm.ptr, i1) -> !llvm.ptr
  llvm.call @exported(%in_tile, %v) : (!llvm.ptr, i1) -> ()
  llvm.call @inline(%in_out, %v) : (!llvm.ptr, i1) -> ()
  llvm.call @replaceable(%p, %v) : (!llvm.ptr, i1) -> ()
  llvm.call @in_a_table(%p, %v) : (!llvm.ptr, i1) -> ()
  llvm.call @tail(%p, %v) : (!llvm.ptr, i1) -> ()
  llvm.return
}
