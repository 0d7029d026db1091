#di_file = #llvm.di_file<"list.c" in "/src", checksumkind = CSK_MD5, checksum = "e3163b9bed5ac6d58c35db154b429ef5">
#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "unsigned int", sizeInBits = 32, encoding = DW_ATE_unsigned>
#di_enumerator = #ptr.di_enumerator<name = "LEAF", value = 0>
#di_enumerator1 = #ptr.di_enumerator<name = "INNER", value = 1>
#di_composite_type = #llvm.di_composite_type<isUniqued = true, tag = DW_TAG_enumeration_type, name = "kind", file = #di_file, line = 1, baseType = #di_basic_type, sizeInBits = 32, elements = #di_enumerator, #di_enumerator1>
#di_basic_type1 = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#di_compile_unit = #llvm.di_compile_unit<recId = distinct[0]<>, isRecSelf = true>
#di_global_variable = #llvm.di_global_variable<name = "calls", scope = #di_compile_unit, file = #di_file, line = 3, type = #di_basic_type1, isLocalToUnit = true, isDefined = true>
#di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = #llvm.di_expression<>>
#di_compile_unit1 = #llvm.di_compile_unit<recId = distinct[0]<>, id = distinct[1]<>, sourceLanguage = DW_LANG_C11, file = #di_file, producer = "Debian clang version 22.1.8 (1~deb12u1)", isOptimized = true, emissionKind = Full, splitDebugInlining = false, nameTableKind = None, enums = #di_composite_type, globals = #di_global_variable_expression>
#node = #ptr.node<[7 : i32, "Dwarf Version", 5 : i32]>
#node1 = #ptr.node<[2 : i32, "Debug Info Version", 3 : i32]>
#node2 = #ptr.node<[1 : i32, "wchar_size", 4 : i32]>
#node3 = #ptr.node<[8 : i32, "PIC Level", 2 : i32]>
#node4 = #ptr.node<[7 : i32, "PIE Level", 2 : i32]>
#node5 = #ptr.node<[7 : i32, "uwtable", 2 : i32]>
#node6 = #ptr.node<[7 : i32, "debug-info-assignment-tracking", true]>
#node7 = #ptr.node<["Debian clang version 22.1.8 (1~deb12u1)"]>
#node8 = #ptr.node<["Simple C/C++ TBAA"]>
#node9 = #ptr.node<["omnipotent char", #node8, 0 : i64]>
#node10 = #ptr.node<["int", #node9, 0 : i64]>
#node11 = #ptr.node<[#node10, #node10, 0 : i64]>
#di_composite_type1 = #llvm.di_composite_type<recId = distinct[2]<>, isRecSelf = true>
#di_derived_type = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_composite_type1, sizeInBits = 64>
#di_derived_type1 = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", scope = #di_composite_type1, file = #di_file, line = 2, baseType = #di_derived_type, sizeInBits = 64>
#di_derived_type2 = #llvm.di_derived_type<tag = DW_TAG_member, name = "kind", scope = #di_composite_type1, file = #di_file, line = 2, baseType = #di_composite_type, sizeInBits = 32, offsetInBits = 64>
#di_subrange = #llvm.di_subrange<count = 2 : i64>
#di_composite_type2 = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #di_basic_type1, sizeInBits = 64, elements = #di_subrange>
#di_derived_type3 = #llvm.di_derived_type<tag = DW_TAG_member, name = "values", scope = #di_composite_type1, file = #di_file, line = 2, baseType = #di_composite_type2, sizeInBits = 64, offsetInBits = 96>
#di_composite_type3 = #llvm.di_composite_type<recId = distinct[2]<>, tag = DW_TAG_structure_type, name = "list", file = #di_file, line = 2, sizeInBits = 192, elements = #di_derived_type1, #di_derived_type2, #di_derived_type3>
#di_derived_type4 = #llvm.di_derived_type<tag = DW_TAG_const_type, baseType = #di_composite_type3>
#di_derived_type5 = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_derived_type4, sizeInBits = 64>
#di_subroutine_type = #llvm.di_subroutine_type<types = #di_basic_type1, #di_derived_type5>
#di_subprogram = #llvm.di_subprogram<recId = distinct[3]<>, isRecSelf = true>
#di_local_variable = #llvm.di_local_variable<name = "list", arg = 1, scope = #di_subprogram, file = #di_file, line = 5, type = #di_derived_type5>
#di_local_variable1 = #llvm.di_local_variable<name = "all", scope = #di_subprogram, file = #di_file, line = 6, type = #di_basic_type1>
#di_subprogram1 = #llvm.di_subprogram<recId = distinct[3]<>, id = distinct[4]<>, name = "sum", scope = #di_file, file = #di_file, line = 5, type = #di_subroutine_type, scopeLine = 5, flags = "Prototyped|AllCallsDescribed", subprogramFlags = "Definition|Optimized", compileUnit = #di_compile_unit1, keyInstructions = true, retainedNodes = #di_local_variable, #di_local_variable1>
#di_location = #ptr.di_location<scope = #di_subprogram1>
#di_location1 = #ptr.di_location<line = 6, column = 13, scope = #di_subprogram1>
#di_location2 = #ptr.di_location<line = 6, column = 13, scope = #di_subprogram1, atomGroup = 1, atomRank = 2>
#di_location3 = #ptr.di_location<line = 6, column = 13, scope = #di_subprogram1, atomGroup = 2, atomRank = 1>
#di_lexical_block = #llvm.di_lexical_block<scope = #di_subprogram1, file = #di_file, line = 7, column = 3>
#di_location4 = #ptr.di_location<line = 7, column = 3, scope = #di_lexical_block, atomGroup = 10, atomRank = 1>
#di_location5 = #ptr.di_location<line = 7, column = 3, scope = #di_lexical_block, atomGroup = 11, atomRank = 1>
#di_subprogram2 = #llvm.di_subprogram<recId = distinct[5]<>, isRecSelf = true>
#di_local_variable2 = #llvm.di_local_variable<name = "at", arg = 1, scope = #di_subprogram2, file = #di_file, line = 4, type = #di_derived_type5>
#di_subprogram3 = #llvm.di_subprogram<recId = distinct[5]<>, id = distinct[6]<>, name = "total", scope = #di_file, file = #di_file, line = 4, type = #di_subroutine_type, scopeLine = 4, flags = "Prototyped|AllCallsDescribed", subprogramFlags = "LocalToUnit|Definition|Optimized", compileUnit = #di_compile_unit1, keyInstructions = true, retainedNodes = #di_local_variable2>
#di_lexical_block1 = #llvm.di_lexical_block<scope = #di_lexical_block, file = #di_file, line = 7, column = 3>
#di_location6 = #ptr.di_location<id = distinct[7]<>, line = 7, column = 42, scope = #di_lexical_block1>
#di_location7 = #ptr.di_location<scope = #di_subprogram3, inlinedAt = #di_location6>
#di_location8 = #ptr.di_location<line = 4, column = 61, scope = #di_subprogram3, inlinedAt = #di_location6>
#di_location9 = #ptr.di_location<line = 4, column = 57, scope = #di_subprogram3, inlinedAt = #di_location6>
#di_location10 = #ptr.di_location<line = 4, column = 73, scope = #di_subprogram3, inlinedAt = #di_location6>
#di_location11 = #ptr.di_location<line = 4, column = 71, scope = #di_subprogram3, inlinedAt = #di_location6, atomGroup = 1, atomRank = 2>
#di_location12 = #ptr.di_location<line = 7, column = 39, scope = #di_lexical_block1, atomGroup = 5, atomRank = 2>
#node12 = #ptr.node<["any pointer", #node9, 0 : i64]>
#node13 = #ptr.node<["p1 _ZTS4list", #node12, 0 : i64]>
#node14 = #ptr.node<["list", #node13, 0 : i64, #node10, 8 : i64, #node9, 12 : i64]>
#node15 = #ptr.node<[#node14, #node13, 0 : i64]>
#di_location13 = #ptr.di_location<line = 7, column = 29, scope = #di_lexical_block1, atomGroup = 6, atomRank = 2>
#di_location14 = #ptr.di_location<line = 7, column = 3, scope = #di_lexical_block, atomGroup = 3, atomRank = 1>
#di_location15 = #ptr.di_location<line = 7, column = 3, scope = #di_lexical_block>
#di_location16 = #ptr.di_location<line = 7, column = 52, scope = #di_lexical_block>
#node16 = #ptr.node<["llvm.loop.mustprogress"]>
#node17 = #ptr.node<["llvm.loop.unroll.disable"]>
#node18 = #ptr.node<recId = distinct[8]<>, isRecSelf = true>
#node19 = #ptr.node<recId = distinct[8]<>, id = distinct[9]<>, [#node18, #di_location15, #di_location16, #node16, #node17]>
#di_location17 = #ptr.di_location<line = 7, column = 3, scope = #di_lexical_block, atomGroup = 4, atomRank = 1>
#di_location18 = #ptr.di_location<line = 8, column = 3, scope = #di_subprogram1, atomGroup = 9, atomRank = 1>
module attributes {llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-pc-linux-gnu", ptr.named_metadata = [["llvm.dbg.cu", #di_compile_unit1], ["llvm.module.flags", #node, #node1, #node2, #node3, #node4, #node5, #node6], ["llvm.ident", #node7], ["llvm.errno.tbaa", #node11]], ptr.source_filename = "list.c"} {
  llvm.mlir.global internal unnamed_addr @calls(0 : i32) {alignment = 4 : i64, dbg_exprs = [#di_global_variable_expression]} : i32
  llvm.func local_unnamed_addr @sum(%arg0: !llvm.ptr {llvm.noundef, llvm.readonly, ptr.captures = "address_is_null"}) -> i32 attributes {dso_local, no_unwind, passthrough = ["nofree", "norecurse", "nosync", ["memory", "readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none"], "uwtable", ["min-legal-vector-width", "0"], ["no-trapping-math", "true"], ["stack-protector-buffer-size", "8"], ["target-features", "+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87"]], target_cpu = "x86-64", tune_cpu = "generic"} {
    %0 = llvm.mlir.addressof @calls : !llvm.ptr
    %1 = llvm.mlir.constant(1 : i32) : i32
    %2 = llvm.mlir.zero : !llvm.ptr
    %3 = llvm.mlir.constant(12 : i64) : i64
    %4 = llvm.mlir.constant(16 : i64) : i64
    llvm.intr.dbg.value #di_local_variable = %arg0 : !llvm.ptr loc(fused<#di_location>["list.c":0:0])
    %5 = llvm.load %0 {alignment = 4 : i64, ptr.metadata = {tbaa = #node11}} : !llvm.ptr -> i32 loc(fused<#di_location1>["list.c":6:13])
    %6 = llvm.add %5, %1 overflow<nsw> : i32 loc(fused<#di_location2>["list.c":6:13])
    llvm.store %6, %0 {alignment = 4 : i64, ptr.metadata = {tbaa = #node11}} : i32, !llvm.ptr loc(fused<#di_location3>["list.c":6:13])
    llvm.intr.dbg.value #di_local_variable1 = %6 : i32 loc(fused<#di_location>["list.c":0:0])
    llvm.intr.dbg.value #di_local_variable = %arg0 : !llvm.ptr loc(fused<#di_location>["list.c":0:0])
    %7 = llvm.icmp "eq" %arg0, %2 : !llvm.ptr loc(fused<#di_location4>["list.c":7:3])
    llvm.cond_br %7, ^bb2(%6 : i32), ^bb1(%6, %arg0 : i32, !llvm.ptr) loc(fused<#di_location5>["list.c":7:3])
  ^bb1(%8: i32, %9: !llvm.ptr):
    llvm.intr.dbg.value #di_local_variable1 = %8 : i32 loc(fused<#di_location>["list.c":0:0])
    llvm.intr.dbg.value #di_local_variable = %9 : !llvm.ptr loc(fused<#di_location>["list.c":0:0])
    llvm.intr.dbg.value #di_local_variable2 = %9 : !llvm.ptr loc(fused<#di_location7>["list.c":0:0])
    %10 = llvm.getelementptr inbounds|nuw %9[%3] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc(fused<#di_location8>["list.c":4:61])
    %11 = llvm.load %10 {alignment = 4 : i64, ptr.metadata = {tbaa = #node11}} : !llvm.ptr -> i32 loc(fused<#di_location9>["list.c":4:57])
    %12 = llvm.getelementptr inbounds|nuw %9[%4] : (!llvm.ptr, i64) -> !llvm.ptr, i8 loc(fused<#di_location10>["list.c":4:73])
    %13 = llvm.load %12 {alignment = 4 : i64, ptr.metadata = {tbaa = #node11}} : !llvm.ptr -> i32 loc(fused<#di_location10>["list.c":4:73])
    %14 = llvm.add %11, %8 : i32 loc(fused<#di_location11>["list.c":4:71])
    %15 = llvm.add %14, %13 : i32 loc(fused<#di_location12>["list.c":7:39])
    llvm.intr.dbg.value #di_local_variable1 = %15 : i32 loc(fused<#di_location>["list.c":0:0])
    %16 = llvm.load %9 {alignment = 8 : i64, ptr.metadata = {tbaa = #node15}} : !llvm.ptr -> !llvm.ptr loc(fused<#di_location13>["list.c":7:29])
    llvm.intr.dbg.value #di_local_variable = %16 : !llvm.ptr loc(fused<#di_location>["list.c":0:0])
    %17 = llvm.icmp "eq" %16, %2 : !llvm.ptr loc(fused<#di_location14>["list.c":7:3])
    llvm.cond_br %17, ^bb2(%15 : i32), ^bb1(%15, %16 : i32, !llvm.ptr) {ptr.metadata = {llvm.loop = #node19}} loc(fused<#di_location17>["list.c":7:3])
  ^bb2(%18: i32 loc(fused<#di_location>["list.c":0:0])):
    llvm.return %18 : i32 loc(fused<#di_location18>["list.c":8:3])
  } loc(fused<#di_subprogram1>[])
}
