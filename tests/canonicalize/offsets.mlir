// A size folds only under a known layout.
// RUN: --canonicalize
// RUN: --canonicalize --target amdgcn-amd-amdhsa
!p = !ptr.ptr<#ptr.generic_space>

func.func @sizes() -> (index, i8) {
  %shared = ptr.type_offset !ptr.ptr<#llvm.address_space<3>> : index
  %too_large = ptr.type_offset vector<64xf32> : i8
  return %shared, %too_large : index, i8
}

func.func @flags(%p: !p) -> (!p, !p, !p, !p, !p) {
  %c4 = arith.constant 4 : i32
  %back = arith.constant -4 : i32
  %in = ptr.ptr_add inbounds %p, %c4 : !p, i32
  %inbounds = ptr.ptr_add inbounds %in, %c4 : !p, i32
  %nusw = ptr.ptr_add nusw %in, %c4 : !p, i32
  %none = ptr.ptr_add nuw %in, %c4 : !p, i32
  %start = ptr.ptr_add %in, %back : !p, i32
  %one = ptr.element_ptr nuw %p[%c4] of f32 : !p, i32
  %nuw = ptr.element_ptr nuw %one[%c4] of f32 : !p, i32
  return %inbounds, %nusw, %none, %start, %nuw : !p, !p, !p, !p, !p
}

func.func @only_a_sum_that_cannot_wrap_early(%p: !p, %wide: i64, %narrow: i32) -> (!p, !p, !p) {
  %c100 = arith.constant 100 : i8
  %a = ptr.ptr_add %p, %c100 : !p, i8
  %aa = ptr.ptr_add %a, %c100 : !p, i8
  %b = ptr.ptr_add inbounds %p, %narrow : !p, i32
  %bb = ptr.ptr_add inbounds %b, %narrow : !p, i32
  %c = ptr.ptr_add nusw %p, %wide : !p, i64
  %cc = ptr.ptr_add nusw %c, %wide : !p, i64
  return %aa, %bb, %cc : !p, !p, !p
}

// The first offset also makes a vector of one pointer, so it stays.
func.func @zero_in_each_lane(%p: !p, %lanes: vector<2x!p>) -> (vector<2x!p>, vector<2x!p>) {
  %zeros = arith.constant dense<0> : vector<2xi32>
  %spread = ptr.ptr_add %p, %zeros : !p, vector<2xi32>
  %same = ptr.ptr_add %lanes, %zeros : vector<2x!p>, vector<2xi32>
  return %spread, %same : vector<2x!p>, vector<2x!p>
}
