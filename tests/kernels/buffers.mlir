// Two memrefs that swap in a loop, and are then chosen between.
!p = !ptr.ptr<#gpu.address_space<global>>
!m = memref<?xi32, #gpu.address_space<global>>
func.func @buffers(%p: !p, %q: !p, %turns: index) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %short = ptr.make_metadata %p, %c2 : !ptr.ptr_metadata<!m>
  %long = ptr.make_metadata %q, %c3 : !ptr.ptr_metadata<!m>
  %a = ptr.from_ptr %p metadata %short : !p -> !m
  %b = ptr.from_ptr %q metadata %long : !p -> !m
  %new, %count, %old = scf.for %i = %c0 to %turns step %c1
      iter_args(%from = %a, %done = %c0, %to = %b) -> (!m, index, !m) {
    %v = memref.load %from[%c0] : !m
    %next = arith.addi %v, %one : i32
    memref.store %next, %to[%c0] : !m
    %more = arith.addi %done, %c1 : index
    scf.yield %to, %more, %from : !m, index, !m
  }
  %is_three = arith.cmpi eq, %count, %c3 : index
  %chosen = arith.select %is_three, %new, %old : !m
  %size = memref.dim %chosen, %c0 : !m
  %number = arith.index_cast %size : index to i32
  memref.store %number, %chosen[%c1] : !m
  return
}
