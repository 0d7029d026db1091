// An unranked memref is a rank and a descriptor's address, and a returned descriptor is on the heap.
func.func private @show(memref<*xi32>) attributes {llvm.emit_c_interface}

func.func @transposed(%u: memref<*xi32>) -> memref<*xi32> attributes {llvm.emit_c_interface} {
  call @show(%u) : (memref<*xi32>) -> ()
  %m = memref.cast %u : memref<*xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %t = memref.transpose %m (i, j) -> (j, i) : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %r = memref.cast %t : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<*xi32>
  return %r : memref<*xi32>
}
