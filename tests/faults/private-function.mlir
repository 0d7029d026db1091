// For: nvptx64 with --infer-address-spaces.
// Right: a symbol that stays visible keeps its signature.
!p = !ptr.ptr<#ptr.generic_space>
func.func private @first(%p: !p) -> f32 {
  %v = ptr.load %p : !p -> f32
  return %v : f32
}
func.func @user(%tile: !ptr.ptr<#gpu.address_space<workgroup>>) -> f32 {
  %g = ptr.space_cast %tile : !ptr.ptr<#gpu.address_space<workgroup>> -> !p
  %v = func.call @first(%g) : (!p) -> f32
  return %v : f32
}
