// Unranked memrefs through casts, calls, returns, loops and memory.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!u = memref<*xi32>
!line = memref<?xi32, strided<[?], offset: ?>>
memref.global "private" @grid : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

// Prints the rank, the last size, and the second element of the whole buffer.
func.func @show(%u: !u) {
  %c1 = arith.constant 1 : index
  %rank = memref.rank %u : !u
  %last = arith.subi %rank, %c1 : index
  %size = memref.dim %u, %last : !u
  %flat = memref.reinterpret_cast %u to offset: [0], sizes: [6], strides: [1] : !u to memref<6xi32>
  %second = memref.load %flat[%c1] : memref<6xi32>
  call @print(%rank, %size, %second) : (index, index, i32) -> ()
  return
}

func.func @column(%j: index) -> (index, !u) {
  %grid = memref.get_global @grid : memref<2x3xi32>
  %column = memref.subview %grid[0, %j] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: ?>>
  %u = memref.cast %column : memref<2xi32, strided<[3], offset: ?>> to !u
  return %j, %u : index, !u
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %grid = memref.get_global @grid : memref<2x3xi32>
  %whole = memref.cast %grid : memref<2x3xi32> to !u
  call @show(%whole) : (!u) -> ()

  // Each turn keeps the descriptor of the one before, which the next must not overwrite.
  %zero, %first = call @column(%c0) : (index) -> (index, !u)
  %maker = func.constant @column : (index) -> (index, !u)
  %last = scf.for %j = %c1 to %c3 step %c1 iter_args(%before = %first) -> !u {
    %same, %returned = func.call_indirect %maker(%j) : (index) -> (index, !u)
    %ranked = memref.cast %returned : !u to !line
    %again = memref.cast %ranked : !line to !u
    %earlier = memref.cast %before : !u to !line
    %bottom = memref.load %earlier[%c1] : !line
    %size = memref.dim %ranked, %c0 : !line
    func.call @print(%same, %size, %bottom) : (index, index, i32) -> ()
    scf.yield %again : !u
  }

  %box = memref.alloca() : memref<2x!u>
  memref.store %last, %box[%c1] : memref<2x!u>
  memref.store %whole, %box[%c0] : memref<2x!u>
  %loaded = memref.load %box[%c1] : memref<2x!u>
  call @show(%loaded) : (!u) -> ()

  %far = memref.memory_space_cast %whole : !u to memref<*xi32, 1>
  %near = memref.memory_space_cast %far : memref<*xi32, 1> to !u
  call @show(%near) : (!u) -> ()

  %heap = memref.alloc() : memref<4xi32>
  %any = memref.cast %heap : memref<4xi32> to !u
  memref.dealloc %any : !u
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%d %d %d\0A\00")
func.func @print(%a: index, %b: index, %c: i32) {
  %0 = arith.index_cast %a : index to i32
  %1 = arith.index_cast %b : index to i32
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %written = llvm.call @printf(%format, %0, %1, %c) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32) -> i32
  return
}
