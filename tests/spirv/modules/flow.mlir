// Selections, loops and switches, with values that leave them.
spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader], []> {
  spirv.func @sum(%n: i32) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %total = spirv.mlir.loop control(Unroll) -> i32 {
      spirv.Branch ^header(%zero, %zero : i32, i32)
    ^header(%i: i32, %sum: i32):
      %more = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %more [9, 1], ^body, ^merge
    ^body:
      %added = spirv.IAdd %sum, %i : i32
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next, %added : i32, i32)
    ^merge:
      spirv.mlir.merge %sum : i32
    }
    spirv.ReturnValue %total : i32
  }

  spirv.func @choose(%n: i32, %flag: i1) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    spirv.mlir.selection control(Flatten) {
      spirv.BranchConditional %flag, ^early, ^merge
    ^early:
      spirv.ReturnValue %one : i32
    ^merge:
      spirv.mlir.merge
    }
    spirv.mlir.selection {
      spirv.Switch %n : i32, [
        default: ^merge,
        3: ^three,
        -1: ^never
      ]
    ^three:
      %sum = spirv.FunctionCall @sum(%n) : (i32) -> i32
      spirv.ReturnValue %sum : i32
    ^never:
      spirv.Unreachable
    ^merge:
      spirv.mlir.merge
    }
    %chosen = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %flag, ^then, ^else
    ^then:
      spirv.Branch ^merge(%n : i32)
    ^else:
      spirv.Branch ^merge(%one : i32)
    ^merge(%result: i32):
      spirv.mlir.merge %result : i32
    }
    spirv.ReturnValue %chosen : i32
  }

  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
