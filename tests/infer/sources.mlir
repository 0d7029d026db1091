// Where a space can be learned, and where it must not be.
// RUN: --target amdgcn-amd-amdhsa --infer-address-spaces --generic-access-errors --trust-spaces --split-input-file --verify-diagnostics
llvm.mlir.global private constant @text("abc")

llvm.func amdgpu_kernelcc @known(%table: !llvm.ptr<4>, %tile: !llvm.ptr<3>, %mask: i64) {
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %v = llvm.load %text : !llvm.ptr -> i8
  %from_host = llvm.load %table : !llvm.ptr<4> -> !llvm.ptr
  llvm.store %v, %from_host : i8, !llvm.ptr
  %shared = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %aligned = llvm.call_intrinsic "llvm.ptrmask.p0.i64"(%shared, %mask) : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.store %v, %aligned : i8, !llvm.ptr
  %masked = llvm.intr.ptrmask %shared, %mask : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.store %v, %masked : i8, !llvm.ptr
  %one = llvm.mlir.constant(1 : i32) : i32
  %zero = llvm.mlir.constant(0 : i64) : i64
  %slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr<5>
  llvm.store %zero, %slot : i64, !llvm.ptr<5>
  llvm.store %shared, %slot : !llvm.ptr, !llvm.ptr<5>
  %again = llvm.load %slot : !llvm.ptr<5> -> !llvm.ptr
  llvm.store %v, %again : i8, !llvm.ptr
  llvm.return
}

// -----

// This constant is not the host's work, and what it holds is not global.
llvm.mlir.global internal @tile() {addr_space = 3 : i32} : i32
// expected-warning @below {{starts with the address of @tile}}
llvm.mlir.global private constant @row() {addr_space = 4 : i32} : !llvm.ptr {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %wide = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  llvm.return %wide : !llvm.ptr
}

llvm.func amdgpu_kernelcc @unknown(%v: i32) {
  %row = llvm.mlir.addressof @row : !llvm.ptr<4>
  // expected-note @below {{loaded from memory that is not tracked}}
  %p = llvm.load %row : !llvm.ptr<4> -> !llvm.ptr
  // expected-error @below {{this store in @unknown stays generic}}
  llvm.store %v, %p : i32, !llvm.ptr
  llvm.return
}
