// Each thread turns a pair of floats into their maximum and minimum.
!p = !ptr.ptr<#gpu.address_space<global>>
func.func @extremes(%as: !p, %bs: !p) attributes {gpu.kernel} {
  %i = gpu.thread_id x
  %p = ptr.element_ptr %as[%i] of f32 : !p, index
  %q = ptr.element_ptr %bs[%i] of f32 : !p, index
  %a = ptr.load %p : !p -> f32
  %b = ptr.load %q : !p -> f32
  %most = arith.maximumf %a, %b : f32
  %least = arith.minimumf %a, %b : f32
  ptr.store %most, %p : f32, !p
  ptr.store %least, %q : f32, !p
  return
}

func.func @lanes(%a: vector<4xf32>, %b: vector<4xf32>) -> vector<4xf32> {
  %most = arith.maximumf %a, %b : vector<4xf32>
  %least = arith.minimumf %most, %b fastmath<nnan, nsz> : vector<4xf32>
  return %least : vector<4xf32>
}
