module attributes {llvm.target_triple = "spirv-unknown-vulkan1.2-compute"} {
  spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, PhysicalStorageBufferAddresses, Int64], []> {
    spirv.func @word(%arg0: !spirv.ptr<i32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}, %arg1: i32) -> !spirv.ptr<i32, PhysicalStorageBuffer> "None" {
      %0 = spirv.Constant 4 : i64
      %1 = spirv.ConvertPtrToU %arg0 : !spirv.ptr<i32, PhysicalStorageBuffer> to i64
      %2 = spirv.SConvert %arg1 : i32 to i64
      %3 = spirv.IMul %2, %0 : i64
      %4 = spirv.IAdd %1, %3 : i64
      %5 = spirv.ConvertUToPtr %4 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      spirv.ReturnValue %5 : !spirv.ptr<i32, PhysicalStorageBuffer>
    }
    spirv.GlobalVariable @LocalInvocationId built_in("LocalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.func @main_body(%arg0: !spirv.ptr<i32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}) "None" {
      %0 = spirv.Constant 0 : i32
      %1 = spirv.Constant 1 : i32
      %2 = spirv.Constant 4 : i32
      %3 = spirv.Constant 5.000000e-01 : f32
      %4 = spirv.ConvertPtrToU %arg0 : !spirv.ptr<i32, PhysicalStorageBuffer> to i64
      %5 = spirv.mlir.addressof @LocalInvocationId : !spirv.ptr<vector<3xi32>, Input>
      %6 = spirv.Load "Input" %5 : vector<3xi32>
      %7 = spirv.CompositeExtract %6[0 : i32] : vector<3xi32>
      %8 = spirv.UConvert %7 : i32 to i64
      %9 = spirv.SConvert %8 : i64 to i32
      %10 = spirv.ISub %0, %9 : i32
      %11 = spirv.ConvertUToPtr %4 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %12 = spirv.AtomicIAdd <Device> <None> %11, %9 : !spirv.ptr<i32, PhysicalStorageBuffer>
      %13 = spirv.ConvertUToPtr %4 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %14 = spirv.FunctionCall @word(%13, %1) : (!spirv.ptr<i32, PhysicalStorageBuffer>, i32) -> !spirv.ptr<i32, PhysicalStorageBuffer>
      %15 = spirv.ConvertPtrToU %14 : !spirv.ptr<i32, PhysicalStorageBuffer> to i64
      %16 = spirv.ConvertUToPtr %15 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %17 = spirv.AtomicSMin <Workgroup> <AcquireRelease|UniformMemory|WorkgroupMemory> %16, %10 : !spirv.ptr<i32, PhysicalStorageBuffer>
      %18 = spirv.ConvertUToPtr %15 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %19 = spirv.FunctionCall @word(%18, %1) : (!spirv.ptr<i32, PhysicalStorageBuffer>, i32) -> !spirv.ptr<i32, PhysicalStorageBuffer>
      %20 = spirv.ConvertPtrToU %19 : !spirv.ptr<i32, PhysicalStorageBuffer> to i64
      %21 = spirv.ConvertUToPtr %20 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      spirv.MemoryBarrier <Device>, <Release|UniformMemory|WorkgroupMemory>
      %22 = spirv.mlir.loop -> i32 {
        spirv.Branch ^bb1(%0 : i32)
      ^bb1(%23: i32):
        %24 = spirv.Bitcast %23 : i32 to f32
        %25 = spirv.FAdd %24, %3 {no_contraction} : f32
        %26 = spirv.Bitcast %25 : f32 to i32
        %27 = spirv.AtomicCompareExchange <Device> <None> <None> %21, %26, %23 : !spirv.ptr<i32, PhysicalStorageBuffer>
        %28 = spirv.INotEqual %27, %23 : i32
        spirv.BranchConditional %28, ^bb2, ^bb4
      ^bb2:
        spirv.Branch ^bb3
      ^bb3:
        spirv.Branch ^bb1(%27 : i32)
      ^bb4:
        spirv.mlir.merge %27 : i32
      }
      spirv.MemoryBarrier <Device>, <Acquire|UniformMemory|WorkgroupMemory>
      %29 = spirv.Bitcast %22 : i32 to f32
      %30 = spirv.ConvertUToPtr %20 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %31 = spirv.FunctionCall @word(%30, %1) : (!spirv.ptr<i32, PhysicalStorageBuffer>, i32) -> !spirv.ptr<i32, PhysicalStorageBuffer>
      %32 = spirv.ConvertPtrToU %31 : !spirv.ptr<i32, PhysicalStorageBuffer> to i64
      %33 = spirv.ConvertUToPtr %32 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %34 = spirv.mlir.loop -> i32 {
        spirv.Branch ^bb1(%0 : i32)
      ^bb1(%35: i32):
        %36 = spirv.UGreaterThanEqual %35, %2 : i32
        %37 = spirv.IAdd %35, %1 : i32
        %38 = spirv.Select %36, %0, %37 : i1, i32
        %39 = spirv.AtomicCompareExchange <Device> <None> <None> %33, %38, %35 : !spirv.ptr<i32, PhysicalStorageBuffer>
        %40 = spirv.INotEqual %39, %35 : i32
        spirv.BranchConditional %40, ^bb2, ^bb4
      ^bb2:
        spirv.Branch ^bb3
      ^bb3:
        spirv.Branch ^bb1(%39 : i32)
      ^bb4:
        spirv.mlir.merge %39 : i32
      }
      %41 = spirv.ConvertUToPtr %32 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %42 = spirv.FunctionCall @word(%41, %1) : (!spirv.ptr<i32, PhysicalStorageBuffer>, i32) -> !spirv.ptr<i32, PhysicalStorageBuffer>
      %43 = spirv.ConvertPtrToU %42 : !spirv.ptr<i32, PhysicalStorageBuffer> to i64
      %44 = spirv.ConvertUToPtr %43 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %45 = spirv.mlir.loop -> i32 {
        spirv.Branch ^bb1(%0 : i32)
      ^bb1(%46: i32):
        %47 = spirv.ISub %46, %1 : i32
        %48 = spirv.GL.UMin %47, %2 : i32
        %49 = spirv.AtomicCompareExchange <Device> <None> <None> %44, %48, %46 : !spirv.ptr<i32, PhysicalStorageBuffer>
        %50 = spirv.INotEqual %49, %46 : i32
        spirv.BranchConditional %50, ^bb2, ^bb4
      ^bb2:
        spirv.Branch ^bb3
      ^bb3:
        spirv.Branch ^bb1(%49 : i32)
      ^bb4:
        spirv.mlir.merge %49 : i32
      }
      %51 = spirv.ConvertUToPtr %43 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %52 = spirv.FunctionCall @word(%51, %1) : (!spirv.ptr<i32, PhysicalStorageBuffer>, i32) -> !spirv.ptr<i32, PhysicalStorageBuffer>
      %53 = spirv.ConvertPtrToU %52 : !spirv.ptr<i32, PhysicalStorageBuffer> to i64
      %54 = spirv.ConvertUToPtr %53 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      %55 = spirv.AtomicCompareExchange <Device> <AcquireRelease|UniformMemory|WorkgroupMemory> <Acquire|UniformMemory|WorkgroupMemory> %54, %2, %0 : !spirv.ptr<i32, PhysicalStorageBuffer>
      %56 = spirv.IEqual %55, %0 : i32
      spirv.mlir.selection {
        spirv.BranchConditional %56, ^bb1, ^bb2
      ^bb1:
        %57 = spirv.ConvertUToPtr %53 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
        %58 = spirv.FunctionCall @word(%57, %1) : (!spirv.ptr<i32, PhysicalStorageBuffer>, i32) -> !spirv.ptr<i32, PhysicalStorageBuffer>
        %59 = spirv.ConvertPtrToU %58 : !spirv.ptr<i32, PhysicalStorageBuffer> to i64
        %60 = spirv.ConvertUToPtr %59 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
        %61 = spirv.AtomicISub <Device> <None> %60, %1 : !spirv.ptr<i32, PhysicalStorageBuffer>
        spirv.Branch ^bb3
      ^bb2:
        spirv.Branch ^bb3
      ^bb3:
        spirv.mlir.merge
      }
      spirv.Return
    }
    spirv.GlobalVariable @main_arguments : !spirv.ptr<!spirv.struct<(i64 [0]), Block>, PushConstant>
    spirv.func @main() "None" {
      %0 = spirv.Constant 0 : i32
      %1 = spirv.mlir.addressof @main_arguments : !spirv.ptr<!spirv.struct<(i64 [0]), Block>, PushConstant>
      %2 = spirv.AccessChain %1[%0] : !spirv.ptr<!spirv.struct<(i64 [0]), Block>, PushConstant>, i32 -> !spirv.ptr<i64, PushConstant>
      %3 = spirv.Load "PushConstant" %2 : i64
      %4 = spirv.ConvertUToPtr %3 : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
      spirv.FunctionCall @main_body(%4) : (!spirv.ptr<i32, PhysicalStorageBuffer>) -> ()
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main, @main_arguments, @LocalInvocationId
    spirv.ExecutionMode @main "LocalSize", 8, 4, 1
  }
}
