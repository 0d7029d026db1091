; For: `opt -O2`, llc.
; Right: accepted: the layout declares these spaces, and the casts fold away.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64-ni:10:11:12:13"
target triple = "nvptx64-nvidia-cuda"
define internal float @field(ptr addrspace(10) %o) alwaysinline {
  %d = addrspacecast ptr addrspace(10) %o to ptr addrspace(11)
  %f = getelementptr inbounds i8, ptr addrspace(11) %d, i64 4
  %v = load float, ptr addrspace(11) %f
  ret float %v
}
define ptx_kernel void @k(ptr addrspace(1) %out, float %x) {
  %s = alloca [2 x float]
  %e = getelementptr inbounds i8, ptr %s, i64 4
  store float %x, ptr %e
  %t = addrspacecast ptr %s to ptr addrspace(10)
  %v = call float @field(ptr addrspace(10) %t)
  store float %v, ptr addrspace(1) %out
  ret void
}
