// Modules that SPIR-V has, but Vulkan does not.

// expected-error @+1 {{no kernel or entry point}}
module {
  func.func @helper() {
    return
  }
}

// -----

// expected-error @+1 {{gives @main no workgroup size}}
spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
}

// -----

// expected-error @+1 {{is SPIR-V 1.6, which Vulkan 1.2 does not take}}
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.6, [Shader], []> {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{to overlap no other}}
  spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<(i64 [0], i32 [4])>, PushConstant>
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{an offset that is a multiple of 8}}
  spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<(i64 [4])>, PushConstant>
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{a stride that fits}}
  spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<(!spirv.array<2 x i32> [0])>, PushConstant>
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{needs `bind(set, binding)`}}
  spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{must have 3 lanes of i32}}
  spirv.GlobalVariable @g built_in("WorkgroupId") : !spirv.ptr<i32, Input>
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{cannot have the decoration Flat}}
  spirv.GlobalVariable @g {flat} : !spirv.ptr<i32, Private>
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @main() "None" {
    // expected-error @+1 {{cannot have the memory scope CrossDevice}}
    spirv.MemoryBarrier <CrossDevice>, <Acquire|UniformMemory>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @main() "None" {
    // expected-error @+1 {{cannot have this order}}
    spirv.MemoryBarrier <Device>, <Acquire|Release|UniformMemory>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
