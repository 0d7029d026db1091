// The seven ptr ops that leave memory alone: constants, casts, metadata and arithmetic.
!p = !ptr.ptr<#ptr.generic_space>
!local = !ptr.ptr<#llvm.address_space<3>>
!view = memref<?x4xf32, strided<[?, 1], offset: ?>, #ptr.generic_space>

func.func @constants() {
  %0 = ptr.constant #ptr.null : !p
  %1 = ptr.constant {note} #ptr.null : !ptr.ptr<#nvvm.memory_space<constant>>
  %2 = ptr.constant #ptr.address<0> : !p
  %3 = ptr.constant #ptr.address<0x8040> : !local
  %4 = ptr.constant #ptr.address<9223372036854775807> : !p
  return
}

func.func @casts(%m: !view, %cell: memref<i8, #llvm.address_space<3>>) -> !ptr.ptr_metadata<!view> {
  %p = ptr.to_ptr %m : !view -> !p
  %shape = ptr.get_metadata %m {note} : !view
  %back = ptr.from_ptr %p metadata %shape {note} : !p -> !view
  %q = ptr.to_ptr %cell {note} : memref<i8, #llvm.address_space<3>> -> !local
  %tile = ptr.from_ptr %q : !local -> memref<2x2xi32, #llvm.address_space<3>>
  return %shape : !ptr.ptr_metadata<!view>
}

func.func @add(%p: !p, %i: index, %b: i8, %ps: vector<4x!local>, %is: vector<4xi32>,
               %pt: tensor<2x?x!p>, %it: tensor<2x?xindex>) {
  %0 = ptr.ptr_add %p, %i : !p, index
  %1 = ptr.ptr_add none %p, %b : !p, i8
  %2 = ptr.ptr_add nusw %p, %b : !p, i8
  %3 = ptr.ptr_add nuw %p, %i : !p, index
  %4 = ptr.ptr_add inbounds %p, %i {note} : !p, index
  %5 = ptr.ptr_add %p, %is : !p, vector<4xi32>
  %6 = ptr.ptr_add nuw %ps, %i : vector<4x!local>, index
  %7 = ptr.ptr_add inbounds %ps, %is : vector<4x!local>, vector<4xi32>
  %8 = ptr.ptr_add %p, %it : !p, tensor<2x?xindex>
  %9 = ptr.ptr_add %pt, %b : tensor<2x?x!p>, i8
  %10 = ptr.ptr_add nusw %pt, %it : tensor<2x?x!p>, tensor<2x?xindex>
  return
}

func.func @diff(%p: !p, %q: !p, %ps: vector<2x3x!local>, %pt: tensor<8x!p>) {
  %0 = ptr.ptr_diff %p, %q : !p -> index
  %1 = ptr.ptr_diff none %p, %q : !p -> i8
  %2 = ptr.ptr_diff nuw %p, %q : !p -> i32
  %3 = ptr.ptr_diff nsw %p, %q {note} : !p -> i64
  %4 = ptr.ptr_diff nuw|nsw %p, %q : !p -> i128
  %5 = ptr.ptr_diff %ps, %ps : vector<2x3x!local> -> vector<2x3xi32>
  %6 = ptr.ptr_diff nsw %pt, %pt : tensor<8x!p> -> tensor<8xindex>
  return
}

func.func @offsets() {
  %0 = ptr.type_offset i1 : index
  %1 = ptr.type_offset vector<3xf32> : i32
  %2 = ptr.type_offset !local {note} : i64
  %3 = ptr.type_offset !llvm.struct<(i8, array<3 x i16>)> : i16
  %4 = ptr.type_offset memref<?xf64, #ptr.generic_space> : index
  return
}

func.func @dynamic_difference(%ps: tensor<4x!ptr.ptr<#ptr.generic_space>>) -> tensor<?xi64> {
  %bytes = ptr.ptr_diff %ps, %ps : tensor<4x!ptr.ptr<#ptr.generic_space>> -> tensor<?xi64>
  return %bytes : tensor<?xi64>
}
