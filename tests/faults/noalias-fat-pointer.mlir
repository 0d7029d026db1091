// For: no target; `opt -O2`, then lli.
// Right: exit status 2. Every access goes through the one argument.
!p = !ptr.ptr<0>
func.func @f(%m: memref<i32> {llvm.noalias}) -> i32 {
  %md = ptr.get_metadata %m : memref<i32>
  %base = ptr.metadata_field %md "allocated" : !ptr.ptr_metadata<memref<i32>>
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  ptr.store %one, %base : i32, !p
  memref.store %two, %m[] : memref<i32>
  %r = ptr.load %base : !p -> i32
  return %r : i32
}
func.func @main() -> i32 {
  %m = memref.alloca() : memref<i32>
  %r = call @f(%m) : (memref<i32>) -> i32
  return %r : i32
}
