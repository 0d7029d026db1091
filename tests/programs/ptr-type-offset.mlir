// type_offset is the distance between array elements, padding included.
// MLIR: --convert-scf-to-cf --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts
// MLIR folds these sizes while it translates, so the module has to name its layout.
module attributes {
  llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
} {
  func.func @main() -> i32 {
    %bit = ptr.type_offset i1 : i32
    %i24 = ptr.type_offset i24 : i32
    %half = ptr.type_offset f16 : i32
    %f80 = ptr.type_offset f80 : i32
    call @print4_i32(%bit, %i24, %half, %f80) : (i32, i32, i32, i32) -> ()

    %three = ptr.type_offset vector<3xf32> : i32
    %mask = ptr.type_offset vector<16xi1> : i32
    %pointer = ptr.type_offset !ptr.ptr<#llvm.address_space<0>> : i32
    %pointers = ptr.type_offset vector<4x!llvm.ptr> : i32
    call @print4_i32(%three, %mask, %pointer, %pointers) : (i32, i32, i32, i32) -> ()

    %inner_padding = ptr.type_offset !llvm.struct<(i8, i32)> : i32
    %tail_padding = ptr.type_offset !llvm.struct<(f64, i8)> : i32
    %packed = ptr.type_offset !llvm.struct<packed (i8, f64, i16)> : i32
    %empty = ptr.type_offset !llvm.struct<()> : i32
    call @print4_i32(%inner_padding, %tail_padding, %packed, %empty) : (i32, i32, i32, i32) -> ()

    // These two depend on x86-64's alignments of i64 and i128, which are not LLVM's defaults.
    %with_i64 = ptr.type_offset !llvm.struct<(i32, i64)> : i32
    %with_i128 = ptr.type_offset !llvm.struct<(i8, i128)> : i32
    %array = ptr.type_offset !llvm.array<3 x struct<(i16, i8)>> : i32
    %nested = ptr.type_offset !llvm.struct<"outer", (i8, array<2 x struct<(ptr, i8)>>, i16)> : i32
    call @print4_i32(%with_i64, %with_i128, %array, %nested) : (i32, i32, i32, i32) -> ()
    %success = arith.constant 0 : i32
    return %success : i32
  }

  llvm.func @printf(!llvm.ptr, ...) -> i32
  llvm.mlir.global private constant @print4_i32_format("%d %d %d %d\0A\00")
  func.func @print4_i32(%a: i32, %b: i32, %c: i32, %d: i32) {
    %format = llvm.mlir.addressof @print4_i32_format : !llvm.ptr
    %written = llvm.call @printf(%format, %a, %b, %c, %d) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32) -> i32
    return
  }
}
