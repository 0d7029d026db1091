// Gather, scatter and masked accesses into a memref, with index offsets.
!p = !ptr.ptr<#ptr.generic_space>
!v = vector<4xi32>
!square = memref<4x4xi32, #ptr.generic_space>

memref.global "private" @square : memref<4x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23], [30, 31, 32, 33]]>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %some = arith.constant dense<[true, true, false, true]> : vector<4xi1>
  %fallback = arith.constant dense<-1> : !v
  %global = memref.get_global @square : memref<4x4xi32>
  %square = memref.memory_space_cast %global : memref<4x4xi32> to !square
  %base = ptr.to_ptr %square : !square -> !p

  // Copy the diagonal to the first column, all but lane 2.
  %diagonal_bytes = arith.constant dense<[0, 20, 40, 60]> : vector<4xindex>
  %column_bytes = arith.constant dense<[0, 16, 32, 48]> : vector<4xindex>
  %diagonal = ptr.ptr_add %base, %diagonal_bytes : !p, vector<4xindex>
  %column = ptr.ptr_add %base, %column_bytes : !p, vector<4xindex>
  %values = ptr.gather %diagonal, %all, %fallback alignment = 4 : vector<4x!p> -> !v
  call @print_vector(%values) : (vector<4xi32>) -> ()
  ptr.scatter %values, %column, %some alignment = 4 : !v, vector<4x!p>
  %gaps = ptr.ptr_diff %column, %diagonal : vector<4x!p> -> vector<4xindex>
  %narrow_gaps = arith.index_cast %gaps : vector<4xindex> to !v
  call @print_vector(%narrow_gaps) : (vector<4xi32>) -> ()

  // Copy the diagonal to the first row too, then print every row without its lane 2.
  ptr.masked_store %values, %base, %some alignment = 4 : !v, !p
  %row_size = ptr.type_offset !v : index
  %end = scf.for %i = %c0 to %c4 step %c1 iter_args(%row = %base) -> !p {
    %lanes = ptr.masked_load %row, %some, %fallback alignment = 4 : !p -> !v
    func.call @print_vector(%lanes) : (vector<4xi32>) -> ()
    %next = ptr.ptr_add %row, %row_size : !p, index
    scf.yield %next : !p
  }
  %first_row = ptr.load %base alignment = 4 : !p -> !v
  call @print_vector(%first_row) : (vector<4xi32>) -> ()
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
