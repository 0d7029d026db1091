// RUN: --emit llvm-ir --verify-diagnostics

func.func @f() {
  %fits = ptr.type_offset !llvm.array<255 x i8> : i8
  // expected-error @below {{up to 320 bytes, does not fit i8}}
  %padded = ptr.type_offset !llvm.array<20 x struct<(i32, i64)>> : i8
  return
}
