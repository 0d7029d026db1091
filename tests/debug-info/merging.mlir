// Which of MLIR's copies are one type, and which are not.
// RUN: --split-input-file

// Two bodies under one id, and a copy with no id, are one type.
#self = #llvm.di_composite_type<recId = distinct[7]<>, isRecSelf = true>
#to_self = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self>
#once = #llvm.di_composite_type<recId = distinct[7]<>, tag = DW_TAG_structure_type, name = "List", elements = #to_self>
#to_once = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #once>
#twice = #llvm.di_composite_type<recId = distinct[7]<>, tag = DW_TAG_structure_type, name = "List", elements = #to_once>
#no_id = #llvm.di_composite_type<tag = DW_TAG_structure_type, name = "List", elements = #to_once>
module attributes {test.same = [#once, #twice, #no_id]} {}

// -----

// Under one id but different: each self reference means the type around it.
#self = #llvm.di_composite_type<recId = distinct[0]<>, isRecSelf = true>
#next = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self>
#a = #llvm.di_composite_type<recId = distinct[0]<>, tag = DW_TAG_structure_type, name = "A", elements = #next>
#b = #llvm.di_composite_type<recId = distinct[0]<>, tag = DW_TAG_structure_type, name = "B", elements = #next, #a>
module attributes {test.two = [#a, #b]} {}

// -----

// Alike, with no name, but under two ids.
#self0 = #llvm.di_composite_type<recId = distinct[0]<>, isRecSelf = true>
#self1 = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#a = #llvm.di_composite_type<recId = distinct[0]<>, tag = DW_TAG_structure_type, elements = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self0>>
#b = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, elements = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #self1>>
module attributes {test.two = [#b, #a]} {}

// -----

// A definition and a declaration that share a name and an identifier, and `elements` anywhere.
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int">
#x = #llvm.di_derived_type<tag = DW_TAG_member, name = "x", baseType = #int>
#y = #llvm.di_derived_type<tag = DW_TAG_member, name = "y", baseType = #int>
#first = #llvm.di_composite_type<elements = #x, #y, tag = DW_TAG_class_type, name = "P", identifier = "_ZTS1P">
#middle = #llvm.di_composite_type<tag = DW_TAG_class_type, elements = [#x, #y], name = "P", identifier = "_ZTS1P">
#declared = #llvm.di_composite_type<tag = DW_TAG_class_type, name = "P", flags = FwdDecl, identifier = "_ZTS1P">
module attributes {test.two = [#first, #middle, #declared]} {}

// -----

// A loop's id, and a long list that two types share.
#self = #ptr.node<recId = distinct[3]<>, isRecSelf = true>
#loop = #ptr.node<recId = distinct[3]<>, id = distinct[9]<>, [#self, ["llvm.loop.unroll.count", 4 : i32], null, 1.5 : f32]>
#i = #llvm.di_basic_type<name = "int">
#a = #llvm.di_subroutine_type<types = #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #llvm.di_null_type>
#b = #llvm.di_subroutine_type<types = #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #i, #llvm.di_null_type, flags = Prototyped>
module attributes {test.all = [#loop, #a, #b]} {}
