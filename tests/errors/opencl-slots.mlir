// RUN: --target spirv64 --emit llvm-ir --verify-diagnostics

func.func @carried(%first: memref<f32, #gpu.address_space<private>>, %n: index) {
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c1 to %n step %c1 iter_args(%earlier = %first) -> memref<f32, #gpu.address_space<private>> {
    // expected-error @below {{OpenCL has one variable for all turns}}
    %own = memref.alloca() : memref<f32, #gpu.address_space<private>>
    scf.yield %own : memref<f32, #gpu.address_space<private>>
  }
  return
}

!private = !ptr.ptr<#gpu.address_space<private>>
func.func @stored(%list: !private, %again: i1) {
  cf.br ^turn
^turn:
  // expected-error @below {{OpenCL has one variable for all turns}}
  %own = memref.alloca() : memref<f32, #gpu.address_space<private>>
  %p = ptr.to_ptr %own : memref<f32, #gpu.address_space<private>> -> !private
  ptr.store %p, %list : !private, !private
  cf.cond_br %again, ^turn, ^end
^end:
  return
}

// A slot that stays in its turn may serve them all.
func.func @kept(%x: f32, %again: i1) {
  cf.br ^turn
^turn:
  %own = memref.alloca() : memref<f32, #gpu.address_space<private>>
  memref.store %x, %own[] : memref<f32, #gpu.address_space<private>>
  cf.cond_br %again, ^turn, ^end
^end:
  return
}
