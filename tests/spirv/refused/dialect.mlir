// Modules that are wrong, or that no valid binary can hold.

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{cannot be both Aliased and Restrict}}
  spirv.func @both(%p: !spirv.ptr<i32, PhysicalStorageBuffer> {spirv.decoration = [#spirv.decoration<Aliased>, #spirv.decoration<Restrict>]}) "None" {
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{cannot be both AliasedPointer and RestrictPointer}}
  spirv.func @both_pointers(%p: !spirv.ptr<!spirv.ptr<i32, PhysicalStorageBuffer>, Function> {spirv.decoration = [#spirv.decoration<AliasedPointer>, #spirv.decoration<RestrictPointer>]}) "None" {
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{only for a pointer to a PhysicalStorageBuffer pointer}}
  spirv.func @wrong_pair(%p: !spirv.ptr<i32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<RestrictPointer>}) "None" {
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  // expected-error @+1 {{is Aliased, which is only for a pointer}}
  spirv.func @no_pointer(%n: i32 {spirv.decoration = #spirv.decoration<Aliased>}) "None" {
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @variable() "None" {
    // expected-error @+1 {{cannot be both AliasedPointer and RestrictPointer}}
    %v = spirv.Variable {aliased_pointer, restrict_pointer} : !spirv.ptr<!spirv.ptr<i32, PhysicalStorageBuffer>, Function>
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @alignment(%p: !spirv.ptr<i32, PhysicalStorageBuffer>) "None" {
    // expected-error @+1 {{power of two}}
    %v = spirv.Load "PhysicalStorageBuffer" %p ["Aligned", 3] : i32
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @stride(%p: !spirv.ptr<i32, PhysicalStorageBuffer>, %i: i32) "None" {
    // expected-error @+1 {{has no stride}}
    %q = spirv.PtrAccessChain %p[%i] : !spirv.ptr<i32, PhysicalStorageBuffer>, i32 -> !spirv.ptr<i32, PhysicalStorageBuffer>
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @null() "None" {
    // expected-error @+1 {{cannot be a null physical pointer}}
    %null = spirv.Constant #spirv.null : !spirv.ptr<i32, PhysicalStorageBuffer>
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @fork(%flag: i1) "None" {
    // expected-error @+1 {{forks with no merge block}}
    spirv.BranchConditional %flag, ^a, ^b
  ^a:
    spirv.Return
  ^b:
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @cycle() "None" {
    spirv.Branch ^again
  ^again:
    // expected-error @+1 {{goes back other than from a loop's continue block}}
    spirv.Branch ^again
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @read_only(%p: !spirv.ptr<i32, Input>, %n: i32) "None" {
    // expected-error @+1 {{which is read-only}}
    spirv.Store "Input" %p, %n : i32
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @logical(%p: !spirv.ptr<i32, Function>) "None" {
    // expected-error @+1 {{can cast only pointers to PhysicalStorageBuffer}}
    %n = spirv.ConvertPtrToU %p : !spirv.ptr<i32, Function> to i64
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @chosen(%p: !spirv.ptr<i32, Function>, %flag: i1) "None" {
    // expected-error @+1 {{must trace to one variable}}
    %q = spirv.Select %flag, %p, %p : i1, !spirv.ptr<i32, Function>
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @atomic(%p: !spirv.ptr<i32, Function>) "None" {
    // expected-error @+1 {{cannot be atomic in Function memory}}
    %n = spirv.AtomicIIncrement <Device> <None> %p : !spirv.ptr<i32, Function>
    spirv.Return
  }
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @opencl(%x: f32) "None" {
    // expected-error @+1 {{needs the capability Kernel}}
    %is = spirv.Ordered %x, %x : f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @sizes(%m: !spirv.matrix<2 x vector<3xf32>>, %v: vector<3xf32>) "None" {
    // expected-error @+1 {{cannot make vector<3xf32> of}}
    %r = spirv.MatrixTimesVector %m, %v : !spirv.matrix<2 x vector<3xf32>>, vector<3xf32> -> vector<3xf32>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @sideways(%flag: i1) "None" {
    spirv.SelectionMerge 1 control(None)
    spirv.BranchConditional %flag, ^inner, ^shared
  ^inner:
    spirv.SelectionMerge 2 control(None)
    // expected-error @+1 {{jumps into or out of the middle}}
    spirv.BranchConditional %flag, ^shared, ^inner_merge
  ^shared:
    spirv.Return
  ^inner_merge:
    spirv.Label 2
    spirv.Return
  ^merge:
    spirv.Label 1
    spirv.Return
  }
}
