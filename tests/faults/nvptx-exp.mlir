// For: nvptx64, then llc.
// Right: PTX, or an error at the op.
func.func @k(%p: !ptr.ptr<#gpu.address_space<global>>, %x: f32) attributes {gpu.kernel} {
  %y = llvm.intr.exp(%x) : (f32) -> f32
  ptr.store %y, %p : f32, !ptr.ptr<#gpu.address_space<global>>
  return
}
