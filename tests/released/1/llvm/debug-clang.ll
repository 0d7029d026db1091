source_filename = "list.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@calls = internal unnamed_addr global i32 0, align 4, !dbg !0

define dso_local i32 @sum(ptr noundef readonly captures(address_is_null) %0) local_unnamed_addr memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "target-cpu"="x86-64" "tune-cpu"="generic" nofree norecurse nosync nounwind uwtable !dbg !1 !arg_addr_space !2 {
    #dbg_value(ptr %0, !3, !DIExpression(), !4)
  %2 = load i32, ptr @calls, align 4, !dbg !5, !tbaa !6
  %3 = add nsw i32 %2, 1, !dbg !7
  store i32 %3, ptr @calls, align 4, !dbg !8, !tbaa !6
    #dbg_value(i32 %3, !9, !DIExpression(), !4)
    #dbg_value(ptr %0, !3, !DIExpression(), !4)
  %4 = icmp eq ptr %0, null, !dbg !10
  br i1 %4, label %16, label %5, !dbg !11

5:
  %6 = phi i32 [ %3, %1 ], [ %13, %5 ]
  %7 = phi ptr [ %0, %1 ], [ %14, %5 ]
    #dbg_value(i32 %6, !9, !DIExpression(), !4)
    #dbg_value(ptr %7, !3, !DIExpression(), !4)
    #dbg_value(ptr %7, !12, !DIExpression(), !13)
  %8 = getelementptr inbounds nuw i8, ptr %7, i64 12, !dbg !14
  %9 = load i32, ptr %8, align 4, !dbg !15, !tbaa !6
  %10 = getelementptr inbounds nuw i8, ptr %7, i64 16, !dbg !16
  %11 = load i32, ptr %10, align 4, !dbg !16, !tbaa !6
  %12 = add i32 %9, %6, !dbg !17
  %13 = add i32 %12, %11, !dbg !18
    #dbg_value(i32 %13, !9, !DIExpression(), !4)
  %14 = load ptr, ptr %7, align 8, !dbg !19, !tbaa !20
    #dbg_value(ptr %14, !3, !DIExpression(), !4)
  %15 = icmp eq ptr %14, null, !dbg !21
  br i1 %15, label %16, label %5, !dbg !22, !llvm.loop !23

16:
  %17 = phi i32 [ %3, %1 ], [ %13, %5 ], !dbg !4
  ret i32 %17, !dbg !24
}

!llvm.dbg.cu = !{!25}
!llvm.module.flags = !{!26, !27, !28, !29, !30, !31, !32}
!llvm.ident = !{!33}
!llvm.errno.tbaa = !{!6}

!0 = !DIGlobalVariableExpression(var: !34, expr: !DIExpression())
!1 = distinct !DISubprogram(name: "sum", scope: !35, file: !35, line: 5, type: !36, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !25, retainedNodes: !37, keyInstructions: true)
!2 = !{i32 0}
!3 = !DILocalVariable(name: "list", arg: 1, scope: !1, file: !35, line: 5, type: !38)
!4 = !DILocation(line: 0, scope: !1)
!5 = !DILocation(line: 6, column: 13, scope: !1)
!6 = !{!39, !39, i64 0}
!7 = !DILocation(line: 6, column: 13, scope: !1, atomGroup: 1, atomRank: 2)
!8 = !DILocation(line: 6, column: 13, scope: !1, atomGroup: 2, atomRank: 1)
!9 = !DILocalVariable(name: "all", scope: !1, file: !35, line: 6, type: !40)
!10 = !DILocation(line: 7, column: 3, scope: !41, atomGroup: 10, atomRank: 1)
!11 = !DILocation(line: 7, column: 3, scope: !41, atomGroup: 11, atomRank: 1)
!12 = !DILocalVariable(name: "at", arg: 1, scope: !42, file: !35, line: 4, type: !38)
!13 = !DILocation(line: 0, scope: !42, inlinedAt: !43)
!14 = !DILocation(line: 4, column: 61, scope: !42, inlinedAt: !43)
!15 = !DILocation(line: 4, column: 57, scope: !42, inlinedAt: !43)
!16 = !DILocation(line: 4, column: 73, scope: !42, inlinedAt: !43)
!17 = !DILocation(line: 4, column: 71, scope: !42, inlinedAt: !43, atomGroup: 1, atomRank: 2)
!18 = !DILocation(line: 7, column: 39, scope: !44, atomGroup: 5, atomRank: 2)
!19 = !DILocation(line: 7, column: 29, scope: !44, atomGroup: 6, atomRank: 2)
!20 = !{!45, !46, i64 0}
!21 = !DILocation(line: 7, column: 3, scope: !41, atomGroup: 3, atomRank: 1)
!22 = !DILocation(line: 7, column: 3, scope: !41, atomGroup: 4, atomRank: 1)
!23 = distinct !{!23, !47, !48, !49, !50}
!24 = !DILocation(line: 8, column: 3, scope: !1, atomGroup: 9, atomRank: 1)
!25 = distinct !DICompileUnit(language: DW_LANG_C11, file: !35, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !51, globals: !52, splitDebugInlining: false, nameTableKind: None)
!26 = !{i32 7, !"Dwarf Version", i32 5}
!27 = !{i32 2, !"Debug Info Version", i32 3}
!28 = !{i32 1, !"wchar_size", i32 4}
!29 = !{i32 8, !"PIC Level", i32 2}
!30 = !{i32 7, !"PIE Level", i32 2}
!31 = !{i32 7, !"uwtable", i32 2}
!32 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!33 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!34 = distinct !DIGlobalVariable(name: "calls", scope: !25, file: !35, line: 3, type: !40, isLocal: true, isDefinition: true)
!35 = !DIFile(filename: "list.c", directory: "/src", checksumkind: CSK_MD5, checksum: "e3163b9bed5ac6d58c35db154b429ef5")
!36 = !DISubroutineType(types: !53)
!37 = !{!3, !9}
!38 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !54, size: 64)
!39 = !{!"int", !55, i64 0}
!40 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!41 = distinct !DILexicalBlock(scope: !1, file: !35, line: 7, column: 3)
!42 = distinct !DISubprogram(name: "total", scope: !35, file: !35, line: 4, type: !36, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !25, retainedNodes: !56, keyInstructions: true)
!43 = distinct !DILocation(line: 7, column: 42, scope: !44)
!44 = distinct !DILexicalBlock(scope: !41, file: !35, line: 7, column: 3)
!45 = !{!"list", !46, i64 0, !39, i64 8, !55, i64 12}
!46 = !{!"p1 _ZTS4list", !57, i64 0}
!47 = !DILocation(line: 7, column: 3, scope: !41)
!48 = !DILocation(line: 7, column: 52, scope: !41)
!49 = !{!"llvm.loop.mustprogress"}
!50 = !{!"llvm.loop.unroll.disable"}
!51 = !{!58}
!52 = !{!0}
!53 = !{!40, !38}
!54 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !59)
!55 = !{!"omnipotent char", !60, i64 0}
!56 = !{!12}
!57 = !{!"any pointer", !55, i64 0}
!58 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "kind", file: !35, line: 1, baseType: !61, size: 32, elements: !62)
!59 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", file: !35, line: 2, size: 192, elements: !63)
!60 = !{!"Simple C/C++ TBAA"}
!61 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!62 = !{!64, !65}
!63 = !{!66, !67, !68}
!64 = !DIEnumerator(name: "LEAF", value: 0)
!65 = !DIEnumerator(name: "INNER", value: 1)
!66 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !59, file: !35, line: 2, baseType: !69, size: 64)
!67 = !DIDerivedType(tag: DW_TAG_member, name: "kind", scope: !59, file: !35, line: 2, baseType: !58, size: 32, offset: 64)
!68 = !DIDerivedType(tag: DW_TAG_member, name: "values", scope: !59, file: !35, line: 2, baseType: !70, size: 64, offset: 96)
!69 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !59, size: 64)
!70 = !DICompositeType(tag: DW_TAG_array_type, baseType: !40, size: 64, elements: !71)
!71 = !{!72}
!72 = !DISubrange(count: 2)
