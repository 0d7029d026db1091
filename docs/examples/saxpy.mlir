// One kernel for every target: y[i] += a * x[i]. Launch at least n threads, one for each element.
// The memref argument becomes five parameters, as in MLIR: allocated, aligned, offset, size, stride.
!global = !ptr.ptr<#gpu.address_space<global>>
!view = memref<?xf32, strided<[?], offset: ?>, #gpu.address_space<global>>

func.func @saxpy(%n: index, %a: f32, %x: !view {llvm.noalias}, %y: !global {llvm.noalias})
    attributes {gpu.kernel} {
  %i = gpu.global_id x
  %in_range = arith.cmpi ult, %i, %n : index
  scf.if %in_range {
    %size = ptr.type_offset f32 : index
    %offset = arith.muli %i, %size : index
    %yi = ptr.ptr_add inbounds %y, %offset : !global, index
    %xv = memref.load %x[%i] : !view
    %yv = ptr.load %yi : !global -> f32
    %product = arith.mulf %a, %xv : f32
    %sum = arith.addf %product, %yv : f32
    ptr.store %sum, %yi : f32, !global
  }
  return
}
