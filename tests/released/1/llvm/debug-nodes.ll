source_filename = "nodes.c"

@table = global i32 0, !dbg !0, !dbg !1, !type !2, !type !3

declare !dbg !4 void @outside()

define void @f(i32 %0, ptr %1) !dbg !5 !arg_addr_space !6 {
  %3 = alloca i32, i32 1, align 4, !DIAssignID !7
    #dbg_assign(i1 poison, !8, !DIExpression(), !7, ptr %3, !DIExpression(), !9)
    #dbg_value(!10, !11, !DIExpression(), !9)
    #dbg_value(i32 %4, !11, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), !9)
    #dbg_declare_value(ptr %1, !12, !DIExpression(), !9)
  %4 = add i32 %0, 1
  br label %5, !dbg !13

5:
  %6 = phi i32 [ 0, %2 ], [ %7, %5 ], !dbg !9
    #dbg_value(!DIArgList(i32 %6, i32 7), !11, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_mul, DW_OP_stack_value), !9)
  %7 = add i32 %6, 1
  %8 = icmp slt i32 %7, %0
  br i1 %8, label %5, label %9, !llvm.loop !14

9:
  call void @outside(), !dbg !9
  ret void
}

define void @inlined_into() !arg_addr_space !10 {
  ret void, !dbg !9
}

!llvm.dbg.cu = !{!15}
!llvm.module.flags = !{!16}
!odd\20name = !{!17, !18, !19, !20}

!0 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!1 = !DIGlobalVariableExpression(var: !22, expr: !DIExpression(DW_OP_plus_uconst, 2))
!2 = !{i64 0, !"first"}
!3 = !{i64 8, !"second"}
!4 = !DISubprogram(name: "outside", scope: null, type: !23, spFlags: 0)
!5 = distinct !DISubprogram(name: "f", scope: !24, file: !24, line: 3, type: !23, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !15, annotations: !25)
!6 = !{i32 0, i32 0}
!7 = distinct !DIAssignID()
!8 = !DILocalVariable(name: "slot", scope: !5, type: !26)
!9 = !DILocation(line: 0, scope: !5)
!10 = !{}
!11 = !DILocalVariable(name: "i", scope: !5, type: !26)
!12 = !DILocalVariable(name: "p", scope: !5, type: !27)
!13 = !DILocation(line: 4, column: 2, scope: !28, isImplicitCode: true)
!14 = distinct !{!14, !9}
!15 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !24, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !29, globals: !30, imports: !31, macros: !32, dwoId: 18446744073709551615, splitDebugInlining: false)
!16 = !{i32 2, !"Debug Info Version", i32 3}
!17 = !{!18, ptr @table, float 1.500000e+00, i128 -1, null, i1 true}
!18 = !{!17}
!19 = distinct !DILexicalBlock(scope: !5, line: 1)
!20 = distinct !DILexicalBlock(scope: !5, line: 1)
!21 = distinct !DIGlobalVariable(name: "low", scope: !33, type: !26, isLocal: false, isDefinition: true)
!22 = distinct !DIGlobalVariable(name: "high", scope: !15, type: !26, isLocal: true, isDefinition: true)
!23 = !DISubroutineType(cc: DW_CC_nocall, types: null)
!24 = !DIFile(filename: "caf\C3\A9 \22q\22.c", directory: "C:\5Csrc", source: "")
!25 = !{!34}
!26 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed, flags: DIFlagBigEndian)
!27 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0)
!28 = !DILexicalBlockFile(scope: !5, file: !24, discriminator: 0)
!29 = !{!26, !35, !36, !37, !38}
!30 = !{!0, !1}
!31 = !{!39}
!32 = !{!40}
!33 = !DICommonBlock(scope: !5, declaration: null, name: "both")
!34 = !{!"btf_decl_tag", !"hot"}
!35 = !DIStringType(name: "text", stringLengthExpression: !DIExpression(DW_OP_push_object_address, DW_OP_deref), size: 8)
!36 = !DICompositeType(tag: DW_TAG_array_type, baseType: !26, elements: !41, dataLocation: !DIExpression(DW_OP_push_object_address), rank: 2)
!37 = !DISubrangeType(name: "small", size: 32, baseType: !26, lowerBound: -3, upperBound: 9)
!38 = !DIFixedPointType(name: "third", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: 1, denominator: 3)
!39 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !15, entity: !42)
!40 = !DIMacroFile(file: !24, nodes: !43)
!41 = !{!44}
!42 = !DIModule(scope: null, name: "m", isDecl: true)
!43 = !{!45}
!44 = !DIGenericSubrange(count: !DIExpression(DW_OP_over), lowerBound: -1, stride: 4)
!45 = !DIMacro(type: DW_MACINFO_define, line: 1, name: "N", value: "3")
