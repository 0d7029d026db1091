// cf and scf, with blocks out of dominance order and blocks that nothing reaches.
func.func @branches(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^join(%a : i32), ^other
^other:
  cf.cond_br %c weights([90, 10]), ^join(%a : i32), ^join(%b : i32) {note}
^join(%r: i32):
  cf.br ^exit(%r, %c : i32, i1) {note}
^exit(%s: i32, %unused: i1):
  return %s : i32
}

func.func @switches(%k: i32, %wide: i64, %x: f32) {
  cf.switch %k : i32, [
    default: ^second(%x : f32),
    -2147483648: ^third,
    0: ^second(%x : f32),
    7: ^done(%k, %x : i32, f32)
  ]
^second(%y: f32):
  cf.switch %wide : i64, [default: ^third, 9223372036854775807: ^second(%y : f32)] {note}
^third:
  cf.switch %k : i32, [
    default: ^done(%k, %x : i32, f32)
  ]
^done(%0: i32, %1: f32):
  return
}

func.func private @two() -> (i32, i32)

func.func @used_above_its_definition() -> i32 {
  cf.br ^define
^use:
  %sum = arith.addi %one, %pair#1 : i32
  return %sum : i32
^define:
  %one = arith.constant 1 : i32
  %pair:2 = call @two() : () -> (i32, i32)
  cf.br ^use
}

func.func @unreachable_blocks(%a: i32) -> i32 {
  cf.br ^exit(%a : i32)
^orphan(%x: i32):
  cf.br ^exit(%x : i32)
^cycle:
  %first = arith.addi %second, %a : i32
  %second = arith.addi %first, %a : i32
  cf.br ^cycle
^exit(%r: i32):
  return %r : i32
}

func.func @for_loops(%n: index, %k: i16, %x: f32) {
  scf.for %i = %n to %n step %n {
  }
  scf.for unsigned %i = %k to %k step %k : i16 {
    scf.yield
  } {note}
  %r:2 = scf.for %i = %k to %k step %k iter_args(%a = %x, %b = %n) -> (f32, index) : i16 {
    %inner = scf.for %j = %b to %n step %n iter_args(%c = %a) -> f32 {
      scf.yield {note} %c : f32
    }
    scf.yield %inner, %b : f32, index
  }
  return
}

func.func @conditionals(%c: i1, %a: i32, %x: f32) {
  scf.if %c {
  }
  scf.if %c {
    %t = arith.addi %a, %a : i32
  } else {
    %t = arith.addf %x, %x : f32
  } {note}
  %r:2 = scf.if %c -> (i32, f32) {
    scf.yield %a, %x : i32, f32
  } else {
    %y = scf.if %c -> f32 {
      scf.yield %x : f32
    } else {
      scf.yield %x : f32
    }
    scf.yield %a, %y : i32, f32
  }
  return
}

func.func @while_loops(%c: i1, %a: i32, %x: f32) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  %r:2 = scf.while (%i = %a) : (i32) -> (f32, i32) {
    scf.condition(%c) {note} %x, %i : f32, i32
  } do {
  ^body(%y: f32, %j: i32):
    scf.yield %j : i32
  } attributes {note}
  return
}
