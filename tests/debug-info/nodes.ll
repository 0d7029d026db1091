; Every kind of node and record that the compiled programs do not have, in forms that people write.
source_filename = "nodes.c"

@table = global i32 0, !dbg !30, !dbg !31, !type !40, !type !41

declare !dbg !12 void @outside()

define void @f(i32 %n, ptr %p) !dbg !10 {
entry:
  %slot = alloca i32, align 4, !DIAssignID !20
    #dbg_assign(i1 poison, !21, !DIExpression(), !20, ptr %slot, !DIExpression(), !25)
    #dbg_value(!{}, !22, !DIExpression(), !25)
    #dbg_value(i32 %later, !22, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), !25)
    #dbg_declare_value(ptr %p, !23, !DIExpression(), !25)
  %later = add i32 %n, 1
  br label %loop, !dbg !DILocation(line: 4, column: 2, scope: !24, isImplicitCode: true)

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], !dbg !25
    #dbg_value(!DIArgList(i32 %i, i32 7), !22, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_mul, DW_OP_stack_value), !25)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !26

done:
  call void @outside(), !dbg !25
  ret void
}

define void @inlined_into() {
  ret void, !dbg !25
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!odd\20name = !{!50, !51, !52, !53}

!0 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !2, emissionKind: FullDebug, retainedTypes: !{!3, !4, !5, !6, !7}, globals: !{!30, !31}, imports: !{!9}, macros: !{!8}, dwoId: 18446744073709551615, splitDebugInlining: false)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(directory: "C:\\src", filename: "caf\C3\A9 \22q\22.c", source: "")
!3 = !DIBasicType(name: "int", size: 32, encoding: 5, flags: DIFlagBigEndian)
!4 = !DIStringType(name: "text", stringLengthExpression: !DIExpression(DW_OP_push_object_address, DW_OP_deref), size: 8)
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, elements: !{!DIGenericSubrange(count: !DIExpression(DW_OP_over), lowerBound: -1, stride: 4)}, rank: 2, dataLocation: !DIExpression(DW_OP_push_object_address))
!6 = !DISubrangeType(name: "small", baseType: !3, size: 32, lowerBound: i64 -3, upperBound: i64 9)
!7 = !DIFixedPointType(name: "third", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: 1, denominator: 3)
!8 = !DIMacroFile(file: !2, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 1, name: "N", value: "3")})
!9 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !DIModule(scope: null, name: "m", isDecl: true))
!10 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 3, type: !11, isLocal: false, isDefinition: true, isOptimized: true, unit: !0, annotations: !{!{!"btf_decl_tag", !"hot"}})
!11 = !DISubroutineType(cc: DW_CC_nocall, types: null)
!12 = !DISubprogram(name: "outside", type: !11, spFlags: 0)
!20 = distinct !DIAssignID()
!21 = !DILocalVariable(name: "slot", scope: !10, type: !3)
!22 = !DILocalVariable(name: "i", scope: !10, type: !3)
!23 = !DILocalVariable(name: "p", scope: !10, type: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0))
!24 = !DILexicalBlockFile(scope: !10, file: !2, discriminator: 0)
!25 = !DILocation(line: 0, scope: !10)
!26 = !{!26, !25}
!30 = !DIGlobalVariableExpression(var: !32, expr: !DIExpression())
!31 = !DIGlobalVariableExpression(var: !33, expr: !DIExpression(DW_OP_plus_uconst, 2))
!32 = distinct !DIGlobalVariable(name: "low", scope: !DICommonBlock(scope: !10, declaration: null, name: "both"), type: !3)
!33 = distinct !DIGlobalVariable(name: "high", scope: !0, type: !3, isLocal: true, isDefinition: true)
!40 = !{i64 0, !"first"}
!41 = !{i64 8, !"second"}
!50 = !{!51, ptr @table, float 1.5, i128 -1, null, i1 true}
!51 = !{!50}
!52 = distinct !DILexicalBlock(scope: !10, line: 1)
!53 = distinct !DILexicalBlock(scope: !10, line: 1)
