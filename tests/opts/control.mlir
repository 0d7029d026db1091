// RUN: --sccp --simplify-cfg --dce
// RUN: --cse
func.func private @g(i32) -> i32

func.func @branches(%x: i32) -> index {
  %one = arith.constant 1 : i32
  %size = arith.constant 8 : index
  cf.br ^loop(%one, %x, %size : i32, i32, index)
^loop(%same: i32, %dead: i32, %kept: index):
  %twice = arith.addi %dead, %dead : i32
  %next = arith.muli %same, %same : i32
  %y = call @g(%next) : (i32) -> i32
  %again = arith.cmpi slt, %y, %x : i32
  cf.cond_br %again, ^loop(%next, %x, %kept : i32, i32, index), ^choose
^choose:
  cf.switch %next : i32, [default: ^never, 1: ^one(%kept : index)]
^never:
  %zero = arith.constant 0 : index
  cf.br ^exit(%zero : index)
^one(%passed: index):
  cf.br ^last(%passed : index)
^last(%again_passed: index):
  cf.br ^exit(%again_passed : index)
^exit(%result: index):
  return %result : index
}

func.func @regions(%x: i32, %c: i1) -> i32 {
  %f = constant @g : (i32) -> i32
  %sum = arith.addi %x, %x : i32
  %unused = scf.for %i = %x to %sum step %x iter_args(%s = %x) -> i32 : i32 {
    %equal = arith.addi %x, %x : i32
    scf.yield %equal : i32
  }
  scf.if %c {
    %effect = func.call_indirect %f(%x) : (i32) -> i32
  }
  %may_not_end = scf.while (%a = %x) : (i32) -> i32 {
    scf.condition(%c) %a : i32
  } do {
  ^body(%b: i32):
    scf.yield %b : i32
  }
  return %sum : i32
}
