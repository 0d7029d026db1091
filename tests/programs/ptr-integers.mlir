// Comparisons, casts and compare-exchange.
!p = !ptr.ptr<#ptr.generic_space>
!q = !ptr.ptr<1>

func.func @print_truth(%truth: i1) {
  %number = arith.index_castui %truth : i1 to index
  call @print(%number) : (index) -> ()
  return
}

func.func @main() -> i32 {
  %low = ptr.constant #ptr.address<16> : !p
  %high = ptr.constant #ptr.address<-16> : !p
  %eq = ptr.cmp eq %low, %high : !p
  call @print_truth(%eq) : (i1) -> ()
  %ne = ptr.cmp ne %low, %high : !p
  call @print_truth(%ne) : (i1) -> ()
  %ult = ptr.cmp ult %low, %high : !p
  call @print_truth(%ult) : (i1) -> ()
  %ule = ptr.cmp ule %low, %high : !p
  call @print_truth(%ule) : (i1) -> ()
  %ugt = ptr.cmp ugt %low, %high : !p
  call @print_truth(%ugt) : (i1) -> ()
  %uge = ptr.cmp uge %low, %high : !p
  call @print_truth(%uge) : (i1) -> ()

  // Integers are extended with zeros, also in vectors.
  %narrow = arith.constant dense<[-1, 7]> : vector<2xi8>
  %pointers = ptr.int_to_ptr %narrow : vector<2xi8> -> vector<2x!p>
  %moved = ptr.space_cast %pointers : vector<2x!p> -> vector<2x!q>
  %wide = ptr.ptr_to_int %moved : vector<2x!q> -> vector<2xindex>
  %c2 = arith.constant 2 : index
  %slot = ptr.alloca %c2 x vector<2xindex> : index -> !p
  ptr.store %wide, %slot : vector<2xindex>, !p
  %first = ptr.load %slot : !p -> index
  call @print(%first) : (index) -> ()

  %missed:2 = ptr.cmpxchg %slot, %c2, %c2 seq_cst acquire : !p, index
  ptr.fence syncscope("thread") acq_rel
  %hit:2 = ptr.cmpxchg %slot, %missed#0, %c2 syncscope("workgroup") acq_rel monotonic : !p, index
  call @print_truth(%missed#1) : (i1) -> ()
  call @print_truth(%hit#1) : (i1) -> ()
  %now = ptr.load %slot atomic acquire alignment = 8 : !p -> index
  call @print(%now) : (index) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%lld\0A\00")
func.func @print(%value: index) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %wide = arith.index_cast %value : index to i64
  %written = llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  return
}
