// Facts land on the data pointer. A space that was written on a number stays.
// RUN: --target amdgcn-amd-amdhsa --annotate-arg-spaces
// RUN: --target amdgcn-amd-amdhsa --emit llvm-ir --space-names=number
func.func @kernel(%m: memref<f32, #gpu.address_space<constant>> {llvm.noalias, llvm.align = 16 : i64},
                  %p: !ptr.ptr<local> {llvm.noalias}, %n: i64 {ptr.addr_space = 1 : i32}, %x: f32)
    attributes {rocdl.kernel, gpu.known_block_size = array<i32: 8, 4, 1>, passthrough = ["nounwind", ["key", "value"]]} {
  return
}
func.func private @declared(!ptr.ptr<global>)
