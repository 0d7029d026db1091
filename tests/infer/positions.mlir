// A remark gives the line that LLVM IR would have, for each of MLIR's forms of a location.
// RUN: --target nvptx64-nvidia-cuda --infer-address-spaces --generic-access-errors --verify-diagnostics
#file = #llvm.di_file<"k.c" in "/">
#header = #llvm.di_file<"k.h" in "/">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = true, emissionKind = Full>
#f = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, name = "f", file = #file, line = 1, subprogramFlags = Definition>
#inlined = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, name = "put", file = #header, line = 20, subprogramFlags = Definition>
#block = #llvm.di_lexical_block<scope = #f, file = #file, line = 6, column = 3>

// expected-note @+4 {{(from k.c:1)}}
// expected-note @+3 {{(from k.c:1)}}
// expected-note @+2 {{(from k.c:1)}}
// expected-note @+1 {{(from k.c:1)}}
llvm.func @f(%p: !llvm.ptr, %v: i32) {
  // expected-error @below {{(from k.c:4:2)}}
  llvm.store %v, %p : i32, !llvm.ptr loc("k.c":4:2)
  // expected-error @below {{(from k.c:5:6)}}
  llvm.store %v, %p : i32, !llvm.ptr loc(fused<#f>["k.c":5:6])
  // expected-error @below {{(from k.c:8:10)}}
  llvm.store %v, %p : i32, !llvm.ptr loc(fused<#block>["k.c":8:10])
  // expected-error @below {{(from k.h:21:7)}}
  llvm.store %v, %p : i32, !llvm.ptr loc(callsite(fused<#inlined>["k.h":21:7] at fused<#f>["k.c":9:3]))
  llvm.return
} loc(fused<#f>["k.c":1:1])
