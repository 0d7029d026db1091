// RUN: --target spirv-unknown-vulkan1.2-compute --convert-to-spirv
!p = !ptr.ptr<#gpu.address_space<global>>

func.func private @store(%p: !p {llvm.noalias}, %unused: !p, %value: i16) {
  ptr.store %value, %p : i16, !p
  return
}

func.func @kernel(%value: i16, %p: !p) attributes {gpu.kernel, gpu.known_block_size = array<i32: 64, 1, 1>} {
  %null = ptr.constant #ptr.null : !p
  %is_there = ptr.cmp ne %p, %null : !p
  scf.if %is_there {
    func.call @store(%p, %null, %value) : (!p, !p, i16) -> ()
  }
  return
}
