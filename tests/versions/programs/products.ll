; Only the last product may be fused with its sum.
define ptx_kernel void @k(ptr %p, float %x, float %y, <2 x double> %v, half %h) {
  %a = fmul float %x, %x
  %b = fadd float %a, %y
  store volatile float %b, ptr %p
  %c = fmul <2 x double> %v, %v
  %d = fsub <2 x double> %c, %v
  store volatile <2 x double> %d, ptr %p
  %e = fmul half %h, %h
  %f = fadd half %e, %h
  store volatile half %f, ptr %p
  %willing = fmul contract float %x, %y
  %strict = fadd float %willing, %y
  store volatile float %strict, ptr %p
  %quarter = fdiv float %x, 4.0
  %negated = fneg float %quarter
  %sum = fadd float %negated, %y
  store volatile float %sum, ptr %p
  %g = fmul contract float %y, %y
  %i = fadd contract float %g, %x
  store volatile float %i, ptr %p
  ret void
}
