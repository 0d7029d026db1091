; Floats that move between lanes, and round to integers.
define amdgpu_kernel void @k(ptr %p, float %x) {
  %moved = call float @llvm.amdgcn.update.dpp.f32(float %x, float 2.0, i32 273, i32 15, i32 15, i1 false)
  %filled = call float @llvm.amdgcn.set.inactive.f32(float %moved, float 2.0)
  %rounded = call i32 @llvm.lround.i32.f32(float %filled)
  store volatile i32 %rounded, ptr %p
  %even = call i64 @llvm.llrint.i64.f32(float %filled)
  store volatile i64 %even, ptr %p
  ret void
}
