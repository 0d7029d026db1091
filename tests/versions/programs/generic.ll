; LLVM's own intrinsics that some GPU back end has had no code for.
define ptx_kernel void @k(ptr %p, float %x, double %y, i32 %n, i16 %short) noinline optnone {
  %canonical = call float @llvm.canonicalize.f32(float %x)
  %scaled = call float @llvm.ldexp.f32.i32(float %canonical, i32 %n)
  %rounded = fptosi float %scaled to i32
  %parts = call {double, i32} @llvm.frexp.f64.i32(double %y)
  %fraction = extractvalue {double, i32} %parts, 0
  %even = fptosi double %fraction to i64
  %product = call {i32, i1} @llvm.smul.with.overflow.i32(i32 %n, i32 %rounded)
  %small = call {i16, i1} @llvm.umul.with.overflow.i16(i16 %short, i16 %short)
  %long = sext i64 %even to i128
  %large = call {i128, i1} @llvm.smul.with.overflow.i128(i128 %long, i128 %long)
  %a = extractvalue {i32, i1} %product, 1
  %b = extractvalue {i16, i1} %small, 1
  %c = extractvalue {i128, i1} %large, 1
  %either = or i1 %a, %b
  %any = or i1 %either, %c
  store i1 %any, ptr %p
  ret void
}
