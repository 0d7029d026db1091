// RUN: --emit llvm-ir --verify-diagnostics --split-input-file

llvm.func @f(%a: f32, %b: f64) {
  // expected-error @below {{'llvm.intr.pow' op operand #1 must be f32, but is f64}}
  %0 = llvm.intr.pow(%a, %b) : (f32, f64) -> f32
  llvm.return
}

// -----
llvm.func @f(%a: i32) {
  // expected-error @below {{result must be a float, or a vector of them, but is i32}}
  %0 = llvm.intr.sin(%a) : (i32) -> i32
  llvm.return
}

// -----
llvm.func @f(%a: f32) {
  // expected-error @below {{takes 3 operands, but has 1}}
  %0 = llvm.intr.fma(%a) : (f32) -> f32
  llvm.return
}

// -----
llvm.func @f(%a: i32) {
  // expected-error @below {{must give a struct of 2 fields, but gives i32}}
  %0 = "llvm.intr.sadd.with.overflow"(%a, %a) : (i32, i32) -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr, %n: i64) {
  // expected-error @below {{requires the attribute `isVolatile`}}
  "llvm.intr.memcpy"(%p, %p, %n) : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}

// -----
llvm.func @f(%a: i32) {
  // expected-error @below {{expected an i1}}
  %0 = "llvm.intr.abs"(%a) <{is_int_min_poison = 2 : i8}> : (i32) -> i32
  llvm.return
}

// -----
llvm.func @f(%p: !llvm.ptr, %m: vector<2xi1>) {
  // expected-error @below {{needs an alignment that is a power of two}}
  %0 = llvm.intr.masked.load %p, %m {alignment = 3 : i32} : (!llvm.ptr, vector<2xi1>) -> vector<2xf32>
  llvm.return
}

// -----
llvm.func @f(%a: i32, %c: i1) {
  // expected-error @below {{must give i32, but gives i1}}
  %0 = nvvm.vote.sync ballot %a, %c -> i1
  llvm.return
}

// -----
module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  llvm.func @f() {
    // expected-error @below {{'nvvm.barrier0' op has no meaning on amdgcn-amd-amdhsa}}
    nvvm.barrier0
    llvm.return
  }
}

// -----
module attributes {llvm.target_triple = "nvptx64-nvidia-cuda"} {
  llvm.func @f(%p: !llvm.ptr<4>, %b: i8, %n: i32) {
    // expected-error @below {{'llvm.intr.memset' op}}
    "llvm.intr.memset"(%p, %b, %n) <{isVolatile = false}> : (!llvm.ptr<4>, i8, i32) -> ()
    llvm.return
  }
}

// -----
llvm.func @f() {
  // expected-error @below {{unknown op `nvvm.wgmma.fence.aligned`}}
  nvvm.wgmma.fence.aligned
  llvm.return
}
