; The spellings of older LLVMs, which an older rustc emits. LLVM 22 upgrades them.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
source_filename = "older.rs"

%pair = type { i32, i8 addrspace(1)* }
@text = private constant <{ [2 x i8] }> <{ [2 x i8] c"hi" }>
@first = global i8* getelementptr inbounds (<{ [2 x i8] }>, <{ [2 x i8] }>* @text, i32 0, i32 0, i32 1)

define i32 @read(%pair* nocapture readonly %p, void (i32)* %f) argmemonly nounwind !dbg !3 {
start:
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  call void @llvm.dbg.declare(metadata ptr %slot, metadata !5, metadata !DIExpression()), !dbg !6
  %field = getelementptr inbounds %pair, %pair* %p, i64 0, i32 0
  %value = load i32, i32* %field, align 4, !dbg !6
  tail call void @llvm.dbg.value(metadata i32 %value, metadata !5, metadata !DIExpression()), !dbg !6
  ret i32 %value
}

declare void @pure() readnone
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture)
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "older.rs", directory: "")
!3 = distinct !DISubprogram(name: "read", file: !2, type: !4, isDefinition: true, unit: !1)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "value", scope: !3)
!6 = !DILocation(line: 2, scope: !3)
