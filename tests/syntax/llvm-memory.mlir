// llvm ops on memory, atomics, and the branches between them.
!record = !llvm.struct<(i8, array<4 x struct<(i16, f64)>>)>

llvm.func @addresses(%p: !llvm.ptr, %i: i32, %n: i64, %lanes: vector<2xi64>) {
  %0 = llvm.alloca %i x f32 : (i32) -> !llvm.ptr
  %1 = llvm.alloca %n x !record {alignment = 16 : i64} : (i64) -> !llvm.ptr<5>
  %2 = llvm.alloca inalloca %i x i8 : (i32) -> !llvm.ptr
  %3 = llvm.getelementptr %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %4 = llvm.getelementptr inbounds %p[%n, 1, %i, 1] : (!llvm.ptr, i64, i32) -> !llvm.ptr, !record
  %5 = llvm.getelementptr nusw %p[-3] : (!llvm.ptr) -> !llvm.ptr, i8
  %6 = llvm.getelementptr nuw %1[0, 1] {note} : (!llvm.ptr<5>) -> !llvm.ptr<5>, !record
  %7 = llvm.getelementptr inbounds|nuw %p[2] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %8 = llvm.getelementptr %p[%lanes] : (!llvm.ptr, vector<2xi64>) -> vector<2x!llvm.ptr>, i16
  llvm.return
}

llvm.func @accesses(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.load %p : !llvm.ptr -> !record
  %1 = llvm.load volatile %p {alignment = 2 : i64, nontemporal} : !llvm.ptr -> i32
  %2 = llvm.load %p invariant invariant_group : !llvm.ptr -> !llvm.ptr<1>
  %3 = llvm.load %p atomic unordered {alignment = 4 : i64} : !llvm.ptr -> f32
  %4 = llvm.load %p atomic syncscope("workgroup") acquire {alignment = 8 : i64} : !llvm.ptr -> i64
  llvm.store %0, %p : !record, !llvm.ptr
  llvm.store volatile %i, %2 {alignment = 1 : i64, nontemporal} : i32, !llvm.ptr<1>
  llvm.store %i, %p invariant_group : i32, !llvm.ptr
  llvm.store %i, %p atomic syncscope("agent") release {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.return
}

llvm.func @atomics(%p: !llvm.ptr, %i: i32, %x: f32) {
  %0 = llvm.atomicrmw xchg %p, %p monotonic : !llvm.ptr, !llvm.ptr
  %1 = llvm.atomicrmw volatile add %p, %i syncscope("block") acquire {alignment = 8 : i64} : !llvm.ptr, i32
  %2 = llvm.atomicrmw sub %p, %i release : !llvm.ptr, i32
  %3 = llvm.atomicrmw _and %p, %i acq_rel : !llvm.ptr, i32
  %4 = llvm.atomicrmw nand %p, %i seq_cst : !llvm.ptr, i32
  %5 = llvm.atomicrmw _or %p, %i seq_cst : !llvm.ptr, i32
  %6 = llvm.atomicrmw _xor %p, %i seq_cst : !llvm.ptr, i32
  %7 = llvm.atomicrmw max %p, %i seq_cst : !llvm.ptr, i32
  %8 = llvm.atomicrmw min %p, %i seq_cst : !llvm.ptr, i32
  %9 = llvm.atomicrmw umax %p, %i seq_cst : !llvm.ptr, i32
  %10 = llvm.atomicrmw umin %p, %i seq_cst : !llvm.ptr, i32
  %11 = llvm.atomicrmw uinc_wrap %p, %i seq_cst : !llvm.ptr, i32
  %12 = llvm.atomicrmw udec_wrap %p, %i seq_cst : !llvm.ptr, i32
  %13 = llvm.atomicrmw usub_cond %p, %i seq_cst : !llvm.ptr, i32
  %14 = llvm.atomicrmw usub_sat %p, %i seq_cst : !llvm.ptr, i32
  %15 = llvm.atomicrmw fadd %p, %x monotonic : !llvm.ptr, f32
  %16 = llvm.atomicrmw fsub %p, %x monotonic : !llvm.ptr, f32
  %17 = llvm.atomicrmw fmax %p, %x monotonic : !llvm.ptr, f32
  %18 = llvm.atomicrmw fmin %p, %x monotonic : !llvm.ptr, f32
  %19 = llvm.atomicrmw fmaximum %p, %x monotonic : !llvm.ptr, f32
  %20 = llvm.atomicrmw fminimum %p, %x monotonic : !llvm.ptr, f32
  %21 = llvm.cmpxchg %p, %i, %1 acq_rel monotonic : !llvm.ptr, i32
  %22 = llvm.cmpxchg weak volatile %p, %p, %0 syncscope("singlethread") seq_cst acquire {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
  llvm.fence seq_cst
  llvm.fence syncscope("agent") release
  llvm.return
}

llvm.func @branches(%c: i1, %k: i32, %x: f32) -> f32 {
  llvm.cond_br %c, ^choose(%k : i32), ^weighted
^weighted:
  llvm.cond_br %c weights([1, 2000]), ^exit(%x : f32), ^only_default
^choose(%key: i32):
  llvm.switch %key : i32, ^never [
    -1: ^exit(%x : f32),
    0: ^choose(%k : i32),
    2147483647: ^forward
  ] {branch_weights = array<i32: 0, 5, 3, 1>}
^only_default:
  llvm.switch %k : i32, ^exit(%x : f32) []
^forward:
  llvm.br ^exit(%x : f32)
^never:
  llvm.unreachable
^exit(%r: f32):
  llvm.return %r : f32
}
