// Numbers and names of spaces that cannot be read.
// RUN: --verify-diagnostics --split-input-file

// expected-error @below {{a space has 24 bits: use a number from 0 to 16777215}}
func.func private @f(!llvm.ptr<16777216>)

// -----
// expected-error @below {{the address space 16777216 is out of range}}
func.func private @f(!ptr.ptr<16777216>)

// -----
// expected-error @below {{the address space 4294967297 is out of range}}
func.func private @f(memref<f32, 4294967297>)

// -----
// expected-error @below {{the address space -1 is out of range}}
func.func private @f(memref<f32, -1>)

// -----
// expected-error @below {{an address space of at most 24 bits}}
llvm.mlir.global external @g() {addr_space = 16777216 : i32} : i32

// -----
// expected-error @below {{a target triple is needed to know the address space `global`}}
func.func private @f(!llvm.ptr<global>)

// -----
// expected-error @below {{its names are flat, global, region, local,}}
module attributes {llvm.target_triple = "amdgcn"} { func.func private @f(!ptr.ptr<shared>) }

// -----
// expected-error @below {{the layout of the target `mipsel` is not known}}
module attributes {llvm.target_triple = "mipsel"} {}

// -----
// expected-error @below {{the data layout is malformed at `p1:32`}}
module attributes {llvm.data_layout = "e-p1:32"} {}

// -----
// expected-error @below {{is not valid}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}
