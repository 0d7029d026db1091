module attributes {llvm.target_triple = "spirv-unknown-vulkan1.2-compute"} {
  func.func private @word(%arg0: !ptr.ptr<#gpu.address_space<global>>, %arg1: i32) -> !ptr.ptr<#gpu.address_space<global>> {
    %0 = ptr.element_ptr %arg0[%arg1] of i32 : !ptr.ptr<#gpu.address_space<global>>, i32
    func.return %0 : !ptr.ptr<#gpu.address_space<global>>
  }
  func.func @main(%arg0: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel, spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 4, 1]>} {
    %0 = arith.constant 0 : i32
    %1 = arith.constant 1 : i32
    %2 = arith.constant 4 : i32
    %3 = gpu.thread_id x
    %4 = arith.index_cast %3 : index to i32
    %5 = arith.subi %0, %4 : i32
    %6 = arith.constant 5.000000e-01 : f32
    %7 = ptr.atomic_rmw add %arg0, %4 monotonic : !ptr.ptr<#gpu.address_space<global>>, i32
    %8 = func.call @word(%arg0, %1) : (!ptr.ptr<#gpu.address_space<global>>, i32) -> !ptr.ptr<#gpu.address_space<global>>
    %9 = ptr.atomic_rmw min %8, %5 syncscope("workgroup") acq_rel : !ptr.ptr<#gpu.address_space<global>>, i32
    %10 = func.call @word(%8, %1) : (!ptr.ptr<#gpu.address_space<global>>, i32) -> !ptr.ptr<#gpu.address_space<global>>
    %11 = ptr.atomic_rmw fadd %10, %6 seq_cst : !ptr.ptr<#gpu.address_space<global>>, f32
    %12 = func.call @word(%10, %1) : (!ptr.ptr<#gpu.address_space<global>>, i32) -> !ptr.ptr<#gpu.address_space<global>>
    %13 = ptr.atomic_rmw uinc_wrap %12, %2 monotonic : !ptr.ptr<#gpu.address_space<global>>, i32
    %14 = func.call @word(%12, %1) : (!ptr.ptr<#gpu.address_space<global>>, i32) -> !ptr.ptr<#gpu.address_space<global>>
    %15 = ptr.atomic_rmw udec_wrap %14, %2 monotonic : !ptr.ptr<#gpu.address_space<global>>, i32
    %16 = func.call @word(%14, %1) : (!ptr.ptr<#gpu.address_space<global>>, i32) -> !ptr.ptr<#gpu.address_space<global>>
    %17, %18 = ptr.cmpxchg %16, %0, %2 acq_rel acquire : !ptr.ptr<#gpu.address_space<global>>, i32
    scf.if %18 {
      %19 = func.call @word(%16, %1) : (!ptr.ptr<#gpu.address_space<global>>, i32) -> !ptr.ptr<#gpu.address_space<global>>
      %20 = ptr.atomic_rmw sub %19, %1 monotonic : !ptr.ptr<#gpu.address_space<global>>, i32
    }
    func.return
  }
}
