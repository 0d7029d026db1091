target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@total = addrspace(1) global i32 0, !dbg !0

define void @f(ptr addrspace(3) %0) !dbg !1 !arg_addr_space !2 {
    #dbg_value(ptr addrspace(3) %0, !3, !DIExpression(), !4)
  %2 = load i32, ptr addrspace(3) %0, !dbg !5
  %3 = mul i32 %2, %2, !dbg !6
    #dbg_value(!DIArgList(i32 %2, i32 %3), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !8)
  %4 = add i32 %2, %3, !dbg !9
    #dbg_value(i32 %4, !7, !DIExpression(DW_OP_LLVM_convert, 32, DW_ATE_signed), !10)
  %5 = xor i32 %4, %2
  store i32 %5, ptr addrspace(3) %0, !dbg !11
    #dbg_label(!12, !13)
  ret void, !dbg !14
}

define void @_mlir_ciface_f(ptr addrspace(3) %0) !dbg !15 !arg_addr_space !2 {
  call void @f(ptr addrspace(3) %0), !dbg !16
  ret void, !dbg !16
}

!llvm.module.flags = !{!28}
!llvm.dbg.cu = !{!20}

!0 = !DIGlobalVariableExpression(var: !17, expr: !DIExpression())
!1 = distinct !DISubprogram(name: "f", scope: !18, file: !18, line: 3, type: !19, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !20)
!2 = !{i32 3}
!3 = !DILocalVariable(name: "p", arg: 1, scope: !1, type: !21)
!4 = !DILocation(line: 3, column: 8, scope: !1)
!5 = !DILocation(line: 4, column: 2, scope: !1)
!6 = !DILocation(line: 21, column: 4, scope: !22, inlinedAt: !23)
!7 = !DILocalVariable(name: "sum", scope: !24, type: !25)
!8 = !DILocation(line: 6, column: 1, scope: !24)
!9 = !DILocation(line: 7, scope: !1)
!10 = !DILocation(line: 7, column: 1, scope: !24)
!11 = !DILocation(line: 8, column: 3, scope: !1)
!12 = !DILabel(scope: !1, name: "done", file: !18, line: 9)
!13 = !DILocation(line: 9, column: 1, scope: !1)
!14 = !DILocation(line: 10, column: 1, scope: !1)
!15 = distinct !DISubprogram(name: "f", linkageName: "_mlir_ciface_f", scope: !18, file: !18, line: 3, type: !19, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !20)
!16 = !DILocation(line: 3, column: 1, scope: !15)
!17 = distinct !DIGlobalVariable(name: "total", scope: !26, file: !18, line: 1, type: !25, isLocal: false, isDefinition: true)
!18 = !DIFile(filename: "f.c", directory: "/src")
!19 = !DISubroutineType(types: !27)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64)
!22 = distinct !DISubprogram(name: "g", scope: !18, file: !18, line: 20, type: !19, spFlags: DISPFlagDefinition, unit: !20)
!23 = !DILocation(line: 6, column: 7, scope: !24)
!24 = distinct !DILexicalBlock(scope: !1, file: !18, line: 5, column: 3)
!25 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!26 = !DINamespace(name: "inner", scope: null)
!27 = !{null, !21}
!20 = distinct !DICompileUnit(language: DW_LANG_C11, file: !18, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !29)
!28 = !{i32 2, !"Debug Info Version", i32 3}
!29 = !{!0}
