// For: llc, then run. The header is mlir-translate's, for a .ll with a triple and no layout.
// Right: the two numbers are equal.
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, i64 = dense<[32, 64]> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little">, llvm.module_asm = [], llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  llvm.func @printf(!llvm.ptr, ...) -> i32
  llvm.mlir.global constant @format("%ld %ld\0A\00")
  func.func @main() -> i32 {
    %size = ptr.type_offset !llvm.struct<(i32, i64)> : i64
    %p = ptr.constant #ptr.null : !ptr.ptr<0>
    %one = arith.constant 1 : i64
    %next = ptr.element_ptr %p[%one] of !llvm.struct<(i32, i64)> : !ptr.ptr<0>, i64
    %step = ptr.ptr_to_int %next : !ptr.ptr<0> -> i64
    %format = llvm.mlir.addressof @format : !llvm.ptr
    %n = llvm.call @printf(%format, %size, %step) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
    %z = arith.constant 0 : i32
    return %z : i32
  }
}
