; The steps of a matrix product on sm_80.
@tile = internal addrspace(3) global [128 x i32] undef, align 16

define ptx_kernel void @k(ptr addrspace(1) %p, float %c) {
  call void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) @tile, ptr addrspace(1) %p)
  call void @llvm.nvvm.cp.async.commit.group()
  call void @llvm.nvvm.cp.async.wait.group(i32 0)
  %rows = call {i32, i32} @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x2.trans.b16.p3(ptr addrspace(3) @tile)
  %bits = extractvalue {i32, i32} %rows, 1
  %a = bitcast i32 %bits to <2 x half>
  %d = call {float, float, float, float} @llvm.nvvm.mma.m16n8k16.row.col.f32.f32(<2 x half> %a, <2 x half> %a, <2 x half> %a, <2 x half> %a, <2 x half> %a, <2 x half> %a, float %c, float %c, float %c, float %c)
  %e = call {float, float, float, float} @llvm.nvvm.mma.m16n8k8.row.col.f32.f32(<2 x half> %a, <2 x half> %a, <2 x half> %a, float %c, float %c, float %c, float %c)
  %f = call {float, float, float, float} @llvm.nvvm.mma.m16n8k16.row.col.bf16(i32 %bits, i32 %bits, i32 %bits, i32 %bits, i32 %bits, i32 %bits, float %c, float %c, float %c, float %c)
  %g = call {float, float, float, float} @llvm.nvvm.mma.m16n8k8.row.col.tf32(i32 %bits, i32 %bits, i32 %bits, i32 %bits, i32 %bits, i32 %bits, float %c, float %c, float %c, float %c)
  store volatile {float, float, float, float} %d, ptr addrspace(1) %p
  store volatile {float, float, float, float} %e, ptr addrspace(1) %p
  store volatile {float, float, float, float} %f, ptr addrspace(1) %p
  store volatile {float, float, float, float} %g, ptr addrspace(1) %p
  %dot = call i32 @llvm.nvvm.idp4a.s.u(i32 %bits, i32 %bits, i32 0)
  store volatile i32 %dot, ptr addrspace(1) %p
  %fused = call <2 x half> @llvm.nvvm.fma.rn.f16x2(<2 x half> %a, <2 x half> %a, <2 x half> %a)
  store <2 x half> %fused, ptr addrspace(1) %p
  ret void
}
