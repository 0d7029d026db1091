// Every math op, on scalars, vectors and tensors, with flags.
func.func @unary(%x: f32) {
  %0 = math.absf %x : f32
  %1 = math.ceil %x : f32
  %2 = math.floor %x : f32
  %3 = math.trunc %x : f32
  %4 = math.round %x : f32
  %5 = math.roundeven %x : f32
  %6 = math.sqrt %x : f32
  %7 = math.rsqrt %x : f32
  %8 = math.cbrt %x : f32
  %9 = math.exp %x : f32
  %10 = math.exp2 %x : f32
  %11 = math.expm1 %x : f32
  %12 = math.log %x : f32
  %13 = math.log2 %x : f32
  %14 = math.log10 %x : f32
  %15 = math.log1p %x : f32
  %16 = math.sin %x : f32
  %17 = math.cos %x : f32
  %18 = math.tan %x : f32
  %19 = math.asin %x : f32
  %20 = math.acos %x : f32
  %21 = math.atan %x : f32
  %22 = math.sinh %x : f32
  %23 = math.cosh %x : f32
  %24 = math.tanh %x : f32
  %25 = math.asinh %x : f32
  %26 = math.acosh %x : f32
  %27 = math.atanh %x : f32
  %28 = math.erf %x : f32
  %29 = math.erfc %x : f32
  return
}

func.func @others(%x: f64, %v: vector<2x4xf16>, %t: tensor<?xf32>, %i: i32, %n: vector<2x4xindex>) {
  %0 = math.exp %v fastmath<afn, nnan> {note} : vector<2x4xf16>
  %1 = math.sqrt %t fastmath<fast> : tensor<?xf32>
  %2 = math.copysign %x, %x : f64
  %3 = math.powf %x, %x fastmath<contract> : f64
  %4 = math.atan2 %v, %v : vector<2x4xf16>
  %5 = math.fma %x, %x, %x fastmath<nsz> : f64
  %6 = math.clampf %x to [%2, %3] fastmath<nnan> : f64
  %sin, %cos = math.sincos %x fastmath<afn> : f64
  %7 = math.fpowi %x, %i : f64, i32
  %8 = math.fpowi %v, %n fastmath<fast> : vector<2x4xf16>, vector<2x4xindex>
  %9 = math.ipowi %i, %i : i32
  %10 = math.isfinite %x : f64
  %11 = math.isinf %v : vector<2x4xf16>
  %12 = math.isnan %t {fastmath = #arith.fastmath<ninf>} : tensor<?xf32>
  %13 = math.isnormal %x : f64
  %14 = math.absi %i : i32
  %15 = math.ctlz %n : vector<2x4xindex>
  %16 = math.cttz %i {note} : i32
  %17 = math.ctpop %i : i32
  return
}
