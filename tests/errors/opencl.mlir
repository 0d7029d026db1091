// RUN: --target spirv64 --verify-diagnostics
// RUN: --target spirv32 --verify-diagnostics
// RUN: --target spir --verify-diagnostics
// RUN: --target spir64 --verify-diagnostics

func.func @f(%c: !ptr.ptr<constant>, %l: !llvm.ptr<local>, %odd: !ptr.ptr<14>, %v: i32) {
  // expected-error @below {{cannot store i32 to address space 2 (constant)}}
  ptr.store %v, %c : i32, !ptr.ptr<constant>
  // expected-error @below {{the spaces are disjoint}}
  %0 = ptr.space_cast %c : !ptr.ptr<constant> -> !ptr.ptr<#ptr.generic_space>
  // expected-error @below {{the spaces are disjoint}}
  %1 = llvm.addrspacecast %l : !llvm.ptr<local> to !llvm.ptr<global>
  // expected-error @below {{the target has no such space}}
  %2 = ptr.load %odd : !ptr.ptr<14> -> i32
  // expected-error @below {{its word for that scope is "device"}}
  llvm.fence syncscope("agent") acquire
  return
}

// expected-error @below {{argument #0 points into address space 0 (private)}}
llvm.func spir_kernelcc @unqualified(%p: !llvm.ptr) { llvm.return }

// expected-error @below {{cannot be in address space 0 (private)}}
memref.global @misplaced : memref<i32, #gpu.address_space<private>> = uninitialized
// clang emits this for a global in C.
llvm.mlir.global @from_c(1 : i32) : i32
