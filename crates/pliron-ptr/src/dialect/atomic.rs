//! Atomic read-modify-write operations and fences.

use pliron_ptr_syntax::builtin::bool_type;
use pliron_ptr_syntax::spec::{Operand, rule};

use super::modifiers::{ALIGNMENT, ORDERING, SCOPE, SYNCHRONIZES, VOLATILE, WEAK, access};
use super::{AsksItsSpace, Modifiers, Ordering};
use crate::effects::MemoryAccess;
use crate::prelude::*;
use crate::ptr_like::types::POINTER;
use crate::space::{Access, AccessKind, AtomicKind, ORDERINGS};

const OPERATION: Prop = Prop::field("bin_op", key!("ptr_atomic_op"), &AtomicKind::CODEC).required();
const FAILURE: Prop =
    Prop::field("failure_ordering", key!("ptr_failure_ordering"), &ORDERINGS).required();
const RMW_PROPS: &[Prop] = &[OPERATION, ORDERING, SCOPE, ALIGNMENT, VOLATILE];
const CMPXCHG_PROPS: &[Prop] = &[ORDERING, FAILURE, SCOPE, ALIGNMENT, VOLATILE, WEAK];

define_ops! {
    /// `%old = ptr.atomic_rmw add %p, %v syncscope("device") monotonic : !p, i32`
    AtomicRmwOp = "ptr.atomic_rmw" as "ptr.atomic_rmw" [AsksItsSpace]
        { (ptr, value) -> old } => |spec| spec
        .operands(&[Operand::one("ptr", POINTER), Operand::one("value", rule::ANY)])
        .results(&[OpResult::like("old", 1)])
        .props(RMW_PROPS)
        .format("$volatile_ $bin_op $ptr, $value {syncscope($syncscope)}? $ordering {alignment = $alignment}? attr-dict : type($ptr), type($value)")
        .verifier(|ctx, op| read_modify_write(ctx, op).check_atomic(ctx));

    /// `%old, %ok = ptr.cmpxchg %p, %expected, %desired acq_rel monotonic : !p, i32`, with the
    /// orderings of success and of failure.
    CmpXchgOp = "ptr.cmpxchg" as "ptr.cmpxchg" [AsksItsSpace]
        { (ptr, expected, desired, failure_ordering: Ordering) -> old, success } => |spec| spec
        .operands(&[Operand::one("ptr", POINTER), Operand::one("expected", rule::ANY), Operand::like("desired", 1)])
        .results(&[OpResult::like("old", 1), OpResult::inferred("success", |ctx, _| Ok(bool_type(ctx)))])
        .props(CMPXCHG_PROPS)
        .format("$weak $volatile_ $ptr, $expected, $desired {syncscope($syncscope)}? $ordering $failure_ordering \
            {alignment = $alignment}? attr-dict : type($ptr), type($expected)")
        .verifier(|ctx, op| {
            compare_exchange(ctx, op).check_atomic(ctx)?;
            CmpXchgOp { op }.failure_ordering(ctx).check_failure()
        });

    /// `ptr.fence syncscope("workgroup") acq_rel`
    FenceOp = "ptr.fence" as "ptr.fence" { () } => |spec| spec
        .props(&[ORDERING, SCOPE])
        .format("{syncscope($syncscope)}? $ordering attr-dict")
        .verifier(|ctx, op| Modifiers::of(ctx, op).ordering.check_fence());
}

fn read_modify_write(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::Atomic(AtomicRmwOp { op }.kind(ctx)), op.operand_type(ctx, 1))
}

fn compare_exchange(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::CompareExchange, op.operand_type(ctx, 1))
}

attach! {
    AtomicRmwOp => MemoryAccess { pointer: AtomicRmwOp::SPEC.position("ptr"), access: read_modify_write },
    CmpXchgOp => MemoryAccess { pointer: CmpXchgOp::SPEC.position("ptr"), access: compare_exchange },
    AtomicRmwOp | CmpXchgOp | FenceOp => SYNCHRONIZES,
}

impl AtomicRmwOp {
    /// Applies `operation` with `value` at `pointer`, and gives what was there.
    pub fn new(
        ctx: &mut Context,
        operation: AtomicKind,
        pointer: Value,
        value: Value,
        modifiers: &Modifiers,
    ) -> Self {
        modifiers
            .apply(
                ctx,
                OpBuilder::new::<Self>()
                    .operands(&[pointer, value])
                    .set(ctx, &OPERATION, operation),
                RMW_PROPS,
            )
            .build_as(ctx)
    }

    /// What it does.
    pub fn kind(self, ctx: &Context) -> AtomicKind {
        OPERATION.get(ctx, self.op).expect("a verified op has its operation")
    }
}

impl CmpXchgOp {
    /// Stores `new` at `pointer` if `expected` is there, and gives what was there and whether it did.
    pub fn new(
        ctx: &mut Context,
        pointer: Value,
        expected: Value,
        new: Value,
        failure: Ordering,
        modifiers: &Modifiers,
    ) -> Self {
        modifiers
            .apply(
                ctx,
                OpBuilder::new::<Self>()
                    .operands(&[pointer, expected, new])
                    .set(ctx, &FAILURE, failure),
                CMPXCHG_PROPS,
            )
            .build_as(ctx)
    }
}

impl FenceOp {
    /// A fence with the ordering and scope of `modifiers`.
    pub fn new(ctx: &mut Context, modifiers: &Modifiers) -> Self {
        modifiers.apply(ctx, &mut OpBuilder::new::<Self>(), &[ORDERING, SCOPE]).build_as(ctx)
    }
}
