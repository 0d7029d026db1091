// The lists that hold text come from types and facts, on request.
// RUN: --annotate-kernel-args --target amdgcn-amd-amdhsa --emit llvm-ir
func.func @k(%out: memref<?xf32, #gpu.address_space<global>> {llvm.noalias} loc("out"),
             %table: !ptr.ptr<#gpu.address_space<constant>>, %n: i16 {llvm.zeroext}, %v: vector<4xf32>,
             %body: !llvm.ptr<4> {llvm.byref = !llvm.struct<"struct.Body", (f32, i32)>}) attributes {gpu.kernel} {
  return
}
func.func @without_arguments() attributes {gpu.kernel} { return }
func.func @no_kernel(%n: i32) { return }
