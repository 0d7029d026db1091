module {
  func.func @constants() {
    %0 = ptr.constant #ptr.null : !ptr.ptr<#ptr.generic_space>
    %1 = ptr.constant {note} #ptr.null : !ptr.ptr<#nvvm.memory_space<constant>>
    %2 = ptr.constant #ptr.address<0> : !ptr.ptr<#ptr.generic_space>
    %3 = ptr.constant #ptr.address<32832> : !ptr.ptr<#llvm.address_space<3>>
    %4 = ptr.constant #ptr.address<9223372036854775807> : !ptr.ptr<#ptr.generic_space>
    func.return
  }
  func.func @casts(%arg0: memref<?x4xf32, strided<[?, 1], offset: ?>, #ptr.generic_space>, %arg1: memref<i8, #llvm.address_space<3>>) -> !ptr.ptr_metadata<memref<?x4xf32, strided<[?, 1], offset: ?>, #ptr.generic_space>> {
    %0 = ptr.to_ptr %arg0 : memref<?x4xf32, strided<[?, 1], offset: ?>, #ptr.generic_space> -> !ptr.ptr<#ptr.generic_space>
    %1 = ptr.get_metadata %arg0 {note} : memref<?x4xf32, strided<[?, 1], offset: ?>, #ptr.generic_space>
    %2 = ptr.from_ptr %0 metadata %1 {note} : !ptr.ptr<#ptr.generic_space> -> memref<?x4xf32, strided<[?, 1], offset: ?>, #ptr.generic_space>
    %3 = ptr.to_ptr %arg1 {note} : memref<i8, #llvm.address_space<3>> -> !ptr.ptr<#llvm.address_space<3>>
    %4 = ptr.from_ptr %3 : !ptr.ptr<#llvm.address_space<3>> -> memref<2x2xi32, #llvm.address_space<3>>
    func.return %1 : !ptr.ptr_metadata<memref<?x4xf32, strided<[?, 1], offset: ?>, #ptr.generic_space>>
  }
  func.func @add(%arg0: !ptr.ptr<#ptr.generic_space>, %arg1: index, %arg2: i8, %arg3: vector<4x!ptr.ptr<#llvm.address_space<3>>>, %arg4: vector<4xi32>, %arg5: tensor<2x?x!ptr.ptr<#ptr.generic_space>>, %arg6: tensor<2x?xindex>) {
    %0 = ptr.ptr_add %arg0, %arg1 : !ptr.ptr<#ptr.generic_space>, index
    %1 = ptr.ptr_add %arg0, %arg2 : !ptr.ptr<#ptr.generic_space>, i8
    %2 = ptr.ptr_add nusw %arg0, %arg2 : !ptr.ptr<#ptr.generic_space>, i8
    %3 = ptr.ptr_add nuw %arg0, %arg1 : !ptr.ptr<#ptr.generic_space>, index
    %4 = ptr.ptr_add inbounds %arg0, %arg1 {note} : !ptr.ptr<#ptr.generic_space>, index
    %5 = ptr.ptr_add %arg0, %arg4 : !ptr.ptr<#ptr.generic_space>, vector<4xi32>
    %6 = ptr.ptr_add nuw %arg3, %arg1 : vector<4x!ptr.ptr<#llvm.address_space<3>>>, index
    %7 = ptr.ptr_add inbounds %arg3, %arg4 : vector<4x!ptr.ptr<#llvm.address_space<3>>>, vector<4xi32>
    %8 = ptr.ptr_add %arg0, %arg6 : !ptr.ptr<#ptr.generic_space>, tensor<2x?xindex>
    %9 = ptr.ptr_add %arg5, %arg2 : tensor<2x?x!ptr.ptr<#ptr.generic_space>>, i8
    %10 = ptr.ptr_add nusw %arg5, %arg6 : tensor<2x?x!ptr.ptr<#ptr.generic_space>>, tensor<2x?xindex>
    func.return
  }
  func.func @diff(%arg0: !ptr.ptr<#ptr.generic_space>, %arg1: !ptr.ptr<#ptr.generic_space>, %arg2: vector<2x3x!ptr.ptr<#llvm.address_space<3>>>, %arg3: tensor<8x!ptr.ptr<#ptr.generic_space>>) {
    %0 = ptr.ptr_diff %arg0, %arg1 : !ptr.ptr<#ptr.generic_space> -> index
    %1 = ptr.ptr_diff %arg0, %arg1 : !ptr.ptr<#ptr.generic_space> -> i8
    %2 = ptr.ptr_diff nuw %arg0, %arg1 : !ptr.ptr<#ptr.generic_space> -> i32
    %3 = ptr.ptr_diff nsw %arg0, %arg1 {note} : !ptr.ptr<#ptr.generic_space> -> i64
    %4 = ptr.ptr_diff nuw|nsw %arg0, %arg1 : !ptr.ptr<#ptr.generic_space> -> i128
    %5 = ptr.ptr_diff %arg2, %arg2 : vector<2x3x!ptr.ptr<#llvm.address_space<3>>> -> vector<2x3xi32>
    %6 = ptr.ptr_diff nsw %arg3, %arg3 : tensor<8x!ptr.ptr<#ptr.generic_space>> -> tensor<8xindex>
    func.return
  }
  func.func @offsets() {
    %0 = ptr.type_offset i1 : index
    %1 = ptr.type_offset vector<3xf32> : i32
    %2 = ptr.type_offset !ptr.ptr<#llvm.address_space<3>> {note} : i64
    %3 = ptr.type_offset !llvm.struct<(i8, array<3 x i16>)> : i16
    %4 = ptr.type_offset memref<?xf64, #ptr.generic_space> : index
    func.return
  }
  func.func @dynamic_difference(%arg0: tensor<4x!ptr.ptr<#ptr.generic_space>>) -> tensor<?xi64> {
    %0 = ptr.ptr_diff %arg0, %arg0 : tensor<4x!ptr.ptr<#ptr.generic_space>> -> tensor<?xi64>
    func.return %0 : tensor<?xi64>
  }
}
