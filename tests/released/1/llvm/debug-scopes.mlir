#di_namespace = #llvm.di_namespace<name = "inner", exportSymbols = false>
#di_file = #llvm.di_file<"f.c" in "/src">
#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#di_global_variable = #llvm.di_global_variable<name = "total", scope = #di_namespace, file = #di_file, line = 1, type = #di_basic_type, isDefined = true>
#di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = #llvm.di_expression<>>
#di_derived_type = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_basic_type, memorySpace = #gpu.address_space<workgroup>>
#di_subroutine_type = #llvm.di_subroutine_type<types = #llvm.di_null_type, #di_derived_type>
#di_compile_unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #di_file, isOptimized = true, emissionKind = Full>
#di_subprogram = #llvm.di_subprogram<id = distinct[1]<>, name = "f", scope = #di_file, file = #di_file, line = 3, type = #di_subroutine_type, subprogramFlags = "Definition|Optimized", compileUnit = #di_compile_unit>
#di_local_variable = #llvm.di_local_variable<name = "p", arg = 1, scope = #di_subprogram, type = #di_derived_type>
#di_subprogram1 = #llvm.di_subprogram<id = distinct[2]<>, name = "g", scope = #di_file, file = #di_file, line = 20, type = #di_subroutine_type, subprogramFlags = Definition, compileUnit = #di_compile_unit>
#di_lexical_block = #llvm.di_lexical_block<scope = #di_subprogram, file = #di_file, line = 5, column = 3>
#di_local_variable1 = #llvm.di_local_variable<name = "sum", scope = #di_lexical_block, type = #di_basic_type>
#di_label = #llvm.di_label<scope = #di_subprogram, name = "done", file = #di_file, line = 9>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  llvm.mlir.global external @total(0 : i32) {addr_space = 1 : i32, dbg_exprs = [#di_global_variable_expression]} : i32
  func.func @f(%arg0: !llvm.ptr<3> loc("<stdin>":21:67)) attributes {llvm.emit_c_interface} {
    llvm.intr.dbg.value #di_local_variable = %arg0 : !llvm.ptr<3> loc("f.c":3:8)
    %0 = llvm.load %arg0 : !llvm.ptr<3> -> i32 loc("named"("f.c":4:2))
    %1 = arith.muli %0, %0 : i32 loc(callsite(fused<#di_subprogram1>["f.c":21:4] at fused<#di_lexical_block>["f.c":6:7]))
    ptr.dbg.record value([%0 : i32, %1 : i32], #di_local_variable1, #llvm.di_expression<[DW_OP_LLVM_arg(0), DW_OP_LLVM_arg(1), DW_OP_plus, DW_OP_stack_value]>) loc(fused<#di_lexical_block>["f.c":6:1])
    %2 = arith.addi %0, %1 : i32 loc(fused["f.c":7:1, "f.c":7:9])
    llvm.intr.dbg.value #di_local_variable1 #llvm.di_expression<[DW_OP_LLVM_convert(32, DW_ATE_signed)]> = %2 : i32 loc(fused<#di_lexical_block>["f.c":7:1])
    %3 = arith.xori %2, %0 : i32 loc(unknown)
    llvm.store %3, %arg0 : i32, !llvm.ptr<3> loc("f.c":8:3 to 9:1)
    llvm.intr.dbg.label #di_label loc("f.c":9:1)
    func.return loc("f.c":10:1)
  } loc(fused<#di_subprogram>["f.c":3:1])
}
