// Each verifier of `func`, `cf` and `scf`, and the rules of blocks and values.
// RUN: --verify-diagnostics --split-input-file

// expected-error @below {{has no body, so it must be `private`}}
func.func @f()

// -----
// expected-error @below {{returns (), but the function returns (i32)}}
func.func @f() -> i32 { return }

// -----
// expected-error @below {{ends its block, but is no terminator}}
func.func @f() { %c = arith.constant 0 : i32 }

// -----
// expected-error @below {{branches to the entry block}}
func.func @f() { ^entry: cf.br ^entry }

// -----
// expected-error @below {{passes (i32) to successor #0, which takes (i64)}}
func.func @f(%a: i32) { cf.br ^next(%a : i32) ^next(%b: i64): return }

// -----
// expected-error @below {{has the case 1 : i32 twice}}
func.func @f(%a: i32) { cf.switch %a : i32, [default: ^b, 1: ^b, 1: ^b] ^b: return }

// -----
// expected-error @below {{has 2 successors, but 1 weights}}
func.func @f(%c: i1) { cf.cond_br %c weights([1]), ^b, ^b ^b: return }

// -----
// expected-error @below {{has `llvm.noalias`, but its type i32 is not}}
func.func private @f(i32 {llvm.noalias})

// -----
!q = !ptr.ptr<1>
// expected-error @below {{must have a power of two}}
func.func private @f(!q {llvm.align = 3 : i64})

// -----
!q = !ptr.ptr<1>
// expected-error @below {{cannot have both}}
func.func private @f(!q {llvm.readonly, llvm.writeonly})

// -----
func.func @f() {
  // expected-error @below {{must be the last op of its block}}
  return
  return
}

// -----
func.func @f() {
  // expected-error @below {{refers to @g, which is not defined}}
  call @g() : () -> ()
  return
}

// -----
func.func @f(%a: i32) {
  // expected-error @below {{has the type () -> (), which does not match (i32) -> ()}}
  call @f() : () -> ()
  return
}

// -----
func.func @f() {
  // expected-error @below {{which does not match () -> ()}}
  %g = constant @f : (i32) -> ()
  return
}

// -----
func.func @f() {
  // expected-error @below {{operand #0 does not dominate this use}}
  %a = arith.addi %b, %b : i32
  %b = arith.constant 1 : i32
  return
}

// -----
func.func @f(%c: i1) {
  cf.cond_br %c, ^left, ^join
  ^left:
  %a = arith.constant 1 : i32
  cf.br ^join
  ^join:
  // expected-error @below {{operand #0 does not dominate this use}}
  %b = arith.addi %a, %a : i32
  return
}

// -----
func.func @f(%c: i1) {
  // expected-error @below {{has results, so it needs an `else`}}
  %r = scf.if %c -> i1 { scf.yield %c : i1 }
  return
}

// -----
func.func @f(%i: index) {
  // expected-error @below {{needs (index) from region #0, which gives ()}}
  %r = scf.for %k = %i to %i step %i iter_args(%a = %i) -> index { scf.yield }
  return
}

// -----
func.func @f(%c: i1) {
  // expected-error @below {{must end region #0 in `scf.condition`}}
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----
// expected-error @below {{must be in an `scf.for`, `scf.if` or `scf.while`}}
func.func @f() { scf.yield }
