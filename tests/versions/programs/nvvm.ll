; NVVM's intrinsics that had other types, or that became plain arithmetic.
define ptx_kernel void @k(ptr %p, float %x, i32 %n) {
  %one = call bfloat @llvm.nvvm.f2bf16.rn(float %x)
  store volatile bfloat %one, ptr %p
  %two = call <2 x bfloat> @llvm.nvvm.ff2bf16x2.rn(float %x, float 2.0)
  store volatile <2 x bfloat> %two, ptr %p
  %size = call i32 @llvm.nvvm.abs.i(i32 %n)
  %most = call i32 @llvm.nvvm.max.i(i32 %size, i32 5)
  %least = call i32 @llvm.nvvm.min.ui(i32 %most, i32 %n)
  %reversed = call i32 @llvm.nvvm.brev32(i32 %least)
  store i32 %reversed, ptr %p
  ret void
}
