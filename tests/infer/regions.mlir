// Spaces flow through branches, loops and regions. A merge of two stays generic.
// RUN: --target amdgcn-amd-amdhsa --infer-address-spaces --generic-access-remarks
!p = !ptr.ptr<#ptr.generic_space>
!global = !ptr.ptr<#gpu.address_space<global>>
!shared = !ptr.ptr<#gpu.address_space<workgroup>>

func.func @loops(%tile: !shared, %n: index, %c: i1) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = ptr.space_cast %tile : !shared -> !p
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%p = %start) -> !p {
    %next = ptr.element_ptr inbounds %p[%c1] of f32 : !p, index
    scf.yield %next : !p
  }
  %last = scf.while (%p = %start) : (!p) -> !p {
    %more = ptr.cmp ne %p, %end : !p
    scf.condition(%more) %p : !p
  } do {
  ^bb0(%p: !p):
    %next = ptr.element_ptr inbounds %p[%c1] of f32 : !p, index
    scf.yield %next : !p
  }
  %either = scf.if %c -> !p {
    scf.yield %last : !p
  } else {
    scf.yield %start : !p
  }
  cf.cond_br %c, ^exit(%either : !p), ^exit(%end : !p)
^exit(%chosen: !p):
  %v = ptr.load %chosen : !p -> f32
  return %v : f32
}

func.func @merge(%g: !global, %s: !shared, %c: i1) -> f32 {
  %a = ptr.space_cast %g : !global -> !p
  %b = ptr.space_cast %s : !shared -> !p
  %v = ptr.load %a : !p -> f32
  %either = arith.select %c, %a, %b : !p
  ptr.store %v, %either : f32, !p
  return %v : f32
}

func.func @two_spellings(%g: !global, %n: !ptr.ptr<#llvm.address_space<1>>, %c: i1) -> f32 {
  %a = ptr.space_cast %g : !global -> !p
  %b = ptr.space_cast %n : !ptr.ptr<#llvm.address_space<1>> -> !p
  %either = arith.select %c, %a, %b : !p
  %v = ptr.load %either : !p -> f32
  return %v : f32
}

func.func @lanes(%s: !shared, %offsets: vector<2xi32>, %mask: vector<2xi1>, %old: vector<2xf32>) -> vector<2xf32> {
  %p = ptr.space_cast %s : !shared -> !p
  %row = ptr.ptr_add inbounds %p, %offsets : !p, vector<2xi32>
  %v = ptr.gather %row, %mask, %old : vector<2x!p> -> vector<2xf32>
  return %v : vector<2xf32>
}
