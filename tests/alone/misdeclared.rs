//! Models are registered for a whole program, so faulty ones need a program of their own.

use pliron::builtin::ops::{ConstantOp, ForwardRefOp};
use pliron::context::Context;
use pliron_ptr::effects::{MemoryAccess, SymbolUser};
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr::syntax::parse::{self, Source};
use pliron_ptr::syntax::spec::{OpSpec, Operand, Prop, codec, rule};
use pliron_ptr::syntax::{attach, builtin::bool_type, define_ops};

define_ops! {
    /// Has one operand.
    TouchOp = "mine.touch" as "mine.touch" => |spec| spec.operands(&[Operand::one("ptr", rule::ANY)]);
    /// Has no pointer.
    CountOp = "mine.count" as "mine.count" => |spec| spec.operands(&[Operand::one("n", rule::INDEX)]);
}

const fn load(pointer: usize) -> MemoryAccess {
    MemoryAccess { pointer, access: |ctx, _| Access::new(AccessKind::Load, bool_type(ctx)) }
}

attach! {
    TouchOp => load(1),
    CountOp => load(0),
    CountOp => SymbolUser { symbol: Prop::named("callee", &codec::SYMBOL), check: |_, _, _, _| Ok(()) },
    ForwardRefOp => OpSpec::new::<ForwardRefOp>("mine.forward").format("$x attr-dict"),
    Context => OpSpec::new::<ConstantOp>("mine.constant"),
}

#[test]
fn no_text_is_read() {
    let ctx = &mut Context::new();
    let errors = parse::module(ctx, Source::new("", ""), Default::default()).err().unwrap();
    let faults = [
        "a model of `Context` is the spec of another op",
        "a model of `CountOp` names the property `callee`, which the op does not have",
        "a model of `CountOp` takes `n` for a pointer, but that is index",
        "a model of `ForwardRefOp` has nothing to show for `$x` in its format",
        "a model of `TouchOp` names operand #1, which the op does not have",
    ];
    assert_eq!(errors[0].message(), faults.join(", and "));
}
