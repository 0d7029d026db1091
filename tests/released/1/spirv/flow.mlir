module {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader], []> {
    spirv.func @sum(%arg0: i32) -> i32 "None" {
      %0 = spirv.Constant 0 : i32
      %1 = spirv.Constant 1 : i32
      %2 = spirv.mlir.loop control(Unroll) -> i32 {
        spirv.Branch ^bb1(%0, %0 : i32, i32)
      ^bb1(%3: i32, %4: i32):
        %5 = spirv.SLessThan %3, %arg0 : i32
        spirv.BranchConditional %5 [9, 1], ^bb2, ^bb4
      ^bb2:
        %6 = spirv.IAdd %4, %3 : i32
        spirv.Branch ^bb3
      ^bb3:
        %7 = spirv.IAdd %3, %1 : i32
        spirv.Branch ^bb1(%7, %6 : i32, i32)
      ^bb4:
        spirv.mlir.merge %4 : i32
      }
      spirv.ReturnValue %2 : i32
    }
    spirv.func @choose(%arg0: i32, %arg1: i1) -> i32 "None" {
      %0 = spirv.Constant 1 : i32
      spirv.mlir.selection control(Flatten) {
        spirv.BranchConditional %arg1, ^bb1, ^bb2
      ^bb1:
        spirv.ReturnValue %0 : i32
      ^bb2:
        spirv.mlir.merge
      }
      spirv.mlir.selection {
        spirv.Switch %arg0 : i32, [
          default: ^bb3,
          3: ^bb1,
          -1: ^bb2
        ]
      ^bb1:
        %1 = spirv.FunctionCall @sum(%arg0) : (i32) -> i32
        spirv.ReturnValue %1 : i32
      ^bb2:
        spirv.Unreachable
      ^bb3:
        spirv.mlir.merge
      }
      %2 = spirv.mlir.selection -> i32 {
        spirv.BranchConditional %arg1, ^bb1, ^bb2
      ^bb1:
        spirv.Branch ^bb3(%arg0 : i32)
      ^bb2:
        spirv.Branch ^bb3(%0 : i32)
      ^bb3(%3: i32):
        spirv.mlir.merge %3 : i32
      }
      spirv.ReturnValue %2 : i32
    }
    spirv.func @main() "None" {
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main
    spirv.ExecutionMode @main "LocalSize", 1, 1, 1
  }
}
