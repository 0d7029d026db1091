// Allocas with dynamic sizes, memref.dim with a dynamic index, and globals that are written.
// MLIR: --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
!box = memref<?x3x?xindex>

memref.global "private" @counter : memref<index> = dense<40>
memref.global "private" @filled : memref<2x2xindex> = dense<-8> {alignment = 64 : i64}
memref.global "private" @blank : memref<3xindex> = uninitialized

func.func @next() -> index {
  %c1 = arith.constant 1 : index
  %counter = memref.get_global @counter : memref<index>
  %old = memref.load %counter[] : memref<index>
  %new = arith.addi %old, %c1 : index
  memref.store %new, %counter[] : memref<index>
  return %old : index
}

func.func @fill(%box: !box, %depth: index, %width: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %depth step %c1 {
    scf.for %j = %c0 to %c3 step %c1 {
      scf.for %k = %c0 to %width step %c1 {
        %value = func.call @next() : () -> index
        memref.store %value, %box[%i, %j, %k] : !box
      }
    }
  }
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c22 = arith.constant 22 : index
  // Were either alloca too small, filling the two would make them overlap.
  %a = memref.alloca(%c2, %c5) : !box
  %b = memref.alloca(%c4, %c2) {alignment = 128 : i64} : !box
  call @fill(%a, %c2, %c5) : (!box, index, index) -> ()
  call @fill(%b, %c4, %c2) : (!box, index, index) -> ()
  scf.for %d = %c0 to %c3 step %c1 {
    %size = memref.dim %a, %d : !box
    func.call @print_index(%size) : (index) -> ()
  }
  %0 = memref.load %a[%c0, %c0, %c0] : !box
  call @print_index(%0) : (index) -> ()
  %1 = memref.load %a[%c1, %c2, %c4] : !box
  call @print_index(%1) : (index) -> ()
  %2 = memref.load %b[%c3, %c1, %c0] : !box
  call @print_index(%2) : (index) -> ()

  // Row-major order: element 22 is [1, 1, 2].
  %flat = memref.reinterpret_cast %a to offset: [0], sizes: [30], strides: [1] : !box to memref<30xindex>
  %3 = memref.load %flat[%c22] : memref<30xindex>
  call @print_index(%3) : (index) -> ()

  %filled = memref.get_global @filled : memref<2x2xindex>
  %blank = memref.get_global @blank : memref<3xindex>
  %4 = memref.load %filled[%c1, %c1] : memref<2x2xindex>
  memref.store %4, %blank[%c2] : memref<3xindex>
  %same = memref.get_global @blank : memref<3xindex>
  %5 = memref.load %same[%c2] : memref<3xindex>
  call @print_index(%5) : (index) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print_index_format("%ld\0A\00")
func.func @print_index(%a: index) {
  %wide = arith.index_cast %a : index to i64
  %format = llvm.mlir.addressof @print_index_format : !llvm.ptr
  %written = llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  return
}
