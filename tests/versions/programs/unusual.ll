; What an older back end aborts on as it stands.
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load volatile bfloat, ptr addrspace(1) %p
  %b = load volatile bfloat, ptr addrspace(1) %q
  %less = fcmp olt bfloat %a, %b
  %least = select i1 %less, bfloat %a, bfloat %b
  store volatile bfloat %least, ptr addrspace(1) %p
  %x = load volatile float, ptr addrspace(1) %p
  %even = call float @llvm.roundeven.f32(float %x)
  %parts = call {float, float} @llvm.modf.f32(float %even)
  store volatile {float, float} %parts, ptr addrspace(1) %p
  %m = load i96, ptr addrspace(1) %p
  %n = load i96, ptr addrspace(1) %q
  %rest = srem i96 %m, %n
  store i96 %rest, ptr addrspace(1) %q
  ret void
}
