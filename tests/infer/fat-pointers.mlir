// Memrefs and their metadata change space too, and what is said of an argument follows it.
// RUN: --target amdgcn-amd-amdhsa --infer-address-spaces --generic-access-remarks
!p = !ptr.ptr<#ptr.generic_space>
!view = memref<?xf32, #ptr.generic_space>
!shape = !ptr.ptr_metadata<!view>

func.func private @first(%m: !view {llvm.noalias, ptr.addr_space = 0 : i32}) -> f32 attributes {
  llvm.linkage = #llvm.linkage<internal>,
  passthrough = [["arg_addr_space", "0"], ["arg_addr_space", "0"], ["arg_addr_space", "0"], ["arg_addr_space", "0"], ["arg_addr_space", "0"]]
} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %data = ptr.to_ptr %m : !view -> !p
  %shape = ptr.get_metadata %m : !view
  %next = ptr.ptr_add inbounds %data, %c4 : !p, index
  %moved = ptr.from_ptr %next metadata %shape : !p -> !view
  %last = memref.dim %moved, %c0 : !view
  %v = memref.load %moved[%last] : !view
  return %v : f32
}

func.func private @keep(!shape)

func.func @kernel(%out: !view, %tile: memref<?xf32, 3>) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %wide = memref.memory_space_cast %tile : memref<?xf32, 3> to !view
  %a = call @first(%wide) : (!view) -> f32
  %b = call @first(%out) : (!view) -> f32
  %sum = arith.addf %a, %b : f32
  memref.store %sum, %out[%c0] : !view
  %shape = ptr.get_metadata %wide : !view
  call @keep(%shape) : (!shape) -> ()
  return
}
