// ptr.load and ptr.store at byte offsets, with negative narrow offsets, modifiers and stored pointers.
// MLIR: --convert-scf-to-cf --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts
!p = !ptr.ptr<#llvm.address_space<0>>

llvm.func @calloc(i64, i64) -> !p
llvm.func @free(!p)

func.func @step(%p: !p, %by: i8) -> !p {
  %q = ptr.ptr_add nusw %p, %by : !p, i8
  return %q : !p
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : i64
  %c8 = arith.constant 8 : i64
  %c16 = arith.constant 16 : i64
  %c32 = arith.constant 32 : i64
  %pattern = arith.constant 0x0807060504030201 : i64
  %back = arith.constant -7 : i8
  %base = llvm.call @calloc(%c32, %c1) : (i64, i64) -> !p
  %at8 = ptr.ptr_add inbounds %base, %c8 : !p, i64
  %at16 = ptr.ptr_add nuw %base, %c16 : !p, i64
  %at1 = call @step(%at8, %back) : (!p, i8) -> !p
  ptr.store %pattern, %base : i64, !p
  %unaligned = ptr.load %at1 alignment = 1 : !p -> i32
  %low = ptr.load volatile %base : !p -> i32
  %untouched = ptr.load %at8 nontemporal : !p -> i32
  call @print3_i32(%unaligned, %low, %untouched) : (i32, i32, i32) -> ()

  %one = arith.constant 1.0 : f32
  ptr.store %one, %at8 atomic release alignment = 4 : f32, !p
  %bits = ptr.load %at8 atomic syncscope("singlethread") acquire alignment = 4 : !p -> i32
  ptr.store volatile %at8, %at16 : !p, !p
  %stored = ptr.load %at16 : !p -> !p
  %through = ptr.load %stored : !p -> i32
  %narrow = ptr.ptr_diff %base, %stored : !p -> i8
  %distance = arith.extsi %narrow : i8 to i32
  call @print3_i32(%bits, %through, %distance) : (i32, i32, i32) -> ()

  %null = ptr.constant #ptr.null : !p
  %high = ptr.constant #ptr.address<0x100000010> : !p
  %up = ptr.ptr_diff nuw %high, %null : !p -> i64
  %down = ptr.ptr_diff nsw %null, %high : !p -> i64
  %cut = ptr.ptr_diff %high, %null : !p -> i32
  %cut_wide = arith.extui %cut : i32 to i64
  // A difference is sign-extended into a wider result.
  %wide = ptr.ptr_diff %base, %at8 : !p -> i128
  %c64 = arith.constant 64 : i128
  %shifted = arith.shrui %wide, %c64 : i128
  %top = arith.trunci %shifted : i128 to i64
  call @print4_i64(%up, %down, %cut_wide, %top) : (i64, i64, i64, i64) -> ()
  llvm.call @free(%base) : (!p) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print3_i32_format("%d %d %d\0A\00")
func.func @print3_i32(%a: i32, %b: i32, %c: i32) {
  %format = llvm.mlir.addressof @print3_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32) -> i32
  return
}

llvm.mlir.global private constant @print4_i64_format("%ld %ld %ld %ld\0A\00")
func.func @print4_i64(%a: i64, %b: i64, %c: i64, %d: i64) {
  %format = llvm.mlir.addressof @print4_i64_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64, i64) -> i32
  return
}
