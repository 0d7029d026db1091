; What LLVM IR says of a function follows its spaces: attributes, kernel metadata and debug info.
; RUN: --input-format llvm-ir --infer-address-spaces --infer-arg-attrs --emit llvm-ir --space-names=number
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison, align 16, !dbg !10

define internal void @put(ptr noalias noundef nonnull %to, i32 %v) !dbg !20 !kernel_arg_addr_space !30 {
    #dbg_value(ptr %to, !21, !DIExpression(), !22)
  store i32 %v, ptr %to, align 4, !dbg !22
  ret void, !dbg !22
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %v) !dbg !40 !kernel_arg_addr_space !31 {
  %wide = addrspacecast ptr addrspace(1) %out to ptr, !dbg !42
    #dbg_value(ptr %wide, !41, !DIExpression(), !42)
  call void @put(ptr %wide, i32 %v), !dbg !42
  call void @put(ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %v), !dbg !42
  ret void, !dbg !42
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug, globals: !{!10})
!1 = !DIFile(filename: "kernel.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64, dwarfAddressSpace: 1)
!5 = !DISubroutineType(types: !{null, !4, !3})
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "tile", scope: !40, file: !1, line: 6, type: !3, isLocal: true)
!20 = distinct !DISubprogram(name: "put", file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!21})
!21 = !DILocalVariable(name: "to", arg: 1, scope: !20, file: !1, line: 1, type: !4)
!22 = !DILocation(line: 2, scope: !20)
!30 = !{i32 4, i32 0}
!31 = !{i32 1, i32 0}
!40 = distinct !DISubprogram(name: "kernel", file: !1, line: 5, type: !5, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!41})
!41 = !DILocalVariable(name: "wide", scope: !40, file: !1, line: 7, type: !4)
!42 = !DILocation(line: 7, scope: !40)
