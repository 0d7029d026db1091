//! Ops that are declared with regions, terminators and integer properties, and faulty declarations.

use std::any::TypeId;

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron::context::Context;
use pliron::op::Op;
use pliron_ptr::syntax::model::Model;
use pliron_ptr::syntax::spec::{OpResult, OpSpec, Operand, Prop, Successors, codec, rule};
use pliron_ptr::syntax::{define_ops, key};
use ptr_tests::{opt, refusal};

const TIMES: Prop = Prop::field("times", key!("trial_times"), &codec::I64).required();
const UNROLL: Prop = Prop::named("unroll", &codec::I32);

define_ops! {
    /// Has two regions, of which the text may leave out the first.
    RepeatOp = "trial.repeat" as "trial.repeat"
        { new(times: i64); with_unroll(unroll: Option<i32>) } => |spec| spec
        .props(&[TIMES, UNROLL])
        .named_regions(&["setup", "body"])
        .terminated_by::<DoneOp>()
        .format("$times {unroll $unroll}? attr-dict-with-keyword {after $setup}? $body");
    /// Ends them.
    DoneOp = "trial.done" as "trial.done" [IsTerminatorInterface] => |spec| spec
        .operands(&[Operand::many("values", rule::ANY)])
        .format("attr-dict {$values : type($values)}?");
}

const TEXT: &str = "module {
  func.func @f() {
    trial.repeat -3 unroll 2 attributes {a.b} {
    ^bb0(%arg0: i32):
      %0 = arith.addi %arg0, %arg0 : i32
    }
    trial.repeat 4 after {
      trial.done
    } {
      %1 = arith.constant 1 : i32
      trial.done %1 : i32
    }
    func.return
  }
}
";

pub(super) fn regions() {
    assert_eq!(opt("", TEXT), TEXT);
    let generic = opt("--mlir-print-op-generic", TEXT);
    assert!(generic.contains("<{times = -3 : i64, unroll = 2 : i32}>"), "{generic}");
    assert_eq!(generic.matches("trial.done").count(), 3, "{generic}");
    assert_eq!(opt("", generic), TEXT);

    for (right, wrong, message) in [
        ("trial.done %1 : i32", "func.return", "must end each block in `trial.done`"),
        ("repeat 4", "repeat four", "expected an i64"),
        ("unroll 2", "unroll 5000000000", "i32"),
    ] {
        let refused = refusal("", TEXT.replace(right, wrong));
        assert!(refused.contains(message), "{refused}");
    }

    let ctx = &mut Context::new();
    let op = RepeatOp::new(ctx, i64::MIN);
    assert_eq!((op.times(ctx), op.unroll(ctx)), (i64::MIN, None));
    assert_eq!(op.with_unroll(ctx, Some(-1)).unroll(ctx), Some(-1));
    assert_eq!(op.get_operation().deref(ctx).num_regions(), 2);
}

/// `define_ops!` makes each of these the compiler's error.
pub(super) fn faults() {
    let empty = OpSpec::new::<DoneOp>("trial.faulty");
    let unary = empty.operands(&[Operand::one("a", rule::ANY)]);
    let pair = empty.results(&[OpResult::one("x", rule::ANY), OpResult::one("y", rule::ANY)]);
    let scope = empty.named_regions(&["body"]);
    for (spec, message) in [
        (empty.format(""), "leaves out `attr-dict`"),
        (empty.format("attr-dict attr-dict"), "once and in order"),
        (empty.format("$b attr-dict"), "nothing to show for `$b`"),
        (empty.format("attr-dict }?"), "outside any group"),
        (empty.format("attr-dict {a"), "malformed at `{a`"),
        (empty.format("attr-dict {a | b}?"), "malformed at `{a | b}?`"),
        (empty.format("attr-dict {}?"), "must start a group"),
        (empty.format("attr-dict \u{e9}"), "malformed"),
        (empty.format("{with attr-dict}?"), "cannot leave out"),
        (empty.format("^ attr-dict"), "for each successor"),
        (empty.successors(Successors::Exactly(1)).format("attr-dict"), "for each successor"),
        (unary.format("attr-dict"), "leaves out `$a`"),
        (unary.format("$a $a attr-dict"), "once and in order"),
        (unary.format("type($a) $a attr-dict"), "an operand before its type"),
        (unary.format("$a attr-dict type($a"), "malformed"),
        (pair.format("attr-dict"), "leaves out `type($x)`"),
        (pair.format("attr-dict type($y) type($x)"), "once and in order"),
        (empty.regions(1).format("attr-dict"), "leaves out a region"),
        (scope.format("attr-dict"), "leaves out `$body`"),
        (scope.format("attr-dict {fast}? $body"), "needs `attr-dict-with-keyword`"),
        (unary.results(&[OpResult::like("x", 1)]), "result `x` the type of an operand"),
        (empty.operands(&[Operand::like("b", 1)]), "operand `b` the type of an operand"),
    ] {
        let fault = spec.check(TypeId::of::<DoneOp>()).expect_err(message);
        assert!(fault.message().contains(message), "`{message}` is not in: {fault}");
    }
}
