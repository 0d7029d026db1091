; RUN: --input-format llvm-ir --emit llvm-ir --no-arg-metadata --space-names=number
; What LLVM 7 to 14 wrote.
%list = type { %list*, i32 }
%a = type { %b addrspace(1)* addrspace(3)*, [2 x { %a, i8 }]*, void (%a, %list*)*, <2 x %a*> }
%b = type { %a, [2 x %b*] }
$one = comdat noduplicates

@table = global [2 x i8*] zeroinitializer
@first = global i8** getelementptr inbounds ([2 x i8*], [2 x i8*]* @table, i32 0, inrange i32 1)
@picked = ifunc i32 (), bitcast (i8* ()* @pick to i32 ()* ()*)
@weak = extern_weak global i32

define i8* @pick() comdat($one) {
  ret i8* null
}

define %list* @next(%list* nocapture, %b* byval align 8) #0 {
  %3 = getelementptr %list, %list* %0, i32 0, i32 0
  %4 = load %list*, %list** %3
  br label %5

; <label>:5:
  call void @llvm.donothing()
  ret %list* %4
}

define void @assembly(i32* %p, i64* %q) {
  call void asm "", "=*m,r,*m"(i32* %p, i32* %p, i64* %q)
  %a = call i32* @llvm.launder.invariant.group.p0i32(i32* %p)
  %b = call i64* @llvm.launder.invariant.group.p0i64(i64* %q)
  callbr void asm "jmp ${1:l}", "r,X"(i32 0, i8* blockaddress(@assembly, %far)) to label %near [label %far]
near:
  ret void
far:
  ret void
}

define i64 @expressions(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %p = phi i64 [ mul (i64 ptrtoint (i32* @weak to i64), i64 3), %entry ], [ mul (i64 ptrtoint (i32* @weak to i64), i64 3), %entry ]
  %s = add i64 %p, add (i64 zext (i1 icmp ne (i32* @weak, i32* null) to i64), i64 1)
  %t = add i64 %s, select (i1 icmp eq (i32* @weak, i32* null), i64 urem (i64 ptrtoint (i32* @weak to i64), i64 16), i64 2)
  ret i64 %t
}

declare void @llvm.donothing() readnone
declare i32* @llvm.launder.invariant.group.p0i32(i32*)
declare i64* @llvm.launder.invariant.group.p0i64(i64*)

attributes #0 = { argmemonly readonly "null-pointer-is-valid"="true" }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, retainedTypes: !3, gnuPubnames: false)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = !{!4, !5, !6}
!4 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !{})
!5 = !DICompositeType(tag: DW_TAG_structure_type, flags: DIFlagTypePassByValue | DIFlagTrivial)
!6 = !DICompositeType(tag: DW_TAG_enumeration_type, flags: DIFlagFixedEnum)
