// Affine maps and sets, and the ops that apply them.
#map = affine_map<(i, j)[n] -> (i * 4 - j + n floordiv 3 - 2, -i, (i - (j + n)) mod n, i ceildiv 2 * -3, --j - -1)>
#set = affine_set<(i)[n] : (i - n >= 0, i * 2 == 4, i <= 10, n >= i + 1, 0 <= -(i mod 3))>

func.func @ops(%i: index, %j: index, %n: index, %m: memref<?x?xf32>, %cell: memref<f32>, %x: f32)
    attributes {test.maps = [#map, affine_map<() -> ()>], test.set = #set} {
  %0 = affine.apply affine_map<(d0)[s0] -> (2 * (d0 + s0))>(%i)[%n] {test.note}
  %1 = affine.min #map(%i, %j)[%n] {test.note}
  %2 = affine.max affine_map<() -> (1, 2)>()
  %3:2 = affine.for %k = max #map(%i, %j)[%n] to %n step 2 iter_args(%s = %x, %t = %i) -> (f32, index) {
    %v = affine.load %m[%k + 1, symbol(%n) - %k] {test.note} : memref<?x?xf32>
    affine.store %v, %m[0, %n floordiv 2 + %k] : memref<?x?xf32>
    %w = affine.load %cell[] : memref<f32>
    affine.yield %v, %t : f32, index
  } {test.note}
  affine.for %k = -1 to affine_map<(d0) -> (d0)>(%j) {
    affine.if #set(%k)[%n] {
    } else {
    } {test.note}
    affine.if #set(%k)[%n] {
      affine.for %l = %i to min affine_map<(d0)[s0] -> (d0, s0)>(%k)[%n] {
      }
    }
    %q = affine.if affine_set<() : ()>() -> f32 {
      affine.yield %x : f32
    } else {
      affine.yield %x : f32
    }
  }
  return
}

func.func private @layouts(memref<4x4xf32, affine_map<(i, j)[s] -> (i * 8 + s + j)>>, memref<4xf32, affine_map<(i)[s] -> (i)>>,
                           memref<?xf32, affine_map<(i)[s] -> (i * s)>, 3>, memref<f32, affine_map<() -> (4)>>)
