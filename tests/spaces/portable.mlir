// Each target resolves the spaces that are not numbers.
// RUN: --emit llvm-ir
// RUN: --emit llvm-ir --target nvptx64-nvidia-cuda
// RUN: --emit llvm-ir --target amdgcn-amd-amdhsa
// RUN: --emit llvm-ir --target spirv64
// RUN: --emit llvm-ir --target x86_64-unknown-linux-gnu
func.func private @generic(!ptr.ptr<#ptr.generic_space>)
func.func private @global(!ptr.ptr<#gpu.address_space<global>>)
func.func private @workgroup(!ptr.ptr<#gpu.address_space<workgroup>>, !ptr.ptr<#nvvm.memory_space<shared>>)
func.func private @private(!ptr.ptr<#gpu.address_space<private>>, !ptr.ptr<#nvvm.memory_space<local>>)
func.func private @constant(!ptr.ptr<#gpu.address_space<constant>>)
