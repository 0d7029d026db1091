// A slot of fixed size in a branch and a loop, which a GPU can have only at the function's start.
!p = !ptr.ptr<#gpu.address_space<global>>
func.func @slots(%out: !p, %count: index) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %any = arith.cmpi sgt, %count, %c0 : index
  scf.if %any {
    %base = memref.alloca() : memref<2xi32>
    %ten = arith.constant 10 : i32
    memref.store %ten, %base[%c1] : memref<2xi32>
    scf.for %i = %c0 to %count step %c1 {
      %slot = memref.alloca() : memref<4xi32>
      %number = arith.index_cast %i : index to i32
      memref.store %number, %slot[%i] : memref<4xi32>
      %a = memref.load %slot[%i] : memref<4xi32>
      %b = memref.load %base[%c1] : memref<2xi32>
      %sum = arith.addi %a, %b : i32
      %cell = ptr.element_ptr %out[%i] of i32 : !p, index
      ptr.store %sum, %cell : i32, !p
    }
  }
  return
}
