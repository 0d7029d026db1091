// For: spirv64-amd-amdhsa and spirv64.
// Right: a cast of the generic null, as clang 22 writes it: the bits are not specified.
!l = !ptr.ptr<#gpu.address_space<workgroup>>
func.func @is_null(%p: !l) -> i1 {
  %null = ptr.constant #ptr.null : !l
  %is = ptr.cmp eq %p, %null : !l
  return %is : i1
}
