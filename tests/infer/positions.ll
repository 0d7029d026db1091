; A remark names the source line, and passes over an inline function that only its clone stands for.
; RUN: --input-format llvm-ir --infer-address-spaces --generic-access-errors --verify-diagnostics --emit llvm-ir
target triple = "nvptx64-nvidia-cuda"

$put = comdat any

define linkonce_odr void @put(ptr %p) comdat {
  store i32 1, ptr %p
  ret void
}

define ptx_kernel void @kernel(ptr %out, ptr %table) !dbg !3 {
  call void @put(ptr %out), !dbg !5
  ; expected-note @below {{(from k.cu:6:4)}}
  %p = load ptr, ptr %table, !dbg !6
  ; expected-error @below {{this store in @kernel stays generic (from k.cu:7:6)}}
  store i32 2, ptr %p, !dbg !7
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k.cu", directory: "/")
!3 = distinct !DISubprogram(name: "kernel", file: !2, line: 4, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 5, column: 3, scope: !3)
!6 = !DILocation(line: 6, column: 4, scope: !3)
!7 = !DILocation(line: 7, column: 6, scope: !3)
