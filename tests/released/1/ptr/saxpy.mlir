module attributes {llvm.target_triple = "nvptx64-nvidia-cuda"} {
  func.func @saxpy(%arg0: index {ptr.addr_space = 0 : i32}, %arg1: !ptr.ptr<#gpu.address_space<constant>> {llvm.nocapture, llvm.readonly, ptr.addr_space = 4 : i32}, %arg2: memref<?xf32, #gpu.address_space<global>> {llvm.nocapture, llvm.readonly, ptr.addr_space = 1 : i32}, %arg3: !ptr.ptr<#gpu.address_space<global>> {llvm.noalias, llvm.nocapture, ptr.addr_space = 1 : i32}) attributes {gpu.kernel} {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %2 = ptr.load %arg1 : !ptr.ptr<#gpu.address_space<constant>> -> f32
    %3 = ptr.to_ptr %arg2 : memref<?xf32, #gpu.address_space<global>> -> !ptr.ptr<#gpu.address_space<global>>
    %4 = ptr.type_offset f32 : index
    scf.for %arg4 = %0 to %arg0 step %1 {
      %5 = arith.muli %arg4, %4 : index
      %6 = ptr.ptr_add inbounds %3, %5 : !ptr.ptr<#gpu.address_space<global>>, index
      %7 = ptr.ptr_add inbounds %arg3, %5 : !ptr.ptr<#gpu.address_space<global>>, index
      %8 = ptr.load %6 : !ptr.ptr<#gpu.address_space<global>> -> f32
      %9 = ptr.load %7 : !ptr.ptr<#gpu.address_space<global>> -> f32
      %10 = arith.mulf %2, %8 : f32
      %11 = arith.addf %10, %9 : f32
      ptr.store %11, %7 : f32, !ptr.ptr<#gpu.address_space<global>>
    }
    func.return
  }
}
