// Lists that came in follow arguments that are split, and an argument's attribute overrides them.
// RUN: --target spirv64 --emit llvm-ir
// RUN: --target spirv64 --emit llvm-ir --no-arg-metadata
func.func @listed(%x: memref<4xi32, #gpu.address_space<workgroup>>, %n: i32 {ptr.kernel_arg_type = "uint"})
    attributes {gpu.kernel, ptr.metadata = {kernel_arg_addr_space = array<i32: 3, 0>, kernel_arg_name = ["x", "n"],
                                            kernel_arg_type = ["cell*", "int"], kernel_arg_type_qual = ["volatile", ""]}} {
  return
}
func.func @one_name(%a: f32, %b: f64 {ptr.kernel_arg_name = "b\22"}) attributes {gpu.kernel} { return }
