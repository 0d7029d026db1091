// One or more ops of each form that MLIR has too.
!vec = vector<3xf32>
!mat = !spirv.matrix<3 x vector<3xf32>>
!buffer = !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<f32, stride=4> [4, NonWritable])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Int64, Float64, GroupNonUniformArithmetic, GroupNonUniformBallot, GroupNonUniformShuffle, GroupNonUniformClustered], []> {
  spirv.SpecConstant @count spec_id(3) = 4 : i32
  spirv.SpecConstant @gain = 1.5 : f32
  spirv.SpecConstant @flag = true
  spirv.SpecConstantComposite @pair (@count, @count) : vector<2xi32>
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @data bind(0, 1) : !buffer
  spirv.GlobalVariable @tile : !spirv.ptr<i32, Workgroup>

  spirv.func @integers(%a: i32, %b: i32, %wide: i64) -> i1 "Inline" {
    %0 = spirv.IAdd %a, %b : i32
    %1 = spirv.SNegate %0 : i32
    %2 = spirv.Not %1 : i32
    %3 = spirv.ShiftLeftLogical %wide, %2 : i64, i32
    %4 = spirv.BitFieldSExtract %a, %b, %b : i32, i32, i32
    %5 = spirv.BitFieldInsert %a, %b, %4, %4 : i32, i32, i32
    %6 = spirv.IAddCarry %a, %5 : !spirv.struct<(i32, i32)>
    %7 = spirv.GL.SClamp %a, %b, %5 : i32
    %8 = spirv.SConvert %3 : i64 to i32
    %9 = spirv.ULessThan %7, %8 : i32
    %10 = spirv.LogicalNot %9 : i1
    %11 = spirv.LogicalAnd %9, %10 : i1
    %12 = spirv.Select %11, %a, %b : i1, i32
    %13 = spirv.BitwiseXor %12, %a : i32
    %14 = spirv.GL.FindUMsb %13 : i32
    spirv.ReturnValue %11 : i1
  }

  spirv.func @floats(%x: f32, %v: !vec, %m: !mat, %i: i32) -> f32 "Pure|DontInline" {
    %0 = spirv.FMul %x, %x {no_contraction} : f32
    %1 = spirv.FNegate %0 : f32
    %2 = spirv.GL.Sqrt %1 : f32
    %3 = spirv.GL.Pow %2, %x : f32
    %4 = spirv.GL.Fma %x, %2, %3 : f32
    %5 = spirv.GL.FMix %x : f32, %3 : f32, %4 : f32 -> f32
    %6 = spirv.GL.Ldexp %5 : f32, %i : i32 -> f32
    %7 = spirv.GL.Length %v : !vec -> f32
    %8 = spirv.GL.Distance %v, %v : !vec, !vec -> f32
    %9 = spirv.FOrdLessThan %v, %v : !vec
    %10 = spirv.IsNan %x : f32
    %11 = spirv.ConvertFToS %6 : f32 to i32
    %12 = spirv.ConvertUToF %11 : i32 to f64
    %13 = spirv.FConvert %12 : f64 to f32
    %14 = spirv.Bitcast %13 : f32 to i32
    %15 = spirv.CompositeConstruct %x, %7, %8 : (f32, f32, f32) -> !vec
    %16 = spirv.CompositeExtract %m[1 : i32, 2 : i32] : !mat
    %17 = spirv.CompositeInsert %16, %15[0 : i32] : f32 into !vec
    %18 = spirv.VectorExtractDynamic %17[%i] : !vec, i32
    %19 = spirv.VectorInsertDynamic %18, %v[%i] : !vec, i32
    %20 = spirv.VectorShuffle [5 : i32, 0 : i32] %v, %19 : !vec, !vec -> vector<2xf32>
    %21 = spirv.VectorTimesScalar %v, %x : (!vec, f32) -> !vec
    %22 = spirv.MatrixTimesScalar %m, %x : !mat, f32
    %23 = spirv.Transpose %22 : !mat -> !mat
    %24 = spirv.MatrixTimesVector %23, %21 : !mat, !vec -> !vec
    %25 = spirv.Dot %24, %v : !vec -> f32
    %26 = spirv.Undef : f32
    %27 = spirv.GL.FrexpStruct %x : f32 -> !spirv.struct<(f32, i32)>
    %28 = spirv.GL.PackHalf2x16 %20 : vector<2xf32> -> i32
    spirv.ReturnValue %25 : f32
  }

  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %true = spirv.Constant true
    %signed = spirv.Constant -3 : si32
    %lanes = spirv.Constant dense<[1.0, 2.0, 3.0]> : !vec
    %table = spirv.Constant dense<[4, 5]> : tensor<2xi32> : !spirv.array<2 x i32>
    %nested = spirv.Constant [dense<1.0> : !vec, dense<2.0> : !vec] : !spirv.array<2 x !vec>
    %local = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    %count = spirv.mlir.referenceof @count : i32
    %id = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
    %where = spirv.Load "Input" %id : vector<3xi32>
    %data = spirv.mlir.addressof @data : !buffer
    %element = spirv.AccessChain %data[%one, %count] : !buffer, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %element ["Volatile"] : f32
    %tile = spirv.mlir.addressof @tile : !spirv.ptr<i32, Workgroup>
    spirv.Store "Workgroup" %tile, %one ["Aligned", 4] : i32
    spirv.CopyMemory "Function" %local, "Workgroup" %tile : i32
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    spirv.MemoryBarrier <Device>, <Acquire|UniformMemory>
    %0 = spirv.AtomicIAdd <Workgroup> <None> %tile, %one : !spirv.ptr<i32, Workgroup>
    %1 = spirv.AtomicIIncrement <Workgroup> <None> %tile : !spirv.ptr<i32, Workgroup>
    %2 = spirv.AtomicCompareExchange <Workgroup> <None> <None> %tile, %0, %1 : !spirv.ptr<i32, Workgroup>
    %3 = spirv.GroupNonUniformElect <Subgroup> : i1
    %4 = spirv.GroupNonUniformBallot <Subgroup> %3 : vector<4xi32>
    %5 = spirv.GroupNonUniformShuffle <Subgroup> %x, %one : f32, i32
    %6 = spirv.GroupNonUniformIAdd <Subgroup> <InclusiveScan> %2 : i32 -> i32
    %7 = spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %5 cluster_size(%one) : f32, i32 -> f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @id, @data, @tile
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1
}
