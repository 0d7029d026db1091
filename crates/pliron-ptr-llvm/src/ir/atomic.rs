//! `atomicrmw`, `cmpxchg` and `fence`.

use pliron_llvm::attributes::AtomicRmwKindAttr as Kind;
use pliron_llvm::ops::{AtomicCmpxchgOp, AtomicRmwOp, FenceOp};
use pliron_ptr::dialect::AtomicKind;
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr_syntax::builtin::bool_type;
use pliron_ptr_syntax::spec::Operand;
use pliron_ptr_syntax::spec::codec::{Choice, Generic};

use super::access::access;
use super::modifiers::{self, *};
use super::types::{POINTER, SIZED, record};
use crate::prelude::*;

#[rustfmt::skip]
const KINDS: Choice<Kind> = Choice::new(Generic::Integer(64), &[
    ("xchg", 0, Kind::Xchg), ("add", 1, Kind::Add), ("sub", 2, Kind::Sub), ("_and", 3, Kind::And),
    ("nand", 4, Kind::Nand), ("_or", 5, Kind::Or), ("_xor", 6, Kind::Xor), ("max", 7, Kind::Max),
    ("min", 8, Kind::Min), ("umax", 9, Kind::UMax), ("umin", 10, Kind::UMin), ("fadd", 11, Kind::FAdd),
    ("fsub", 12, Kind::FSub), ("fmax", 13, Kind::FMax), ("fmin", 14, Kind::FMin),
]);

const KIND: Prop = Prop::field("bin_op", key!("llvm_rmw_kind"), &KINDS).required();
const ANY_KIND: Prop = Prop::field("bin_op", key!("ptr_atomic_op"), &AtomicKind::CODEC).required();
const RMW_ORDERING: Prop = ordering("ordering", key!("llvm_rmw_ordering"));
const SUCCESS: Prop = ordering("success_ordering", key!("llvm_cas_success_ordering"));
const FENCE_ORDERING: Prop = ordering("ordering", key!("llvm_fence_ordering"));

const fn modifying(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::one("ptr", POINTER), Operand::one("value", SIZED)])
        .results(&[OpResult::like("old", 1)])
        .format("$volatile_ $bin_op $ptr, $value {syncscope($syncscope)}? $ordering attr-dict : type($ptr), type($value)")
        .verifier(|ctx, op| rmw_access(ctx, op).check_atomic(ctx))
}

define_ops! {
    /// An `atomicrmw` whose operation pliron-llvm lacks. Every one is read as this, and becomes
    /// pliron-llvm's if it can.
    AnyRmwOp = "ptr_llvm.atomicrmw" as "llvm.atomicrmw" => |spec| modifying(spec)
        .props(&[ANY_KIND, RMW_ORDERING, SCOPE, NAMED_ALIGNMENT, NAMED_VOLATILE])
        .after_parse(|ctx, op| {
            settle(ctx, op);
            Ok(())
        });
}

specs! {
    AtomicRmwOp as "llvm.atomicrmw" => |spec| modifying(spec).variant()
        .props(&[KIND, RMW_ORDERING, SCOPE, NAMED_ALIGNMENT, NAMED_VOLATILE]);
    AtomicCmpxchgOp as "llvm.cmpxchg" => |spec| spec
        .operands(&[Operand::one("ptr", POINTER), Operand::one("expected", SIZED), Operand::like("new", 1)])
        .results(&[OpResult::inferred("result", |ctx, op| Ok(record(ctx, vec![op.operand_type(ctx, 1), bool_type(ctx)])))])
        .props(&[SUCCESS, FAILURE, SCOPE, NAMED_ALIGNMENT, NAMED_VOLATILE, WEAK])
        .format("$weak $volatile_ $ptr, $expected, $new {syncscope($syncscope)}? $success_ordering $failure_ordering \
                 attr-dict : type($ptr), type($expected)")
        .verifier(|ctx, op| exchange_access(ctx, op).check_atomic(ctx).and_then(|()| failure_ordering(ctx, op).check_failure()));
    FenceOp as "llvm.fence" => |spec| spec
        .props(&[FENCE_ORDERING, SCOPE])
        .format("{syncscope($syncscope)}? $ordering attr-dict")
        .verifier(|ctx, op| modifiers::of(ctx, op).ordering.check_fence());
}

attach! {
    AtomicRmwOp | AnyRmwOp => MemoryAccess { pointer: 0, access: rmw_access },
    AtomicCmpxchgOp => MemoryAccess { pointer: 0, access: exchange_access },
    AtomicRmwOp | AnyRmwOp | AtomicCmpxchgOp | FenceOp => SYNCHRONIZES,
}

pub(crate) fn operation(ctx: &Context, op: Ptr<Operation>) -> AtomicKind {
    let native = || AtomicKind::CODEC.value(KINDS.word(&KIND.get(ctx, op)?)?);
    ANY_KIND.get(ctx, op).or_else(native).expect("a verified op has its operation")
}

pub(crate) fn failure_ordering(ctx: &Context, op: Ptr<Operation>) -> Ordering {
    FAILURE.get(ctx, op).as_ref().map(portable).unwrap_or_default()
}

fn rmw_access(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::Atomic(operation(ctx, op)), op.operand_type(ctx, 1))
}

fn exchange_access(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::CompareExchange, op.operand_type(ctx, 1))
}

fn settle(ctx: &Context, op: &mut OpBuilder) {
    if let Some(kind) =
        op.get(ctx, &ANY_KIND).and_then(|any| KINDS.value(AtomicKind::CODEC.word(&any)?))
    {
        op.fields().0.remove(key!("ptr_atomic_op"));
        op.set(ctx, &KIND, kind).become_variant::<AtomicRmwOp>();
    }
}

fn ordered<T: Op>(
    ctx: &Context,
    operands: &[Value],
    ordering: &Prop,
    modifiers: &Modifiers,
) -> OpBuilder {
    let mut op = OpBuilder::new::<T>();
    op.operands(operands)
        .set_some(ctx, ordering, native(modifiers.ordering))
        .set_some(ctx, &SCOPE, modifiers.scope.as_deref().map(scope_named))
        .set_some(ctx, &NAMED_ALIGNMENT, modifiers.alignment)
        .set_some(ctx, &NAMED_VOLATILE, flag(modifiers.volatile))
        .set_some(ctx, &WEAK, flag(modifiers.weak));
    op
}

/// The operands are the pointer and the value.
pub(crate) fn read_modify_write(
    ctx: &Context,
    operation: AtomicKind,
    operands: &[Value],
    modifiers: &Modifiers,
) -> OpBuilder {
    let mut op = ordered::<AnyRmwOp>(ctx, operands, &RMW_ORDERING, modifiers);
    settle(ctx, op.set(ctx, &ANY_KIND, operation));
    op
}

/// The operands are the pointer, the expected value and the new one.
pub(crate) fn compare_exchange(
    ctx: &Context,
    operands: &[Value],
    failure: Ordering,
    modifiers: &Modifiers,
) -> OpBuilder {
    let mut op = ordered::<AtomicCmpxchgOp>(ctx, operands, &SUCCESS, modifiers);
    op.set_some(ctx, &FAILURE, native(failure));
    op
}

pub(crate) fn fence(ctx: &Context, ordering: Ordering, scope: Option<&str>) -> OpBuilder {
    let mut op = OpBuilder::new::<FenceOp>();
    op.set_some(ctx, &FENCE_ORDERING, native(ordering)).set_some(
        ctx,
        &SCOPE,
        scope.map(scope_named),
    );
    op
}
