// Spaces and facts flow through views, reshapes, copies, affine regions and unranked memrefs.
// RUN: --target nvptx64 --infer-address-spaces --infer-arg-attrs --verify-each --split-input-file
!u = memref<*xf32>
memref.global "private" @tile : memref<1024xi8, 3> = uninitialized {alignment = 16}
func.func private @helper(%u: !u, %i: index) -> f32 attributes {llvm.linkage = #llvm.linkage<internal>} {
  %m = memref.cast %u : !u to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %v = affine.load %m[%i, 1] : memref<?x?xf32, strided<[?, ?], offset: ?>>
  return %v : f32
}
func.func @k(%in: memref<8x8xf32>, %out: memref<64xf32>, %i: index, %un: memref<*xf32>) attributes {gpu.kernel} {
  %t = memref.get_global @tile : memref<1024xi8, 3>
  %g = memref.memory_space_cast %t : memref<1024xi8, 3> to memref<1024xi8>
  %v = memref.view %g[%i][] : memref<1024xi8> to memref<64xf32>
  %a = memref.assume_alignment %v, 16 : memref<64xf32>
  %e = memref.expand_shape %a [[0, 1]] output_shape [8, 8] : memref<64xf32> into memref<8x8xf32>
  memref.copy %in, %e : memref<8x8xf32> to memref<8x8xf32>
  %tr = memref.transpose %e (i, j) -> (j, i) : memref<8x8xf32> to memref<8x8xf32, strided<[1, 8]>>
  %c = memref.collapse_shape %e [[0, 1]] : memref<8x8xf32> into memref<64xf32>
  %p = ub.poison : memref<64xf32>
  %s = scf.index_switch %i -> memref<64xf32> case 0 { scf.yield %c : memref<64xf32> } case 3 { scf.yield %p : memref<64xf32> } default { scf.yield %a : memref<64xf32> }
  %x = scf.execute_region -> memref<64xf32> { scf.yield %s : memref<64xf32> }
  %l = affine.for %k = 0 to %i iter_args(%m = %x) -> memref<64xf32> {
    %n = affine.if affine_set<(i) : (i >= 3)>(%k) -> memref<64xf32> { affine.yield %m : memref<64xf32> } else { affine.yield %c : memref<64xf32> }
    %tmp = memref.alloca() : memref<4xf32>
    %w = affine.load %n[%k] : memref<64xf32>
    affine.store %w, %tmp[%k] : memref<4xf32>
    affine.yield %n : memref<64xf32>
  }
  %base, %o, %n, %st = memref.extract_strided_metadata %l : memref<64xf32> -> memref<f32>, index, index, index
  %old = memref.generic_atomic_rmw %base[] : memref<f32> { ^bb0(%y: f32): %z = arith.mulf %y, %y : f32 memref.atomic_yield %z : f32 }
  %u = memref.cast %tr : memref<8x8xf32, strided<[1, 8]>> to !u
  %h = func.call @helper(%u, %i) : (!u, index) -> f32
  %h2 = func.call @helper(%un, %i) : (!u, index) -> f32
  affine.store %h, %out[%i] : memref<64xf32>
  affine.store %h2, %out[%i+1] : memref<64xf32>
  return
}

// -----
// The stored descriptor must stay the caller's, so nothing is cast.
func.func private @keep(%u: memref<*xf32>, %box: memref<memref<*xf32>>) attributes {llvm.linkage = #llvm.linkage<internal>} {
  memref.store %u, %box[] : memref<memref<*xf32>>
  return
}
func.func @k(%tile: memref<4xf32, 3>, %box: memref<memref<*xf32>>) {
  %m = memref.memory_space_cast %tile : memref<4xf32, 3> to memref<4xf32>
  %u = memref.cast %m : memref<4xf32> to memref<*xf32>
  call @keep(%u, %box) : (memref<*xf32>, memref<memref<*xf32>>) -> ()
  return
}
