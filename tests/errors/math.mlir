// What the lowering of `math` refuses.
// RUN: --verify-diagnostics --split-input-file --target aarch64 --convert-to-llvm

func.func @exp(%x: f64) -> f64 {
  // expected-error @below {{calls the library's `exp`, which is the name of the function that it is in}}
  %r = math.exp %x : f64
  return %r : f64
}

// -----
func.func private @erf(f32) -> f32
func.func @f(%x: f64) -> f64 {
  // expected-error @below {{calls the library's `erf`, which the module has with another type}}
  %r = math.erf %x : f64
  return %r : f64
}

// -----
// A declaration of the right type is the library's function.
func.func private @erf(f64) -> f64
func.func @erff_twice(%x: f64) -> f64 {
  %r = math.erf %x : f64
  %s = math.erf %r : f64
  return %s : f64
}

// -----
func.func @f(%x: vector<[2]xf32>) {
  // expected-error @below {{needs a call for each lane, and so a vector of fixed length}}
  %r = math.erf %x : vector<[2]xf32>
  return
}
