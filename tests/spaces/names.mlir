// A name reads wherever a number does, and each vendor keeps its word: `local` is 5 or 3.
// RUN: --target nvptx64-nvidia-cuda
// RUN: --target amdgcn-amd-amdhsa
// RUN: --target spirv64 --space-names=name
// RUN: --target nvptx64-nvidia-cuda --emit llvm-ir
// RUN: --target nvptx64-nvidia-cuda --emit llvm-ir --space-names=name
// RUN: --target nvptx64-nvidia-cuda --emit llvm-ir --space-names=number
func.func private @named(!llvm.ptr<global>, !ptr.ptr<local>, !ptr.ptr<#llvm.address_space<constant>>)
func.func private @nested(vector<2x!llvm.ptr<local>>) -> memref<f32, global>
func.func private @unnamed(!llvm.ptr<42>, !ptr.ptr<16777215>)
