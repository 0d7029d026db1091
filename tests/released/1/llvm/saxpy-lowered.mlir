module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  llvm.func amdgpu_kernelcc @saxpy(%arg0: i64, %arg1: !llvm.ptr<4>, %arg2: !llvm.ptr<1>, %arg3: !llvm.ptr<1>, %arg4: i64, %arg5: i64, %arg6: i64, %arg7: !llvm.ptr<1> {llvm.noalias}) attributes {convergent, ptr.metadata = {arg_addr_space = array<i32: 0, 4, 1, 1, 0, 0, 0, 1>, kernel_arg_access_qual = ["none", "none", "none", "none", "none", "none", "none", "none"], kernel_arg_addr_space = array<i32: 0, 2, 1, 1, 0, 0, 0, 1>, kernel_arg_base_type = ["long", "void*", "void*", "float*", "long", "long", "long", "void*"], kernel_arg_name = ["arg0", "arg1", "arg2.allocated", "arg2", "arg2.offset", "arg2.size0", "arg2.stride0", "arg3"], kernel_arg_type = ["long", "void*", "void*", "float*", "long", "long", "long", "void*"], kernel_arg_type_qual = ["", "const", "", "", "", "", "", "restrict"]}} {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.load %arg1 : !llvm.ptr<4> -> f32
    %3 = llvm.mlir.constant(4 : i64) : i64
    llvm.br ^bb1(%0 : i64)
  ^bb1(%4: i64):
    %5 = llvm.icmp "slt" %4, %arg0 : i64
    llvm.cond_br %5, ^bb2, ^bb3
  ^bb2:
    %6 = llvm.mul %4, %3 : i64
    %7 = llvm.getelementptr inbounds %arg3[%6] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i8
    %8 = llvm.getelementptr inbounds %arg7[%6] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i8
    %9 = llvm.load %7 : !llvm.ptr<1> -> f32
    %10 = llvm.load %8 : !llvm.ptr<1> -> f32
    %11 = llvm.fmul %2, %9 : f32
    %12 = llvm.fadd %11, %10 : f32
    llvm.store %12, %8 : f32, !llvm.ptr<1>
    %13 = llvm.add %4, %1 : i64
    llvm.br ^bb1(%13 : i64)
  ^bb3:
    llvm.return
  }
}
