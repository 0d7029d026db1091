; Debug records do not count among the ops that a promise reaches back over.
; RUN: --input-format llvm-ir --infer-address-spaces --generic-access-errors --verify-diagnostics
target triple = "nvptx64-nvidia-cuda"
declare i1 @llvm.nvvm.isspacep.shared(ptr)
declare void @llvm.assume(i1)
define i32 @f(ptr %p) !dbg !4 {
  %v = load i32, ptr %p
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  #dbg_value(i32 %v, !6, !DIExpression(), !7)
  %t = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  call void @llvm.assume(i1 %t)
  ret i32 %v
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!6 = !DILocalVariable(name: "p", scope: !4, type: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64))
!7 = !DILocation(line: 1, scope: !4)
