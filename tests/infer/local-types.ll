; What a function declares follows its subprogram, so none is left over. A clone's name demangles.
; RUN: --input-format llvm-ir --infer-address-spaces --emit llvm-ir --no-arg-metadata --space-names=number
target triple = "amdgcn-amd-amdhsa"

define internal i32 @_ZL3getPi(ptr %p) !dbg !10 {
    #dbg_value(ptr %p, !11, !DIExpression(), !12)
  %v = load i32, ptr %p, !dbg !12
    #dbg_value(i32 %v, !13, !DIExpression(), !12)
    #dbg_value(i32 %v, !16, !DIExpression(), !18)
  ret i32 %v, !dbg !18
}

define void @f(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %p = addrspacecast ptr addrspace(1) %global to ptr
  %q = addrspacecast ptr addrspace(3) %local to ptr
  %a = call i32 @_ZL3getPi(ptr %p)
  %b = call i32 @_ZL3getPi(ptr %q)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.hip", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
!10 = distinct !DISubprogram(name: "get", file: !1, line: 1, type: !DISubroutineType(types: !{!3, !4}), spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!11, !13, !16})
!11 = !DILocalVariable(name: "p", arg: 1, scope: !10, file: !1, line: 1, type: !4)
!12 = !DILocation(line: 2, scope: !10)
!13 = !DILocalVariable(name: "v", scope: !10, file: !1, line: 2, type: !14)
!14 = !DIDerivedType(tag: DW_TAG_typedef, name: "word", scope: !10, baseType: !3)
!15 = distinct !DILexicalBlock(scope: !10, file: !1, line: 3)
!16 = !DILocalVariable(name: "e", scope: !15, file: !1, line: 4, type: !17)
!17 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", scope: !15, file: !1, size: 32, elements: !{})
!18 = !DILocation(line: 4, scope: !15)
