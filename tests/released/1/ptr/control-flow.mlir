module {
  func.func @branches(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
    cf.cond_br %arg0, ^bb2(%arg1 : i32), ^bb1
  ^bb1:
    cf.cond_br %arg0 weights([90, 10]), ^bb2(%arg1 : i32), ^bb2(%arg2 : i32) {note}
  ^bb2(%0: i32):
    cf.br ^bb3(%0, %arg0 : i32, i1) {note}
  ^bb3(%1: i32, %2: i1):
    func.return %1 : i32
  }
  func.func @switches(%arg0: i32, %arg1: i64, %arg2: f32) {
    cf.switch %arg0 : i32, [
      default: ^bb1(%arg2 : f32),
      -2147483648: ^bb2,
      0: ^bb1(%arg2 : f32),
      7: ^bb3(%arg0, %arg2 : i32, f32)
    ]
  ^bb1(%0: f32):
    cf.switch %arg1 : i64, [
      default: ^bb2,
      9223372036854775807: ^bb1(%0 : f32)
    ] {note}
  ^bb2:
    cf.switch %arg0 : i32, [
      default: ^bb3(%arg0, %arg2 : i32, f32)
    ]
  ^bb3(%1: i32, %2: f32):
    func.return
  }
  func.func private @two() -> (i32, i32)
  func.func @used_above_its_definition() -> i32 {
    cf.br ^bb2
  ^bb1:
    %0 = arith.addi %1, %2 : i32
    func.return %0 : i32
  ^bb2:
    %1 = arith.constant 1 : i32
    %3, %2 = func.call @two() : () -> (i32, i32)
    cf.br ^bb1
  }
  func.func @unreachable_blocks(%arg0: i32) -> i32 {
    cf.br ^bb3(%arg0 : i32)
  ^bb1(%0: i32):
    cf.br ^bb3(%0 : i32)
  ^bb2:
    %1 = arith.addi %2, %arg0 : i32
    %2 = arith.addi %1, %arg0 : i32
    cf.br ^bb2
  ^bb3(%3: i32):
    func.return %3 : i32
  }
  func.func @for_loops(%arg0: index, %arg1: i16, %arg2: f32) {
    scf.for %arg3 = %arg0 to %arg0 step %arg0 {
    }
    scf.for unsigned %arg4 = %arg1 to %arg1 step %arg1 : i16 {
    } {note}
    %0, %1 = scf.for %arg5 = %arg1 to %arg1 step %arg1 iter_args(%arg6 = %arg2, %arg7 = %arg0) -> (f32, index) : i16 {
      %2 = scf.for %arg8 = %arg7 to %arg0 step %arg0 iter_args(%arg9 = %arg6) -> (f32) {
        scf.yield {note} %arg9 : f32
      }
      scf.yield %2, %arg7 : f32, index
    }
    func.return
  }
  func.func @conditionals(%arg0: i1, %arg1: i32, %arg2: f32) {
    scf.if %arg0 {
    }
    scf.if %arg0 {
      %0 = arith.addi %arg1, %arg1 : i32
    } else {
      %1 = arith.addf %arg2, %arg2 : f32
    } {note}
    %2, %3 = scf.if %arg0 -> (i32, f32) {
      scf.yield %arg1, %arg2 : i32, f32
    } else {
      %4 = scf.if %arg0 -> (f32) {
        scf.yield %arg2 : f32
      } else {
        scf.yield %arg2 : f32
      }
      scf.yield %arg1, %4 : i32, f32
    }
    func.return
  }
  func.func @while_loops(%arg0: i1, %arg1: i32, %arg2: f32) {
    scf.while : () -> () {
      scf.condition(%arg0)
    } do {
      scf.yield
    }
    %0, %1 = scf.while (%arg3 = %arg1) : (i32) -> (f32, i32) {
      scf.condition(%arg0) {note} %arg2, %arg3 : f32, i32
    } do {
    ^bb0(%arg4: f32, %arg5: i32):
      scf.yield %arg5 : i32
    } attributes {note}
    func.return
  }
}
