// One kernel for every target: y[i] += a[0] * x[i].
// The memref argument becomes five parameters, as in MLIR: allocated, aligned, offset, size, stride.
!global = !ptr.ptr<#gpu.address_space<global>>
!constant = !ptr.ptr<#gpu.address_space<constant>>

func.func @saxpy(%n: index, %a: !constant, %x: memref<?xf32, #gpu.address_space<global>>,
                 %y: !global {llvm.noalias}) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %scale = ptr.load %a : !constant -> f32
  %xs = ptr.to_ptr %x : memref<?xf32, #gpu.address_space<global>> -> !global
  %size = ptr.type_offset f32 : index
  scf.for %i = %c0 to %n step %c1 {
    %offset = arith.muli %i, %size : index
    %xi = ptr.ptr_add inbounds %xs, %offset : !global, index
    %yi = ptr.ptr_add inbounds %y, %offset : !global, index
    %xv = ptr.load %xi : !global -> f32
    %yv = ptr.load %yi : !global -> f32
    %product = arith.mulf %scale, %xv : f32
    %sum = arith.addf %product, %yv : f32
    ptr.store %sum, %yi : f32, !global
  }
  return
}
