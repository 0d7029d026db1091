// Masked loads and stores, gather and scatter, and ptr_add and ptr_diff on vectors.
// MLIR: --convert-scf-to-cf --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts
!p = !ptr.ptr<#llvm.address_space<0>>
!ps = vector<4x!p>
!v = vector<4xi32>

llvm.func @calloc(i64, i64) -> !p
llvm.func @free(!p)

func.func @dump(%p: !p) {
  %v = ptr.load %p alignment = 4 : !p -> !v
  call @print_vector(%v) : (vector<4xi32>) -> ()
  return
}

func.func @main() -> i32 {
  %c4 = arith.constant 4 : i64
  %c8 = arith.constant 8 : i64
  %values = arith.constant dense<[1, 2, 3, 4]> : !v
  %fallback = arith.constant dense<[-1, -2, -3, -4]> : !v
  %all = arith.constant dense<true> : vector<4xi1>
  %none = arith.constant dense<false> : vector<4xi1>
  %some = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %base = llvm.call @calloc(%c8, %c4) : (i64, i64) -> !p
  %second = ptr.ptr_add %base, %c4 : !p, i64

  ptr.masked_store %values, %base, %some alignment = 4 : !v, !p
  call @dump(%base) : (!p) -> ()
  // Without an alignment, the pointer need not be aligned for the whole vector.
  %shifted = ptr.masked_load %second, %some, %fallback : !p -> !v
  call @print_vector(%shifted) : (vector<4xi32>) -> ()
  %null = ptr.constant #ptr.null : !p
  %nothing = ptr.masked_load %null, %none, %fallback alignment = 4 : !p -> !v
  call @print_vector(%nothing) : (vector<4xi32>) -> ()

  %reverse = arith.constant dense<[8, 4, 0, -4]> : vector<4xi8>
  %reversed = ptr.ptr_add %second, %reverse : !p, vector<4xi8>
  %gathered = ptr.gather %reversed, %some, %fallback alignment = 4 : !ps -> !v
  call @print_vector(%gathered) : (vector<4xi32>) -> ()
  %moved = ptr.ptr_add inbounds %reversed, %c4 : !ps, i64
  ptr.scatter %fallback, %moved, %some : !v, !ps
  call @dump(%second) : (!p) -> ()

  // Lanes 0 and 1 meet, and so do lanes 2 and 3; the higher lane is stored last.
  %adjust = arith.constant dense<[-12, -8, 4, 8]> : !v
  %colliding = ptr.ptr_add %reversed, %adjust : !ps, !v
  ptr.scatter %values, %colliding, %all alignment = 4 : !v, !ps
  call @dump(%base) : (!p) -> ()
  %distances = ptr.ptr_diff %colliding, %moved : !ps -> !v
  call @print_vector(%distances) : (vector<4xi32>) -> ()
  llvm.call @free(%base) : (!p) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print_vector_format("%d %d %d %d\0A\00")
func.func @print_vector(%v: vector<4xi32>) {
  %i0 = arith.constant 0 : i32
  %e0 = llvm.extractelement %v[%i0 : i32] : vector<4xi32>
  %i1 = arith.constant 1 : i32
  %e1 = llvm.extractelement %v[%i1 : i32] : vector<4xi32>
  %i2 = arith.constant 2 : i32
  %e2 = llvm.extractelement %v[%i2 : i32] : vector<4xi32>
  %i3 = arith.constant 3 : i32
  %e3 = llvm.extractelement %v[%i3 : i32] : vector<4xi32>
  %format = llvm.mlir.addressof @print_vector_format : !llvm.ptr
  %written = llvm.call @printf(%format, %e0, %e1, %e2, %e3) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32, i32) -> i32
  return
}
