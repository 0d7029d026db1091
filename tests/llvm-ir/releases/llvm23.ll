; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --space-names=number
; What LLVM 23 writes. Its opt gives these constants the same bits.
module asm(target_features: "+sse", target_cpu: "x86-64")
    ".globl first"
    "first: ret"

@halves = global [4 x half] [half 3.330080e-01, half 6.550400e+04, half 1.192090e-07, half -inf]
@brain = global [2 x bfloat] [bfloat 1.000980e-01, bfloat f0x7F81]
@floats = global [7 x float] [float f0x3727C5AC, float 1.000000e-01, float 1.000530e-42, float +nan(0x5), float +snan(0x1), float -qnan, float -0x1.8p-3]
@doubles = global [3 x double] [double +inf, double -nan(0x123), double f0x3FF0000000000001]
@long = global [4 x x86_fp80] [x86_fp80 1.000000e-01, x86_fp80 1.000000e+4000, x86_fp80 -snan(0x3), x86_fp80 f0x3FFF9E06521462CFD858]
@quads = global [2 x fp128] [fp128 1.000000e-01, fp128 f0x3FFF0000000000000000000000000001]
@count = internal global b32 5, !dbg !6

define float @f(ptr dead_on_return %p, ptr dead_on_return(4) %q, b64 %bytes) #0 align 4 prefalign(16) !dbg !3 {
  %pointer = bitcast b64 %bytes to ptr
  %old = atomicrmw elementwise fadd ptr %pointer, <2 x float> zeroinitializer monotonic, align 8
  %x = uitofp nnan nsz nneg i32 1 to float
  ret float %x
}

declare void @g() denormal_fpenv(preservesign|ieee, float: dynamic) nooutline

attributes #0 = { flatten denormal_fpenv(preservesign) memory(readwrite, target_mem: none) }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug, dialect: DW_LLVM_LANG_DIALECT_simt)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1, retainedNodes: !5)
!4 = !DISubroutineType(types: !{})
!5 = !{!6, !9, !10, !11}
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
!7 = distinct !DIGlobalVariable(name: "count", scope: !3, type: !8, isLocal: true, isDefinition: true)
!8 = !DIBasicType(name: "int", scope: !2, file: !2, line: 1, size: 32, encoding: DW_ATE_signed)
!9 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "E", scope: !3, baseType: !8)
!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "unused", scope: !3, baseType: !8)
!11 = !DILocalVariable(name: "x", scope: !3, type: !8)
