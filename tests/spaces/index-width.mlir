// A layout from a flag replaces the spec's, but has no way to say how wide `index` is. Another
// architecture has its own.
// RUN: --nvptx-short-ptr --emit llvm-ir --no-arg-metadata
// RUN: --data-layout e-p3:32:32
// RUN: --target x86_64 --emit llvm-ir --no-arg-metadata
module attributes {llvm.target_triple = "nvptx64-nvidia-cuda", dlti.dl_spec = #dlti.dl_spec<
    index = 32 : i32, !ptr.ptr<3> = #ptr.spec<size = 16, abi = 16, preferred = 16>>} {
  func.func @size() -> index {
    %size = ptr.type_offset !ptr.ptr<3> : index
    return %size : index
  }
}
