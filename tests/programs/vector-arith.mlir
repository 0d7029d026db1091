// arith on vectors, above all the ops that expand into several and need splat constants.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!v = vector<4xi32>

func.func @lanes(%a: !v, %b: !v, %flag: i1) {
  %ceil = arith.ceildivsi %a, %b : !v
  call @print_vector(%ceil) : (vector<4xi32>) -> ()
  %floor = arith.floordivsi %a, %b : !v
  call @print_vector(%floor) : (vector<4xi32>) -> ()
  %uceil = arith.ceildivui %a, %b : !v
  call @print_vector(%uceil) : (vector<4xi32>) -> ()
  %signed:2 = arith.mulsi_extended %a, %b : !v
  call @print_vector(%signed#1) : (vector<4xi32>) -> ()
  %unsigned:2 = arith.mului_extended %a, %b : !v
  call @print_vector(%unsigned#1) : (vector<4xi32>) -> ()
  %sum, %carry = arith.addui_extended %a, %b : !v, vector<4xi1>
  %by_lane = arith.select %carry, %sum, %a : vector<4xi1>, !v
  call @print_vector(%by_lane) : (vector<4xi32>) -> ()
  %min = arith.minsi %a, %b : !v
  %max = arith.maxui %a, %b : !v
  %whole = arith.select %flag, %min, %max : !v
  call @print_vector(%whole) : (vector<4xi32>) -> ()
  %bytes = arith.trunci %a : !v to vector<4xi8>
  %indices = arith.index_castui %bytes : vector<4xi8> to vector<4xindex>
  %low_bytes = arith.index_cast %indices : vector<4xindex> to !v
  call @print_vector(%low_bytes) : (vector<4xi32>) -> ()
  %floats = arith.sitofp %b : !v to vector<4xf32>
  %limits = arith.constant dense<[0x7FC00000, 1.0, -3.0, 0x7F800000]> : vector<4xf32>
  %clamped = arith.minnumf %floats, %limits : vector<4xf32>
  %integers = arith.fptosi %clamped : vector<4xf32> to !v
  %reversed = llvm.shufflevector %integers, %a [3, 2, 1, 4] : !v
  call @print_vector(%reversed) : (vector<4xi32>) -> ()
  return
}

func.func @main() -> i32 {
  %a = arith.constant dense<[7, -7, 0, -2147483648]> : !v
  %b = arith.constant dense<[-2, -2, 5, 3]> : !v
  %splat = arith.constant dense<4> : !v
  %true = arith.constant true
  %false = arith.constant false
  call @lanes(%a, %b, %true) : (!v, !v, i1) -> ()
  call @lanes(%a, %splat, %false) : (!v, !v, i1) -> ()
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
