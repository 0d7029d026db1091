// For: spirv64 on PoCL, with go = 1.
// Right: [12, 7]. llc moves the constant address to the atomic, and would then add to element 4.
!w = memref<8xi32, #gpu.address_space<workgroup>>
!g = !ptr.ptr<#gpu.address_space<global>>
memref.global "private" @bins : !w = uninitialized
func.func @k(%out: !g, %go: index) attributes {gpu.kernel} {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %five = arith.constant 5 : i32
  %seven = arith.constant 7 : i32
  %bins = memref.get_global @bins : !w
  %start = ptr.to_ptr %bins : !w -> !ptr.ptr<#gpu.address_space<workgroup>>
  %bin = ptr.element_ptr %start[%c1] of i32 : !ptr.ptr<#gpu.address_space<workgroup>>, index
  memref.store %seven, %bins[%c1] : !w
  memref.store %seven, %bins[%c4] : !w
  %runs = arith.cmpi eq, %go, %c1 : index
  scf.if %runs {
    %old = ptr.atomic_rmw add %bin, %five monotonic : !ptr.ptr<#gpu.address_space<workgroup>>, i32
  }
  %first = memref.load %bins[%c1] : !w
  %second = memref.load %bins[%c4] : !w
  %next = ptr.ptr_add %out, %c4 : !g, index
  ptr.store %first, %out : i32, !g
  ptr.store %second, %next : i32, !g
  return
}
