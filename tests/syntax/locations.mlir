// Every kind of location, on ops and arguments, inline and through aliases defined before or after use.
#caller = loc("main.c":40:3)
#inlined = loc(callsite("helper"("util.h":7:12) at #caller))

module {
  func.func private @declared(i32) loc("main.c":1:1)

  func.func @located(%a: i32 loc("a"), %b: i32 {llvm.noundef} loc(#caller)) -> i32 {
    %0 = arith.addi %a, %b : i32 loc(unknown)
    %1 = arith.addi %0, %b : i32 loc("dir/with space/\22quoted\22.c":4294967295:0)
    %2 = arith.addi %1, %b : i32 loc("line-only.c":12)
    %3 = arith.addi %2, %b : i32 loc("columns.c":3:5 to :19)
    %4 = arith.addi %3, %b : i32 loc("lines.c":3:5 to 6:1)
    %5 = arith.addi %4, %b : i32 loc("name")
    %6 = arith.addi %5, %b : i32 loc("outer"("inner"("main.c":9:2)))
    %7 = arith.addi %6, %b : i32 loc(callsite("leaf" at callsite("middle" at #caller)))
    %8 = arith.addi %7, %b : i32 loc(fused["main.c":10:1, "other.c":2:2, #inlined])
    %9 = arith.addi %8, %b : i32 loc(fused<"merged">["main.c":11:1, "name"])
    %10 = arith.addi %9, %b : i32 loc(fused<{pass = "cse", round = 2 : i32}>[#caller])
    %11 = "arith.addi"(%10, %b) : (i32, i32) -> i32 loc(#inlined)
    cf.br ^exit(%11 : i32) loc(#later)
  ^exit(%r: i32 loc("main.c":20:8)):
    return {origin = loc("attribute.c":1:2)} %r : i32 loc(#last)
  } loc("main.c":8:1)

  func.func @with_regions(%c: i1) {
    scf.if %c {
      scf.yield loc("main.c":31:3)
    } loc("main.c":30:3)
    return loc(unknown)
  } loc(#later)
} loc("main.c":0:0)

#later = loc("main.c":19:5)
#last = loc("exit"(#later))
