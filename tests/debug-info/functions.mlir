// Locations of each shape, records, globals, and a wrapper that needs a subprogram of its own.
// RUN:
// RUN: --emit llvm-ir --target amdgcn-amd-amdhsa
// RUN: --unroll-debug-info --target amdgcn-amd-amdhsa
#file = #llvm.di_file<"f.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#tile = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, memorySpace = #gpu.address_space<workgroup>>
#type = #llvm.di_subroutine_type<types = #llvm.di_null_type, #tile>
#f = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "f", file = #file, line = 3, subprogramFlags = "Definition|Optimized", type = #type>
#g = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #file, name = "g", file = #file, line = 20, subprogramFlags = Definition, type = #type>
#block = #llvm.di_lexical_block<scope = #f, file = #file, line = 5, column = 3>
#p = #llvm.di_local_variable<scope = #f, name = "p", arg = 1, type = #tile>
#sum = #llvm.di_local_variable<scope = #block, name = "sum", type = #int>
#done = #llvm.di_label<scope = #f, name = "done", file = #file, line = 9>
#space = #llvm.di_namespace<name = "inner", exportSymbols = false>
#total = #llvm.di_global_variable<scope = #space, name = "total", file = #file, line = 1, type = #int, isDefined = true>

llvm.mlir.global @total(0 : i32) {addr_space = 1 : i32, dbg_exprs = [#llvm.di_global_variable_expression<var = #total, expr = <>>]} : i32

func.func @f(%p: !llvm.ptr<3>) attributes {llvm.emit_c_interface} {
  llvm.intr.dbg.value #p = %p : !llvm.ptr<3> loc("f.c":3:8)
  %a = llvm.load %p : !llvm.ptr<3> -> i32 loc("named"("f.c":4:2))
  %b = arith.muli %a, %a : i32 loc(callsite(fused<#g>["f.c":21:4] at fused<#block>["f.c":6:7]))
  ptr.dbg.record value([%a : i32, %b : i32], #sum, #llvm.di_expression<[DW_OP_LLVM_arg(0), DW_OP_LLVM_arg(1), DW_OP_plus, DW_OP_stack_value]>) loc(fused<#block>["f.c":6:1])
  %c = arith.addi %a, %b : i32 loc(fused["f.c":7:1, "f.c":7:9])
  llvm.intr.dbg.value #sum #llvm.di_expression<[DW_OP_LLVM_convert(32, DW_ATE_signed)]> = %c : i32 loc(fused<#block>["f.c":7:1])
  %d = arith.xori %c, %a : i32 loc(unknown)
  llvm.store %d, %p : i32, !llvm.ptr<3> loc("f.c":8:3 to 9:1)
  llvm.intr.dbg.label #done loc("f.c":9:1)
  return loc("f.c":10:1)
} loc(fused<#f>["f.c":3:1])
