; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --llvm-version 20
; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --llvm-version 15
; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --llvm-version nvvm7
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, ptr }

@table = global [2 x %pair] [%pair { i32 1, ptr @table }, %pair { i32 2, ptr getelementptr inbounds nuw (%pair, ptr @table, i64 1, i32 1) }]
@wide = global i128 0
@bits = global i64 ptrtoaddr (ptr @table to i64)
@second = alias %pair, getelementptr (%pair, ptr @table, i64 1)
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]

define void @start() "frame-pointer"="non-leaf-no-reserve" {
  ret void
}

declare void @reads(ptr captures(none)) memory(argmem: read)
declare void @sets_errno() memory(errnomem: write)
declare void @by_value(ptr byval(%pair), ptr sret(i64))

define <2 x float> @everything(ptr captures(address) %p, i32 range(i32 0, 9) %n, ptr %callee, <2 x i1> %mask) !dbg !3 {
  %slot = alloca %pair
    #dbg_declare(ptr %slot, !6, !DIExpression(), !8)
    #dbg_value(i32 %n, !6, !DIExpression(DW_OP_LLVM_extract_bits_zext, 0, 4), !8)
  call void @llvm.lifetime.start.p0(ptr %slot), !dbg !8
  %odd = or disjoint i32 %n, 1
  %long = zext nneg i32 %odd to i64
  %place = getelementptr inbounds nuw %pair, ptr %p, i64 %long, i32 1
  store ptr %place, ptr %place
  %old = atomicrmw xchg ptr %place, ptr %p monotonic, align 8
  %same = icmp samesign ult i32 %odd, 4
  br i1 %same, label %then, label %end, !prof !9

then:
  call void @by_value(ptr byval(%pair) %slot, ptr sret(i64) @bits), !dbg !8
  call void %callee(ptr %old), !dbg !8
  %stack = call ptr @llvm.stacksave.p0(), !dbg !8
  %lanes = call <2 x float> @llvm.masked.load.v2f32.p0(ptr align 8 %p, <2 x i1> %mask, <2 x float> splat (float 1.0)), !dbg !8
  %minus = fneg <2 x float> %lanes
  br label %end

end:
  %result = phi nnan <2 x float> [ %minus, %then ], [ poison, %0 ]
  ret <2 x float> %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !11}
!0 = distinct !DICompileUnit(language: DW_LANG_C17, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "everything", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !5, keyInstructions: true)
!4 = !DISubroutineType(types: !{null, !7})
!5 = !{!6, !10}
!6 = !DILocalVariable(name: "n", scope: !3, type: !7)
!7 = !DIBasicType(name: "int", size: 32, dataSize: 17, encoding: DW_ATE_signed)
!8 = !DILocation(line: 2, scope: !3, atomGroup: 1, atomRank: 1)
!9 = !{!"branch_weights", !"expected", i32 2000, i32 1}
!10 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !3, entity: !7)
!11 = !{i32 8, !"PIC Level", i32 2}
