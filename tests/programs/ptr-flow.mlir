// Pointers and metadata as ordinary values: in calls, selects, block arguments, loops and memory.
!p = !ptr.ptr<#ptr.generic_space>
!line = memref<?xi32, strided<[?], offset: ?>, #ptr.generic_space>
!shape = !ptr.ptr_metadata<!line>
!numbers = memref<8xi32, #ptr.generic_space>

memref.global "private" @numbers : memref<8xi32> = dense<[0, 10, 20, 30, 40, 50, 60, 70]>

func.func @split(%line: !line) -> (!p, !shape) {
  %p = ptr.to_ptr %line : !line -> !p
  %shape = ptr.get_metadata %line : !line
  return %p, %shape : !p, !shape
}

// Prints the length and the first two elements.
func.func @join(%c: i1, %p: !p, %q: !p, %s: !shape, %t: !shape) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pointer = arith.select %c, %p, %q : !p
  cf.cond_br %c, ^build(%t : !shape), ^build(%s : !shape)
^build(%shape: !shape):
  %line = ptr.from_ptr %pointer metadata %shape : !p -> !line
  %size = memref.dim %line, %c0 : !line
  %length = arith.index_cast %size : index to i32
  %first = memref.load %line[%c0] : !line
  %second = memref.load %line[%c1] : !line
  call @print3_i32(%length, %first, %second) : (i32, i32, i32) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %false = arith.constant false
  %global = memref.get_global @numbers : memref<8xi32>
  %numbers = memref.memory_space_cast %global : memref<8xi32> to !numbers
  %a = memref.subview %numbers[%c1] [%c3] [%c2] : !numbers to !line
  %b = memref.subview %numbers[%c4] [%c2] [%c3] : !numbers to !line
  %base, %a_shape = call @split(%a) : (!line) -> (!p, !shape)
  %same_base, %b_shape = call @split(%b) : (!line) -> (!p, !shape)
  %next = ptr.ptr_add %same_base, %c4 : !p, index
  call @join(%true, %base, %next, %a_shape, %b_shape) : (i1, !p, !p, !shape, !shape) -> ()
  call @join(%false, %base, %next, %a_shape, %b_shape) : (i1, !p, !p, !shape, !shape) -> ()

  // Walk a pointer, kept in memory, over elements 1, 2 and 3.
  %words = memref.alloca() : memref<i64, #ptr.generic_space>
  %slot = ptr.to_ptr %words : memref<i64, #ptr.generic_space> -> !p
  ptr.store %next, %slot : !p, !p
  %zero = arith.constant 0 : i32
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %zero, %last = %base) -> (i32, !p) {
    %at = ptr.load %slot : !p -> !p
    %value = ptr.load %at : !p -> i32
    %after = ptr.ptr_add %at, %c4 : !p, index
    ptr.store %after, %slot : !p, !p
    %total = arith.addi %sum, %value : i32
    scf.yield %total, %at : i32, !p
  }
  %last_value = ptr.load %r#1 : !p -> i32
  %walked = ptr.ptr_diff %r#1, %base : !p -> i32
  call @print3_i32(%r#0, %last_value, %walked) : (i32, i32, i32) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @print3_i32_format("%d %d %d\0A\00")
func.func @print3_i32(%a: i32, %b: i32, %c: i32) {
  %format = llvm.mlir.addressof @print3_i32_format : !llvm.ptr
  %written = llvm.call @printf(%format, %a, %b, %c) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32, i32) -> i32
  return
}
