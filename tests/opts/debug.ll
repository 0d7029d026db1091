; A debug record may outlive the block of its value, and a block whose address is taken stays.
; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --sccp --simplify-cfg --dce

define i32 @outlived(i32 %x) !dbg !3 {
  br i1 true, label %exit, label %never
never:
  %y = add i32 %x, 1
  br label %exit
exit:
    #dbg_value(i32 %y, !5, !DIExpression(), !7)
  ret i32 %x
}

define ptr @labelled() {
  br label %next
next:
  ret ptr blockaddress(@labelled, %next)
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "outlived", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "y", scope: !3, file: !2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 1, scope: !3)
