// RUN: --split-input-file --verify-diagnostics

// Each kind once, and not the ops that only end or serve an unknown one.
#identity = affine_map<(i) -> (i)>
func.func @f(%a: memref<4xf32>, %n: index) attributes {a.b, c.d = "e.f"} {
  // expected-error @below {{unknown op `linalg.generic`}}
  linalg.generic {indexing_maps = [#identity], iterator_types = ["parallel"]} outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    %i = linalg.index 0 : index
    // expected-error @below {{unknown op `complex.create`}}
    %z = complex.create %x, %x {g.h} : complex<f32>
    linalg.yield %x : f32
  } loc("i.j"("k.mlir":1:2))
  // expected-error @below {{unknown op `scf.parallel`}}
  scf.parallel (%i) = (%n) to (%n) step (%n) { scf.reduce }
  // expected-error @below {{unknown op `gpu.launch`}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%x, %y, %z) in (%sx = %n, %sy = %n, %sz = %n) {
    // expected-error @below {{unknown op `gpu.printf`}}
    gpu.printf "l.m (%d)", %x : index
    gpu.terminator
  }
  return
}

func.func @"n.o"(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    // expected-error @below {{unknown op `nvvm.cp.async.commit.group`}}
    "nvvm.cp.async.commit.group"() : () -> ()
  }
  return
}

// -----

// An unknown type hides no op.
// expected-error @below {{unknown type `!nvgpu.device.async.token`}}
func.func @f(%t: !nvgpu.device.async.token) {
  // expected-error @below {{unknown op `nvgpu.device_async_wait`}}
  nvgpu.device_async_wait %t
  return
}
