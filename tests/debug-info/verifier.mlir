// RUN: --split-input-file --verify-diagnostics --target amdgcn-amd-amdhsa
// What LLVM's verifier would refuse, ours does, with no writer involved.

llvm.func @range(%p: !llvm.ptr) {
  // expected-error @below {{`!range` must be a tuple that holds pairs of different integers}}
  %0 = llvm.load %p {ptr.metadata = {range = [1 : i32, 1 : i32]}} : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @tbaa(%p: !llvm.ptr) {
  // expected-error @below {{`!tbaa` must be a tuple that holds a base type}}
  %0 = llvm.load %p {ptr.metadata = {tbaa = #ptr.node<[1 : i32]>}} : !llvm.ptr -> i32
  llvm.return
}

// -----
llvm.func @no_dictionary() {
  // expected-error @below {{`ptr.metadata` must be a dictionary}}
  llvm.return {ptr.metadata = 1}
}

// -----
// expected-error @below {{`dbg_exprs` must be an array of `#llvm.di_global_variable_expression`}}
llvm.mlir.global @g(0 : i32) {dbg_exprs = ["g"]} : i32

// -----
// expected-error @below {{a module flag must be a behaviour from 1 to 8}}
module attributes {ptr.named_metadata = [["llvm.module.flags", ["x"]]]} {}

// -----
module attributes {ptr.named_metadata = [["llvm.module.flags", [1 : i32, "x", 1 : i32]]]} {
  // expected-error @below {{the module flag "x" is given twice}}
  llvm.module_flags [#llvm.mlir.module_flag<error, "x", 2 : i32>]
}

// -----
// expected-error @below {{`#ptr.each_node` can only be attached}}
module attributes {ptr.named_metadata = [["notes", #ptr.each_node<[#ptr.node<[]>]>]]} {}

// -----
// expected-error @below {{`llvm.ident` must be a string}}
module attributes {llvm.ident = 1} {}

// -----
llvm.func @null() {
  // expected-error @below {{cannot be null metadata}}
  %0 = ptr.llvm.metadata(unit) : !llvm.metadata
  llvm.return
}

// -----
// expected-error @below {{the subprogram of a function with a body must be a definition}}
func.func @declared() { return } loc(fused<#llvm.di_subprogram<name = "declared">>["a.c":1:1])

// -----
#wide = #llvm.di_derived_type<tag = DW_TAG_pointer_type, sizeInBits = 64, memorySpace = 3>
// expected-error @below {{has a `sizeInBits` that is not that of address space 3 (local)}}
llvm.func @wide() attributes {note = #wide}

// -----
// expected-error @below {{@absent}}
llvm.func @associated() attributes {ptr.metadata = {associated = [@absent]}}
