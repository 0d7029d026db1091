// Builtin, llvm and ptr types, and aliases of them.
#space = #llvm.address_space<1>
#layout = strided<[?, 2], offset: 3>
!element = f32
!row = vector<4x!element>
!rows = memref<?x8x!row, #layout, 1>
!node = !llvm.struct<"node", (i32, ptr)>

func.func private @integers(i1, i7, i64, i128, i4096, si8, si64, ui1, ui32, index)
func.func private @floats(f16, bf16, f32, f64, f80, f128)
func.func private @vectors(vector<f32>, vector<1xi1>, vector<2x3x4xindex>, vector<[8]xf16>, vector<2x[4]xbf16>, vector<2 x 2 x ui8>)
func.func private @tensors(tensor<f32>, tensor<0xf32>, tensor<0x0x1xi8>, tensor<?x4x?xsi16>, tensor<*xf64>, tensor<2x!row>)
func.func private @memrefs(memref<f32>, memref<0x?xi1>, memref<4xf32, 3>, memref<2xmemref<?xi8>>, !rows)
func.func private @layouts(memref<4xf32, strided<[1]>>, memref<4xf32, strided<[-2], offset: 6>>, memref<f32, strided<[], offset: ?>>)
func.func private @spaces(memref<f32, #gpu.address_space<global>>, memref<f32, #nvvm.memory_space<shared>>, memref<f32, #ptr.generic_space>)
func.func private @others(none, complex<f32>, complex<i16>, tuple<>, tuple<i32, tuple<!row, complex<f64>>>)
func.func private @functions(() -> (), (i32) -> i32, (i1, f32) -> (f32, i1), ((i8) -> i8) -> (() -> index))

func.func private @llvm_pointers(!llvm.ptr, !llvm.ptr<0>, !llvm.ptr<16777215>, vector<2x!llvm.ptr<3>>)
func.func private @llvm_arrays(!llvm.array<0 x i8>, !llvm.array<2 x array<3 x vector<2xf32>>>, !llvm.array<4 x !llvm.ptr>)
func.func private @llvm_literal_structs(!llvm.struct<()>, !llvm.struct<(i8, struct<(f64, ptr<1>)>)>, !llvm.struct<packed (i8, i64)>)
func.func private @llvm_named_structs(!node, !llvm.struct<"list", (!node, !node)>, !llvm.struct<"wire format", packed (i8, i32)>)
func.func private @llvm_bodiless_structs(!llvm.struct<"handle", opaque>, !llvm.struct<"empty", ()>)
func.func private @llvm_functions() attributes {types = [!llvm.func<void ()>, !llvm.func<i32 (ptr, ...)>, !llvm.void]}

func.func private @pointers(!ptr.ptr<#ptr.generic_space>, !ptr.ptr<#space>, vector<4x!ptr.ptr<#space>>, memref<2x!ptr.ptr<#space>>)
func.func private @nvvm_pointers(
    !ptr.ptr<#nvvm.memory_space<generic>>, !ptr.ptr<#nvvm.memory_space<global>>,
    !ptr.ptr<#nvvm.memory_space<shared>>, !ptr.ptr<#nvvm.memory_space<constant>>,
    !ptr.ptr<#nvvm.memory_space<local>>, !ptr.ptr<#nvvm.memory_space<tensor>>,
    !ptr.ptr<#nvvm.memory_space<shared_cluster>>)
func.func private @metadata(!ptr.ptr_metadata<!rows>, !ptr.ptr_metadata<memref<i8, #ptr.generic_space>>)
