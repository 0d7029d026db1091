// RUN: --target nvptx64-nvidia-cuda --infer-address-spaces --split-input-file --verify-diagnostics
!p = !ptr.ptr<#ptr.generic_space>
!constant = !ptr.ptr<#gpu.address_space<constant>>

func.func private @clear(%p: !p, %v: f32) {
  // expected-error @below {{this store reaches address space 4 (constant) through a generic pointer}}
  ptr.store %v, %p : f32, !p
  return
}

func.func @f(%table: !constant, %v: f32) {
  %p = ptr.space_cast %table : !constant -> !p
  call @clear(%p, %v) : (!p, f32) -> ()
  return
}

// -----

!p = !ptr.ptr<#ptr.generic_space>
!constant = !ptr.ptr<#gpu.address_space<constant>>

func.func private @maybe_clear(%p: !p, %v: f32, %c: i1) {
  scf.if %c {
    // expected-warning @below {{this store reaches address space 4 (constant)}}
    ptr.store %v, %p : f32, !p
  }
  return
}

func.func @f(%table: !constant, %out: !p, %v: f32) attributes {gpu.kernel} {
  %p = ptr.space_cast %table : !constant -> !p
  %yes = arith.constant true
  %no = arith.constant false
  call @maybe_clear(%p, %v, %no) : (!p, f32, i1) -> ()
  call @maybe_clear(%out, %v, %yes) : (!p, f32, i1) -> ()
  return
}

// -----

!p = !ptr.ptr<#ptr.generic_space>

func.func @f(%s: !ptr.ptr<#gpu.address_space<workgroup>>) -> f32 {
  %p = ptr.space_cast %s : !ptr.ptr<#gpu.address_space<workgroup>> -> !p
  // expected-warning @below {{is in address space 3 (shared), but is cast to address space 1 (global)}}
  %g = ptr.space_cast %p : !p -> !ptr.ptr<#gpu.address_space<global>>
  %v = ptr.load %g : !ptr.ptr<#gpu.address_space<global>> -> f32
  return %v : f32
}
