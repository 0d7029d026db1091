define void @f() !dbg !0 {
  ret void, !dbg !DILocation(line: 2, scope: !3)
}
!llvm.dbg.cu = !{!1}
!0 = distinct !DISubprogram(name: "f", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DILexicalBlock(scope: !3, file: !2)
