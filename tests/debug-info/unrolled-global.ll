; The warning names the field that MLIR 22 needs.
; expected-warning @+2 {{MLIR 22 has no DIGlobalVariable without a `file`}}
; expected-warning @+1 {{`dbg_exprs`}}
@g = global ptr null, !dbg !3
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!3})
!1 = !DIFile(filename: "a", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "g", scope: !0, type: !DIBasicType(name: "int", size: 32), isDefinition: true)
