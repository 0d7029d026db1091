; RUN: --input-format llvm-ir --split-input-file --verify-diagnostics

; expected-error @+1 {{`!7` is not defined}}
!0 = !{!7}

; -----

!0 = !{}
; expected-error @+1 {{`!0` is defined twice}}
!0 = !{i32 1}

; -----

; expected-error @+1 {{`!DIFile` needs the field `directory`}}
!0 = !DIFile(filename: "a.c")

; -----

; expected-error @+1 {{`!DIDerivedType` has no field `memorySpace`}}
!0 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, memorySpace: 3)

; -----

; expected-error @+1 {{the field `name` is given twice}}
!0 = !DIBasicType(name: "a", name: "b")

; -----

; expected-error @+1 {{`!GenericDINode` is not supported here}}
!0 = !GenericDINode(tag: DW_TAG_entry_point)

; -----

; expected-error @+1 {{this is out of range for `column`}}
!0 = !DILocation(line: 1, column: 65536, scope: !0)

; -----

; expected-error @+1 {{`scope` of a DILocation must be a subprogram or a lexical block, but is a tuple}}
!0 = !DILocation(line: 1, scope: !{})

; -----

; expected-error @+1 {{`DW_OP_constu` takes 1 arguments}}
!0 = !DIExpression(DW_OP_constu)

; -----

define void @f() {
  ; expected-error @+1 {{must have 3 arguments}}
  #dbg_value(i32 0, !0)
  ret void
}
!0 = !{}

; -----

define void @f() {
  ; expected-error @+1 {{a `!dbg` must be a location or a subprogram, but is a tuple}}
  ret void, !dbg !{}
}
