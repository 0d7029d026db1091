// For: llc for sm_90.
// Right: the two stores do not overlap.
module attributes {llvm.target_triple = "nvptx64-nvidia-cuda", dlti.dl_spec = #dlti.dl_spec<
    !ptr.ptr<#llvm.address_space<3>> = #ptr.spec<size = 32, abi = 32, preferred = 32>>} {
  func.func @two(%table: !ptr.ptr<1>, %a: !ptr.ptr<3>, %b: !ptr.ptr<3>) {
    %size = ptr.type_offset !ptr.ptr<3> : index
    %second = ptr.ptr_add %table, %size : !ptr.ptr<1>, index
    ptr.store %a, %table : !ptr.ptr<3>, !ptr.ptr<1>
    ptr.store %b, %second : !ptr.ptr<3>, !ptr.ptr<1>
    return
  }
}
