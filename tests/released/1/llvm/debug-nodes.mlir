#di_file = #llvm.di_file<"caf\C3\A9 \22q\22.c" in "C:\\src", source = "">
#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed, flags = BigEndian>
#di_string_type = #llvm.di_string_type<tag = DW_TAG_string_type, name = "text", stringLengthExp = #llvm.di_expression<[DW_OP_push_object_address, DW_OP_deref]>, sizeInBits = 8>
#di_generic_subrange = #llvm.di_generic_subrange<count = #llvm.di_expression<[DW_OP_over]>, lowerBound = -1 : i64, stride = 4 : i64>
#di_composite_type = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #di_basic_type, dataLocation = #llvm.di_expression<[DW_OP_push_object_address]>, rank = 2 : i64, elements = #di_generic_subrange>
#di_subrange_type = #ptr.di_subrange_type<name = "small", sizeInBits = 32, baseType = #di_basic_type, lowerBound = -3 : i64, upperBound = 9 : i64>
#di_fixed_point_type = #ptr.di_fixed_point_type<name = "third", sizeInBits = 32, encoding = DW_ATE_signed_fixed, kind = Rational, numerator = 1, denominator = 3>
#di_subroutine_type = #llvm.di_subroutine_type<callingConvention = DW_CC_nocall, types = null>
#node = #ptr.node<["btf_decl_tag", "hot"]>
#di_compile_unit = #llvm.di_compile_unit<recId = distinct[0]<>, isRecSelf = true>
#di_subprogram = #llvm.di_subprogram<id = distinct[1]<>, name = "f", scope = #di_file, file = #di_file, line = 3, type = #di_subroutine_type, subprogramFlags = "Definition|Optimized", compileUnit = #di_compile_unit, annotations = #node>
#di_common_block = #llvm.di_common_block<scope = #di_subprogram, name = "both">
#di_global_variable = #llvm.di_global_variable<name = "low", scope = #di_common_block, line = 0, type = #di_basic_type, isDefined = true>
#di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = #llvm.di_expression<>>
#di_global_variable1 = #llvm.di_global_variable<name = "high", scope = #di_compile_unit, line = 0, type = #di_basic_type, isLocalToUnit = true, isDefined = true>
#di_global_variable_expression1 = #llvm.di_global_variable_expression<var = #di_global_variable1, expr = #llvm.di_expression<[DW_OP_plus_uconst(2)]>>
#di_module = #llvm.di_module<name = "m", isDecl = true>
#di_imported_entity = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #di_compile_unit, entity = #di_module>
#di_macro = #ptr.di_macro<type = DW_MACINFO_define, line = 1, name = "N", value = "3">
#di_macro_file = #ptr.di_macro_file<file = #di_file, nodes = #di_macro>
#di_compile_unit1 = #llvm.di_compile_unit<recId = distinct[0]<>, id = distinct[2]<>, sourceLanguage = DW_LANG_Fortran95, file = #di_file, isOptimized = false, emissionKind = Full, dwoId = 18446744073709551615, splitDebugInlining = false, retainedTypes = #di_basic_type, #di_string_type, #di_composite_type, #di_subrange_type, #di_fixed_point_type, globals = #di_global_variable_expression, #di_global_variable_expression1, imports = #di_imported_entity, macros = #di_macro_file>
#node1 = #ptr.node<[2 : i32, "Debug Info Version", 3 : i32]>
#node2 = #ptr.node<recId = distinct[3]<>, isRecSelf = true>
#node3 = #ptr.node<[#node2]>
#node4 = #ptr.node<recId = distinct[3]<>, id = distinct[4]<>, isUniqued = true, [#node3, #pliron.attr<"llvm.symbol_addr <@table : llvm.ptr (0)>">, 1.500000e+00 : f32, -1 : i128, null, true]>
#di_lexical_block = #llvm.di_lexical_block<scope = #di_subprogram, line = 1>
#di_lexical_block1 = #llvm.di_lexical_block<id = distinct[5]<>, scope = #di_subprogram, line = 1>
#node5 = #ptr.node<[0 : i64, "first"]>
#node6 = #ptr.node<[8 : i64, "second"]>
#each_node = #ptr.each_node<[#node5, #node6]>
#di_subprogram1 = #llvm.di_subprogram<name = "outside", type = #di_subroutine_type>
#di_assign_id = #ptr.di_assign_id<id = distinct[6]<>>
#di_local_variable = #llvm.di_local_variable<name = "slot", scope = #di_subprogram, type = #di_basic_type>
#di_location = #ptr.di_location<scope = #di_subprogram>
#node7 = #ptr.node<[]>
#di_local_variable1 = #llvm.di_local_variable<name = "i", scope = #di_subprogram, type = #di_basic_type>
#di_derived_type = #llvm.di_derived_type<tag = DW_TAG_pointer_type, sizeInBits = 64, dwarfAddressSpace = 0>
#di_local_variable2 = #llvm.di_local_variable<name = "p", scope = #di_subprogram, type = #di_derived_type>
#di_lexical_block_file = #llvm.di_lexical_block_file<isUniqued = true, scope = #di_subprogram, file = #di_file, discriminator = 0>
#di_location1 = #ptr.di_location<line = 4, column = 2, scope = #di_lexical_block_file, isImplicitCode = true>
#node8 = #ptr.node<recId = distinct[7]<>, isRecSelf = true>
#node9 = #ptr.node<recId = distinct[7]<>, id = distinct[8]<>, [#node8, #di_location]>
module attributes {ptr.named_metadata = [["llvm.dbg.cu", #di_compile_unit1], ["llvm.module.flags", #node1], ["odd name", #node4, #node3, #di_lexical_block, #di_lexical_block1]], ptr.source_filename = "nodes.c"} {
  llvm.mlir.global external @table(0 : i32) {dbg_exprs = [#di_global_variable_expression, #di_global_variable_expression1], ptr.metadata = {type = #each_node}} : i32
  llvm.func @outside() loc(fused<#di_subprogram1>[])
  llvm.func @f(%arg0: i32, %arg1: !llvm.ptr) {
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.poison : i1
    %2 = llvm.mlir.constant(0 : i32) : i32
    %3 = llvm.mlir.constant(7 : i32) : i32
    %4 = llvm.alloca %0 x i32 {alignment = 4 : i64, ptr.metadata = {DIAssignID = #di_assign_id}} : (i32) -> !llvm.ptr
    ptr.dbg.record assign(%1 : i1, #di_local_variable, #llvm.di_expression<>, #di_assign_id, %4 : !llvm.ptr, #llvm.di_expression<>) loc(fused<#di_location>["caf\C3\A9 \22q\22.c":0:0])
    ptr.dbg.record value(#node7, #di_local_variable1, #llvm.di_expression<>) loc(fused<#di_location>["caf\C3\A9 \22q\22.c":0:0])
    llvm.intr.dbg.value #di_local_variable1 #llvm.di_expression<[DW_OP_plus_uconst(4), DW_OP_stack_value]> = %5 : i32 loc(fused<#di_location>["caf\C3\A9 \22q\22.c":0:0])
    ptr.dbg.record declare_value(%arg1 : !llvm.ptr, #di_local_variable2, #llvm.di_expression<>) loc(fused<#di_location>["caf\C3\A9 \22q\22.c":0:0])
    %5 = llvm.add %arg0, %0 : i32
    llvm.br ^bb1(%2 : i32) loc(fused<#di_location1>["caf\C3\A9 \22q\22.c":4:2])
  ^bb1(%6: i32 loc(fused<#di_location>["caf\C3\A9 \22q\22.c":0:0])):
    ptr.dbg.record value([%6 : i32, %3 : i32], #di_local_variable1, #llvm.di_expression<[DW_OP_LLVM_arg(0), DW_OP_LLVM_arg(1), DW_OP_mul, DW_OP_stack_value]>) loc(fused<#di_location>["caf\C3\A9 \22q\22.c":0:0])
    %7 = llvm.add %6, %0 : i32
    %8 = llvm.icmp "slt" %7, %arg0 : i32
    llvm.cond_br %8, ^bb1(%7 : i32), ^bb2 {ptr.metadata = {llvm.loop = #node9}}
  ^bb2:
    llvm.call @outside() : () -> () loc(fused<#di_location>["caf\C3\A9 \22q\22.c":0:0])
    llvm.return
  } loc(fused<#di_subprogram>[])
  llvm.func @inlined_into() {
    llvm.return loc(fused<#di_location>["caf\C3\A9 \22q\22.c":0:0])
  }
}
