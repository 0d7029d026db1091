// A `dlti` spec sets sizes and the width of `index`, and becomes the layout string.
// RUN: --emit llvm-ir --no-arg-metadata
module attributes {dlti.dl_spec = #dlti.dl_spec<
    !ptr.ptr<#llvm.address_space<3>> = #ptr.spec<size = 32, abi = 32, preferred = 64, index = 16>,
    i64 = dense<64> : vector<2xi64>, index = 32 : i64,
    "dlti.endianness" = "big", "dlti.alloca_memory_space" = 5 : ui32>} {
  func.func @size() -> index {
    %size = ptr.type_offset !llvm.struct<(ptr<3>, i64)> : index
    return %size : index
  }
  func.func @difference(%p: !ptr.ptr<3>, %q: !ptr.ptr<3>) -> index {
    %slot = memref.alloca() : memref<f32>
    %bytes = ptr.ptr_diff %p, %q : !ptr.ptr<3> -> index
    return %bytes : index
  }
}
