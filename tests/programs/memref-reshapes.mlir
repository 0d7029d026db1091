// Views, reshapes, the heap, copies and affine ops, on memory whose element `i` is `i`.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!rows = memref<3x2x2xi32, strided<[8, 4, 2], offset: 1>>
!mapped = memref<3x4xi32, affine_map<(i, j) -> (i * 8 + j * 2 + 1)>>

func.func @show(%m: !any) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : !any -> memref<i32>, index, index, index, index, index
  %zero = arith.constant 0 : index
  %sum = affine.for %i = 0 to %sizes#0 iter_args(%outer = %zero) -> index {
    %row = affine.for %j = 0 to %sizes#1 iter_args(%inner = %outer) -> index {
      %element = affine.load %m[%i, %j] : !any
      %wide = index.casts %element : i32 to index
      %weight = affine.apply affine_map<(i, j) -> (i * 5 + j + 1)>(%i, %j)
      %term = index.mul %wide, %weight
      %next = index.add %inner, %term
      affine.yield %next : index
    }
    affine.yield %row : index
  }
  call @print(%sizes#0, %sizes#1, %strides#0, %strides#1, %sum) : (index, index, index, index, index) -> ()
  return
}

func.func @rounded(%n: index, %by: index) {
  %floor = affine.apply affine_map<(n)[by] -> (n floordiv by)>(%n)[%by]
  %ceiling = affine.apply affine_map<(n)[by] -> (n ceildiv by)>(%n)[%by]
  %rest = affine.apply affine_map<(n)[by] -> (n mod by)>(%n)[%by]
  %least = affine.min affine_map<(n) -> (n floordiv 4, n mod 8 - 2)>(%n)
  %case = scf.index_switch %rest -> index
  case 0 {
    scf.yield %n : index
  }
  case 2 {
    %side = affine.if affine_set<(n) : (n >= 0)>(%n) -> index {
      affine.yield %by : index
    } else {
      affine.yield %floor : index
    }
    scf.yield %side : index
  }
  default {
    %bits = index.sizeof
    scf.yield %bits : index
  }
  call @print(%floor, %ceiling, %rest, %least, %case) : (index, index, index, index, index) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %c200 = arith.constant 200 : index
  %bytes = memref.alloc(%c200) {alignment = 128} : memref<?xi8>
  %line = memref.view %bytes[%c16][] : memref<?xi8> to memref<24xi32>
  affine.for %i = 0 to 24 {
    %number = index.castu %i : index to i32
    affine.store %number, %line[%i] : memref<24xi32>
  }
  %grid = memref.expand_shape %line [[0, 1]] output_shape [3, 8] : memref<24xi32> into memref<3x8xi32>
  %0 = memref.cast %grid : memref<3x8xi32> to !any
  call @show(%0) : (!any) -> ()
  %1 = memref.transpose %0 (i, j) -> (j, i) : !any to !any
  call @show(%1) : (!any) -> ()

  %odd = memref.subview %grid[0, 1] [3, 4] [1, 2] : memref<3x8xi32> to memref<3x4xi32, strided<[8, 2], offset: 1>>
  %pairs = memref.expand_shape %odd [[0], [1, 2]] output_shape [3, 2, 2] : memref<3x4xi32, strided<[8, 2], offset: 1>> into !rows
  %joined = memref.collapse_shape %pairs [[0, 1], [2]] : !rows into memref<6x2xi32, strided<[4, 2], offset: 1>>
  %2 = memref.cast %joined : memref<6x2xi32, strided<[4, 2], offset: 1>> to !any
  call @show(%2) : (!any) -> ()
  %mapped = memref.cast %odd : memref<3x4xi32, strided<[8, 2], offset: 1>> to !mapped
  %3 = memref.cast %mapped : !mapped to !any
  call @show(%3) : (!any) -> ()

  %copy = memref.alloc(%c3) : memref<?x8xi32>
  memref.copy %grid, %copy : memref<3x8xi32> to memref<?x8xi32>
  %old = memref.generic_atomic_rmw %copy[%c0, %c4] : memref<?x8xi32> {
  ^bb0(%current: i32):
    %square = arith.muli %current, %current : i32
    memref.atomic_yield %square : i32
  }
  %4 = memref.cast %copy : memref<?x8xi32> to !any
  call @show(%4) : (!any) -> ()

  %start = memref.extract_aligned_pointer_as_index %bytes : memref<?xi8> -> index
  %moved = memref.extract_aligned_pointer_as_index %odd : memref<3x4xi32, strided<[8, 2], offset: 1>> -> index
  %distance = index.sub %moved, %start
  %misaligned = affine.apply affine_map<()[address] -> (address mod 128)>()[%start]
  %rank = memref.rank %pairs : !rows
  %before = index.casts %old : i32 to index
  call @print(%distance, %misaligned, %rank, %before, %c0) : (index, index, index, index, index) -> ()
  memref.dealloc %copy : memref<?x8xi32>
  memref.dealloc %bytes : memref<?xi8>

  affine.for %n = -7 to 8 step 2 {
    func.call @rounded(%n, %c3) : (index, index) -> ()
  }
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%ld %ld %ld %ld %ld\0A\00")
func.func @print(%a: index, %b: index, %c: index, %d: index, %e: index) {
  %0 = builtin.unrealized_conversion_cast %a : index to i64
  %1 = builtin.unrealized_conversion_cast %b : index to i64
  %2 = builtin.unrealized_conversion_cast %c : index to i64
  %3 = builtin.unrealized_conversion_cast %d : index to i64
  %4 = builtin.unrealized_conversion_cast %e : index to i64
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %written = llvm.call @printf(%format, %0, %1, %2, %3, %4) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64, i64, i64, i64) -> i32
  return
}
