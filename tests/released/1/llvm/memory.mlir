module {
  llvm.func @addresses(%arg0: !llvm.ptr, %arg1: i32, %arg2: i64, %arg3: vector<2xi64>) {
    %0 = llvm.alloca %arg1 x f32 : (i32) -> !llvm.ptr
    %1 = llvm.alloca %arg2 x !llvm.struct<(i8, array<4 x struct<(i16, f64)>>)> {alignment = 16 : i64} : (i64) -> !llvm.ptr<5>
    %2 = llvm.alloca inalloca %arg1 x i8 : (i32) -> !llvm.ptr
    %3 = llvm.getelementptr %arg0[%arg2] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %4 = llvm.getelementptr inbounds %arg0[%arg2, 1, %arg1, 1] : (!llvm.ptr, i64, i32) -> !llvm.ptr, !llvm.struct<(i8, array<4 x struct<(i16, f64)>>)>
    %5 = llvm.getelementptr nusw %arg0[-3] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.getelementptr nuw %1[0, 1] {note} : (!llvm.ptr<5>) -> !llvm.ptr<5>, !llvm.struct<(i8, array<4 x struct<(i16, f64)>>)>
    %7 = llvm.getelementptr inbounds|nuw %arg0[2] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
    %8 = llvm.getelementptr %arg0[%arg3] : (!llvm.ptr, vector<2xi64>) -> vector<2x!llvm.ptr>, i16
    llvm.return
  }
  llvm.func @accesses(%arg0: !llvm.ptr, %arg1: i32) {
    %0 = llvm.load %arg0 : !llvm.ptr -> !llvm.struct<(i8, array<4 x struct<(i16, f64)>>)>
    %1 = llvm.load volatile %arg0 {alignment = 2 : i64, nontemporal} : !llvm.ptr -> i32
    %2 = llvm.load %arg0 invariant invariant_group : !llvm.ptr -> !llvm.ptr<1>
    %3 = llvm.load %arg0 atomic unordered {alignment = 4 : i64} : !llvm.ptr -> f32
    %4 = llvm.load %arg0 atomic syncscope("workgroup") acquire {alignment = 8 : i64} : !llvm.ptr -> i64
    llvm.store %0, %arg0 : !llvm.struct<(i8, array<4 x struct<(i16, f64)>>)>, !llvm.ptr
    llvm.store volatile %arg1, %2 {alignment = 1 : i64, nontemporal} : i32, !llvm.ptr<1>
    llvm.store %arg1, %arg0 invariant_group : i32, !llvm.ptr
    llvm.store %arg1, %arg0 atomic syncscope("agent") release {alignment = 4 : i64} : i32, !llvm.ptr
    llvm.return
  }
  llvm.func @atomics(%arg0: !llvm.ptr, %arg1: i32, %arg2: f32) {
    %0 = llvm.atomicrmw xchg %arg0, %arg0 monotonic : !llvm.ptr, !llvm.ptr
    %1 = llvm.atomicrmw volatile add %arg0, %arg1 syncscope("block") acquire {alignment = 8 : i64} : !llvm.ptr, i32
    %2 = llvm.atomicrmw sub %arg0, %arg1 release : !llvm.ptr, i32
    %3 = llvm.atomicrmw _and %arg0, %arg1 acq_rel : !llvm.ptr, i32
    %4 = llvm.atomicrmw nand %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %5 = llvm.atomicrmw _or %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %6 = llvm.atomicrmw _xor %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %7 = llvm.atomicrmw max %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %8 = llvm.atomicrmw min %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %9 = llvm.atomicrmw umax %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %10 = llvm.atomicrmw umin %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %11 = llvm.atomicrmw uinc_wrap %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %12 = llvm.atomicrmw udec_wrap %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %13 = llvm.atomicrmw usub_cond %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %14 = llvm.atomicrmw usub_sat %arg0, %arg1 seq_cst : !llvm.ptr, i32
    %15 = llvm.atomicrmw fadd %arg0, %arg2 monotonic : !llvm.ptr, f32
    %16 = llvm.atomicrmw fsub %arg0, %arg2 monotonic : !llvm.ptr, f32
    %17 = llvm.atomicrmw fmax %arg0, %arg2 monotonic : !llvm.ptr, f32
    %18 = llvm.atomicrmw fmin %arg0, %arg2 monotonic : !llvm.ptr, f32
    %19 = llvm.atomicrmw fmaximum %arg0, %arg2 monotonic : !llvm.ptr, f32
    %20 = llvm.atomicrmw fminimum %arg0, %arg2 monotonic : !llvm.ptr, f32
    %21 = llvm.cmpxchg %arg0, %arg1, %1 acq_rel monotonic : !llvm.ptr, i32
    %22 = llvm.cmpxchg weak volatile %arg0, %arg0, %0 syncscope("singlethread") seq_cst acquire {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    llvm.fence seq_cst
    llvm.fence syncscope("agent") release
    llvm.return
  }
  llvm.func @branches(%arg0: i1, %arg1: i32, %arg2: f32) -> f32 {
    llvm.cond_br %arg0, ^bb2(%arg1 : i32), ^bb1
  ^bb1:
    llvm.cond_br %arg0 weights([1, 2000]), ^bb6(%arg2 : f32), ^bb3
  ^bb2(%0: i32):
    llvm.switch %0 : i32, ^bb5 [
      -1: ^bb6(%arg2 : f32),
      0: ^bb2(%arg1 : i32),
      2147483647: ^bb4
    ] {branch_weights = array<i32: 0, 5, 3, 1>}
  ^bb3:
    llvm.switch %arg1 : i32, ^bb6(%arg2 : f32) [
    ]
  ^bb4:
    llvm.br ^bb6(%arg2 : f32)
  ^bb5:
    llvm.unreachable
  ^bb6(%1: f32):
    llvm.return %1 : f32
  }
}
