// What each atomicrmw and cmpxchg returns, and what it leaves in memory.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @report(%old: i32, %p: !llvm.ptr) {
  %now = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  call @print2_i32(%old, %now) : (i32, i32) -> ()
  return
}

func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %twelve = arith.constant 12 : i32
  %negative = arith.constant -3 : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %five, %p atomic release {alignment = 4 : i64} : i32, !llvm.ptr
  %0 = llvm.atomicrmw add %p, %twelve seq_cst : !llvm.ptr, i32
  call @report(%0, %p) : (i32, !llvm.ptr) -> ()
  %1 = llvm.atomicrmw sub %p, %five seq_cst : !llvm.ptr, i32
  call @report(%1, %p) : (i32, !llvm.ptr) -> ()
  %2 = llvm.atomicrmw _xor %p, %five seq_cst : !llvm.ptr, i32
  call @report(%2, %p) : (i32, !llvm.ptr) -> ()
  %3 = llvm.atomicrmw _or %p, %twelve seq_cst : !llvm.ptr, i32
  call @report(%3, %p) : (i32, !llvm.ptr) -> ()
  %4 = llvm.atomicrmw _and %p, %five seq_cst : !llvm.ptr, i32
  call @report(%4, %p) : (i32, !llvm.ptr) -> ()
  %5 = llvm.atomicrmw nand %p, %twelve seq_cst : !llvm.ptr, i32
  call @report(%5, %p) : (i32, !llvm.ptr) -> ()
  %6 = llvm.atomicrmw max %p, %five seq_cst : !llvm.ptr, i32
  call @report(%6, %p) : (i32, !llvm.ptr) -> ()
  %7 = llvm.atomicrmw umax %p, %negative seq_cst : !llvm.ptr, i32
  call @report(%7, %p) : (i32, !llvm.ptr) -> ()
  %8 = llvm.atomicrmw umin %p, %twelve seq_cst : !llvm.ptr, i32
  call @report(%8, %p) : (i32, !llvm.ptr) -> ()
  %9 = llvm.atomicrmw min %p, %negative seq_cst : !llvm.ptr, i32
  call @report(%9, %p) : (i32, !llvm.ptr) -> ()
  %10 = llvm.atomicrmw xchg %p, %five seq_cst : !llvm.ptr, i32
  call @report(%10, %p) : (i32, !llvm.ptr) -> ()
  %11 = llvm.atomicrmw uinc_wrap %p, %twelve seq_cst : !llvm.ptr, i32
  call @report(%11, %p) : (i32, !llvm.ptr) -> ()
  %12 = llvm.atomicrmw uinc_wrap %p, %five seq_cst : !llvm.ptr, i32
  call @report(%12, %p) : (i32, !llvm.ptr) -> ()
  %13 = llvm.atomicrmw udec_wrap %p, %twelve seq_cst : !llvm.ptr, i32
  call @report(%13, %p) : (i32, !llvm.ptr) -> ()
  llvm.fence syncscope("singlethread") acq_rel

  // The first exchange succeeds, so the second fails.
  scf.for %try = %one to %five step %one : i32 {
    %pair = llvm.cmpxchg %p, %twelve, %try acq_rel monotonic : !llvm.ptr, i32
    %seen = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i1)>
    %swapped = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i1)>
    %flag = llvm.zext %swapped : i1 to i32
    func.call @print2_i32(%seen, %flag) : (i32, i32) -> ()
  }

  %start = arith.constant 1.5 : f64
  %delta = arith.constant 0.25 : f64
  %q = llvm.alloca %one x f64 : (i32) -> !llvm.ptr
  llvm.store %start, %q : f64, !llvm.ptr
  %before_add = llvm.atomicrmw fadd %q, %delta monotonic : !llvm.ptr, f64
  %before_min = llvm.atomicrmw fmin %q, %delta monotonic : !llvm.ptr, f64
  %before_sub = llvm.atomicrmw fsub %q, %start monotonic : !llvm.ptr, f64
  %last = llvm.load %q : !llvm.ptr -> f64
  call @print4_f64(%before_add, %before_min, %before_sub, %last) : (f64, f64, f64, f64) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print2_i32_format("%d %d\0A\00")
func.func @print2_i32(%a: i32, %b: i32) {
  %format = llvm.mlir.addressof @print2_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32) -> i32
  return
}

llvm.mlir.global private constant @print4_f64_format("%.17g %.17g %.17g %.17g\0A\00")
func.func @print4_f64(%a: f64, %b: f64, %c: f64, %d: f64) {
  %format = llvm.mlir.addressof @print4_f64_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c, %d) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64, f64, f64, f64) -> i32
  return
}
