module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Int64, Float64, GroupNonUniformArithmetic, GroupNonUniformBallot, GroupNonUniformShuffle, GroupNonUniformClustered], []> {
    spirv.SpecConstant @count spec_id(3) = 4 : i32
    spirv.SpecConstant @gain = 1.500000e+00 : f32
    spirv.SpecConstant @flag = true
    spirv.SpecConstantComposite @pair (@count, @count) : vector<2xi32>
    spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.GlobalVariable @data bind(0, 1) : !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<f32, stride=4> [4, NonWritable])>, StorageBuffer>
    spirv.GlobalVariable @tile : !spirv.ptr<i32, Workgroup>
    spirv.func @integers(%arg0: i32, %arg1: i32, %arg2: i64) -> i1 "Inline" {
      %0 = spirv.IAdd %arg0, %arg1 : i32
      %1 = spirv.SNegate %0 : i32
      %2 = spirv.Not %1 : i32
      %3 = spirv.ShiftLeftLogical %arg2, %2 : i64, i32
      %4 = spirv.BitFieldSExtract %arg0, %arg1, %arg1 : i32, i32, i32
      %5 = spirv.BitFieldInsert %arg0, %arg1, %4, %4 : i32, i32, i32
      %6 = spirv.IAddCarry %arg0, %5 : !spirv.struct<(i32, i32)>
      %7 = spirv.GL.SClamp %arg0, %arg1, %5 : i32
      %8 = spirv.SConvert %3 : i64 to i32
      %9 = spirv.ULessThan %7, %8 : i32
      %10 = spirv.LogicalNot %9 : i1
      %11 = spirv.LogicalAnd %9, %10 : i1
      %12 = spirv.Select %11, %arg0, %arg1 : i1, i32
      %13 = spirv.BitwiseXor %12, %arg0 : i32
      %14 = spirv.GL.FindUMsb %13 : i32
      spirv.ReturnValue %11 : i1
    }
    spirv.func @floats(%arg0: f32, %arg1: vector<3xf32>, %arg2: !spirv.matrix<3 x vector<3xf32>>, %arg3: i32) -> f32 "DontInline|Pure" {
      %0 = spirv.FMul %arg0, %arg0 {no_contraction} : f32
      %1 = spirv.FNegate %0 : f32
      %2 = spirv.GL.Sqrt %1 : f32
      %3 = spirv.GL.Pow %2, %arg0 : f32
      %4 = spirv.GL.Fma %arg0, %2, %3 : f32
      %5 = spirv.GL.FMix %arg0 : f32, %3 : f32, %4 : f32 -> f32
      %6 = spirv.GL.Ldexp %5 : f32, %arg3 : i32 -> f32
      %7 = spirv.GL.Length %arg1 : vector<3xf32> -> f32
      %8 = spirv.GL.Distance %arg1, %arg1 : vector<3xf32>, vector<3xf32> -> f32
      %9 = spirv.FOrdLessThan %arg1, %arg1 : vector<3xf32>
      %10 = spirv.IsNan %arg0 : f32
      %11 = spirv.ConvertFToS %6 : f32 to i32
      %12 = spirv.ConvertUToF %11 : i32 to f64
      %13 = spirv.FConvert %12 : f64 to f32
      %14 = spirv.Bitcast %13 : f32 to i32
      %15 = spirv.CompositeConstruct %arg0, %7, %8 : (f32, f32, f32) -> vector<3xf32>
      %16 = spirv.CompositeExtract %arg2[1 : i32, 2 : i32] : !spirv.matrix<3 x vector<3xf32>>
      %17 = spirv.CompositeInsert %16, %15[0 : i32] : f32 into vector<3xf32>
      %18 = spirv.VectorExtractDynamic %17[%arg3] : vector<3xf32>, i32
      %19 = spirv.VectorInsertDynamic %18, %arg1[%arg3] : vector<3xf32>, i32
      %20 = spirv.VectorShuffle [5 : i32, 0 : i32] %arg1, %19 : vector<3xf32>, vector<3xf32> -> vector<2xf32>
      %21 = spirv.VectorTimesScalar %arg1, %arg0 : (vector<3xf32>, f32) -> vector<3xf32>
      %22 = spirv.MatrixTimesScalar %arg2, %arg0 : !spirv.matrix<3 x vector<3xf32>>, f32
      %23 = spirv.Transpose %22 : !spirv.matrix<3 x vector<3xf32>> -> !spirv.matrix<3 x vector<3xf32>>
      %24 = spirv.MatrixTimesVector %23, %21 : !spirv.matrix<3 x vector<3xf32>>, vector<3xf32> -> vector<3xf32>
      %25 = spirv.Dot %24, %arg1 : vector<3xf32> -> f32
      %26 = spirv.Undef : f32
      %27 = spirv.GL.FrexpStruct %arg0 : f32 -> !spirv.struct<(f32, i32)>
      %28 = spirv.GL.PackHalf2x16 %20 : vector<2xf32> -> i32
      spirv.ReturnValue %25 : f32
    }
    spirv.func @main() "None" {
      %0 = spirv.Constant 0 : i32
      %1 = spirv.Constant 1 : i32
      %2 = spirv.Constant true
      %3 = spirv.Constant -3 : si32
      %4 = spirv.Constant dense<[1.000000e+00, 2.000000e+00, 3.000000e+00]> : vector<3xf32>
      %5 = spirv.Constant dense<[4, 5]> : tensor<2xi32> : !spirv.array<2 x i32>
      %6 = spirv.Constant [dense<1.000000e+00> : vector<3xf32>, dense<2.000000e+00> : vector<3xf32>] : !spirv.array<2 x vector<3xf32>>
      %7 = spirv.Variable init(%1) : !spirv.ptr<i32, Function>
      %8 = spirv.mlir.referenceof @count : i32
      %9 = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
      %10 = spirv.Load "Input" %9 : vector<3xi32>
      %11 = spirv.mlir.addressof @data : !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<f32, stride=4> [4, NonWritable])>, StorageBuffer>
      %12 = spirv.AccessChain %11[%1, %8] : !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<f32, stride=4> [4, NonWritable])>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
      %13 = spirv.Load "StorageBuffer" %12 ["Volatile"] : f32
      %14 = spirv.mlir.addressof @tile : !spirv.ptr<i32, Workgroup>
      spirv.Store "Workgroup" %14, %1 ["Aligned", 4] : i32
      spirv.CopyMemory "Function" %7, "Workgroup" %14 : i32
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
      spirv.MemoryBarrier <Device>, <Acquire|UniformMemory>
      %15 = spirv.AtomicIAdd <Workgroup> <None> %14, %1 : !spirv.ptr<i32, Workgroup>
      %16 = spirv.AtomicIIncrement <Workgroup> <None> %14 : !spirv.ptr<i32, Workgroup>
      %17 = spirv.AtomicCompareExchange <Workgroup> <None> <None> %14, %15, %16 : !spirv.ptr<i32, Workgroup>
      %18 = spirv.GroupNonUniformElect <Subgroup> : i1
      %19 = spirv.GroupNonUniformBallot <Subgroup> %18 : vector<4xi32>
      %20 = spirv.GroupNonUniformShuffle <Subgroup> %13, %1 : f32, i32
      %21 = spirv.GroupNonUniformIAdd <Subgroup> <InclusiveScan> %17 : i32 -> i32
      %22 = spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %20 cluster_size(%1) : f32, i32 -> f32
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main, @id, @data, @tile
    spirv.ExecutionMode @main "LocalSize", 8, 1, 1
  }
}
