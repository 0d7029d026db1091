// y[i] += a * x[i], for two buffers of one length. The guard proves all three accesses.
!global = !ptr.ptr<#gpu.address_space<global>>
!vector = memref<?xf32, #gpu.address_space<global>>

func.func @saxpy(%n: index, %a: f32, %xs: !global, %ys: !global) attributes {gpu.kernel} {
  %x_shape = ptr.make_metadata %xs, %n : !ptr.ptr_metadata<!vector>
  %y_shape = ptr.make_metadata %ys, %n : !ptr.ptr_metadata<!vector>
  %x = ptr.from_ptr %xs metadata %x_shape : !global -> !vector
  %y = ptr.from_ptr %ys metadata %y_shape : !global -> !vector
  %i = gpu.global_id x
  %in_range = arith.cmpi ult, %i, %n : index
  scf.if %in_range {
    %xv = memref.load %x[%i] : !vector
    %yv = memref.load %y[%i] : !vector
    %product = arith.mulf %a, %xv : f32
    %sum = arith.addf %product, %yv : f32
    memref.store %sum, %y[%i] : !vector
  }
  return
}
