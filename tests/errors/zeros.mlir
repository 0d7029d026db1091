// RUN: --target amdgcn-amd-amdhsa --verify-diagnostics

!node = !llvm.struct<(i32, ptr<local>)>
!nodes = !llvm.array<2 x !node>

// expected-error @below {{holds a pointer that starts as zero, but null is -1 in address space 3 (local)}}
llvm.mlir.global @whole(#llvm.zero) {addr_space = 1 : i32} : !nodes
// expected-error @below {{holds a pointer that starts as zero}}
llvm.mlir.global @part([1 : i32, #llvm.zero]) {addr_space = 1 : i32} : !node
llvm.mlir.global @number([0 : i32, #llvm.poison]) {addr_space = 1 : i32} : !node
llvm.mlir.global @meant(#llvm.zero) {addr_space = 1 : i32, ptr.zero_is_address} : !nodes
llvm.mlir.global @flat(#llvm.zero) {addr_space = 1 : i32} : !llvm.struct<(ptr, array<0 x ptr<local>>)>

llvm.func @cleared(%p: !llvm.ptr) {
  // expected-error @below {{holds a zero that is used as a null pointer, but null is -1}}
  %zero = llvm.mlir.zero : !nodes
  llvm.store %zero, %p : !nodes, !llvm.ptr
  llvm.return
}

llvm.func @half_replaced(%p: !llvm.ptr<local>) -> !nodes {
  // expected-error @below {{holds a zero that is used as a null pointer}}
  %zero = llvm.mlir.zero : !nodes
  %half = llvm.insertvalue %p, %zero[0, 1] : !nodes
  llvm.return %half : !nodes
}

llvm.func @replaced(%p: !llvm.ptr<local>, %node: !node) -> !nodes {
  %zero = llvm.mlir.zero : !nodes
  %number = llvm.extractvalue %zero[1, 0] : !nodes
  %half = llvm.insertvalue %p, %zero[0, 1] : !nodes
  %all = llvm.insertvalue %node, %half[1] : !nodes
  llvm.return %all : !nodes
}

llvm.func @taken_out() -> !llvm.ptr<local> {
  // expected-error @below {{holds a zero that is used as a null pointer}}
  %zero = llvm.mlir.zero : !node
  %p = llvm.extractvalue %zero[1] : !node
  llvm.return %p : !llvm.ptr<local>
}

func.func @portable() -> !ptr.ptr<#gpu.address_space<workgroup>> {
  // expected-error @below {{is used as a null pointer, but null is -1 in address space 3 (local)}}
  %zero = llvm.mlir.zero : !ptr.ptr<#gpu.address_space<workgroup>>
  return %zero : !ptr.ptr<#gpu.address_space<workgroup>>
}
