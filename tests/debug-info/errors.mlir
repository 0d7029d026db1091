// RUN: --split-input-file --verify-diagnostics --emit llvm-ir --target amdgcn-amd-amdhsa

// expected-error @+1 {{no `#llvm.di_composite_type` defines this `recId`}}
#self = #llvm.di_composite_type<recId = distinct[0]<>, isRecSelf = true>

// -----

// expected-error @+1 {{`isRecSelf` needs a `recId`}}
#self = #llvm.di_composite_type<isRecSelf = true>

// -----

#self = #llvm.di_composite_type<recId = distinct[0]<>, isRecSelf = true>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, name = "Next", baseType = #self>
#a = #llvm.di_composite_type<recId = distinct[0]<>, tag = DW_TAG_structure_type, name = "A", elements = #next>
#b = #llvm.di_composite_type<recId = distinct[0]<>, tag = DW_TAG_structure_type, name = "B", elements = #next>
// expected-error @+1 {{used as `baseType` of the DIDerivedType "Next", by this op, stands in none of the types that have its `recId`}}
llvm.func @f() attributes {ptr.metadata = {about = #next}}

// -----

// expected-error @+1 {{`#llvm.di_basic_type` has no field `colour`}}
#int = #llvm.di_basic_type<name = "int", colour = 3>

// -----

// expected-error @+1 {{the field `name` is given twice}}
#int = #llvm.di_basic_type<name = "int", name = "long">

// -----

// expected-error @+1 {{`DW_TAG_struct` is no DWARF tag}}
#s = #llvm.di_composite_type<tag = DW_TAG_struct>

// -----

// expected-error @+1 {{`Shiny` is no debug-info flag}}
#s = #llvm.di_composite_type<tag = DW_TAG_union_type, flags = "Public|Shiny">

// -----

// expected-error @+1 {{this is out of range for `line`}}
#s = #llvm.di_composite_type<tag = DW_TAG_union_type, line = 4294967296>

// -----

#file = #llvm.di_file<"a.c" in "">
// expected-error @+1 {{`baseType` of a DIDerivedType must be a type, but is a DIFile}}
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #file>

// -----

// expected-error @+1 {{`scope` of the DILocalVariable "x" must be a subprogram or a lexical block, but is null}}
#x = #llvm.di_local_variable<name = "x">

// -----

// expected-error @+1 {{`DW_OP_LLVM_fragment` takes 2 arguments}}
#e = #llvm.di_expression<[DW_OP_LLVM_fragment(0)]>

// -----

#file = #llvm.di_file<"a.c" in "">
llvm.func @f(%x: i32) {
  // expected-error @+1 {{needs a DILocalVariable, but has a DIFile}}
  llvm.intr.dbg.value #file = %x : i32
  llvm.return
}

// -----

#declared = #llvm.di_subprogram<name = "f">
// expected-error @+1 {{the subprogram of a function with a body must be a definition}}
llvm.func @f() {
  llvm.return
} loc(fused<#declared>["a.c":1:1])

// -----

#p = #llvm.di_derived_type<tag = DW_TAG_pointer_type, sizeInBits = 64, memorySpace = #llvm.address_space<3>>
// expected-error @+1 {{has a `sizeInBits` that is not that of address space 3 (local)}}
module attributes {ptr.named_metadata = [["types", #p]]} {}

// -----

// expected-error @+1 {{`distinct[0]` held something else before}}
module attributes {test.ids = [distinct[0]<1>, distinct[0]<2>]} {}
