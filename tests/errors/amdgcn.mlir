// RUN: --target amdgcn-amd-amdhsa --verify-diagnostics

func.func @atomics(%p: !ptr.ptr<constant>, %l: !llvm.ptr<constant_32bit>) {
  // expected-error @below {{the space lacks this atomic operation}}
  %0 = ptr.load %p atomic acquire alignment = 4 : !ptr.ptr<constant> -> i32
  // expected-error @below {{the space lacks this atomic operation}}
  %1 = llvm.load %l atomic monotonic {alignment = 4 : i64} : !llvm.ptr<constant_32bit> -> i32
  return
}

func.func @handles(%p: !ptr.ptr<buffer_resource>, %m: memref<i32, 9>, %l: !llvm.ptr<region>) {
  // expected-error @below {{a pointer in this space is a handle}}
  %0 = ptr.load %p : !ptr.ptr<buffer_resource> -> i32
  // expected-error @below {{a pointer in this space is a handle}}
  %1 = memref.load %m[] : memref<i32, 9>
  // expected-error @below {{a pointer in this space is a handle}}
  %2 = llvm.load %l : !llvm.ptr<region> -> i32
  return
}

func.func @casts(%fat: !llvm.ptr<7>, %resource: !llvm.ptr<8>) {
  // expected-error @below {{the spaces are disjoint}}
  %0 = llvm.addrspacecast %fat : !llvm.ptr<7> to !llvm.ptr<8>
  // expected-error @below {{the spaces are disjoint}}
  %1 = llvm.addrspacecast %fat : !llvm.ptr<7> to !llvm.ptr
  // expected-error @below {{the spaces are disjoint}}
  %2 = llvm.addrspacecast %resource : !llvm.ptr<8> to !llvm.ptr<9>
  return
}

func.func @scopes(%l: !llvm.ptr<global>) {
  // expected-error @below {{its word for that scope is "workgroup"}}
  ptr.fence syncscope("block") acquire
  // expected-error @below {{its word for that scope is "agent"}}
  %0 = llvm.load %l atomic syncscope("device") acquire {alignment = 4 : i64} : !llvm.ptr<global> -> i32
  return
}

llvm.func @zero_as_null(%p: !llvm.ptr<local>) -> !llvm.ptr<private> {
  // expected-error @below {{null is -1 in address space 3 (local)}}
  %0 = llvm.mlir.zero : !llvm.ptr<local>
  %1 = llvm.icmp "eq" %p, %0 : !llvm.ptr<local>
  // expected-error @below {{use `#ptr.null` or cast the generic null}}
  %2 = llvm.mlir.zero : !llvm.ptr<private>
  llvm.return %2 : !llvm.ptr<private>
}

llvm.func @flat_stack(%n: i32) {
  // expected-error @below {{the stack of amdgcn-amd-amdhsa is in address space 5 (private)}}
  %0 = llvm.alloca %n x f32 : (i32) -> !llvm.ptr
  llvm.return
}

// expected-error @below {{starts as zero, but null is -1 in address space 3 (local)}}
llvm.mlir.global @head(#llvm.zero) {addr_space = 1 : i32} : !llvm.ptr<local>
llvm.mlir.global @flat_head(#llvm.zero) {addr_space = 1 : i32} : !llvm.ptr

// expected-error @below {{has an initializer, but memory in address space 3 (local) starts undefined}}
llvm.mlir.global @named(1 : i32) {addr_space = #llvm.address_space<local>} : i32
