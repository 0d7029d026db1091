// Nested modules, data layout specs, and the names MLIR allows for symbols, values and blocks.
module @top attributes {
  dlti.dl_spec = #dlti.dl_spec<
    !ptr.ptr<#ptr.generic_space> = #ptr.spec<size = 64, abi = 64, preferred = 128>,
    !ptr.ptr<#llvm.address_space<3>> = #ptr.spec<index = 16, size = 32, preferred = 32, abi = 32>,
    i64 = dense<64> : vector<2xi64>,
    index = 64 : i32,
    "dlti.endianness" = "little">,
  llvm.target_triple = "x86_64-unknown-linux-gnu"
} {
  func.func private @a.b()
  func.func private @a_b()
  func.func private @_dollar$9()
  func.func private @"x y"()
  func.func private @"0-starts-with-a-digit"()
  func.func private @"quote\22 slash\\ größe"()
  func.func private @"needlessly_quoted"()

  func.func @names(%arg1: i32, %arg0: i32) -> i32 {
    call @"x y"() : () -> ()
    call @"a.b"() : () -> ()
    call @needlessly_quoted() : () -> ()
    %a.b = arith.subi %arg0, %arg1 : i32
    %a_b = arith.subi %a.b, %arg1 : i32
    %with-dash$ = arith.subi %a_b, %a.b : i32
    %99 = arith.subi %with-dash$, %a_b : i32
    cf.br ^7
  ^7:
    cf.br ^loop.exit-1
  ^loop.exit-1:
    return %99 : i32
  }

  module {
  }

  builtin.module @"device code" attributes {
    dlti.dl_spec = #dlti.dl_spec<
      #dlti.dl_entry<f80, dense<128> : vector<2xi64>>,
      #dlti.dl_entry<"dlti.alloca_memory_space", 5 : ui32>>,
    llvm.data_layout = "e-p5:32:32-A5",
    sym_visibility = "private"
  } {
    // The same name as in the outer module, with another type.
    func.func private @a.b(i32)

    func.func @names(%x: i32) {
      call @a.b(%x) : (i32) -> ()
      return
    }

    module @innermost {
      llvm.mlir.global @"a.b"(1 : i8) : i8
    }
  }
}
