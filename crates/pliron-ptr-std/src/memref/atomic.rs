//! `memref.atomic_rmw`.

use pliron_ptr::dialect::{self, AtomicKind, Modifiers, Ordering};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::{Extent, Flow};
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr::target::Scope;
use pliron_ptr_syntax::spec::codec::{Choice, Generic};

use super::access::{INDICES, verify_write};
use super::expand::element_address;
use super::types::RANKED;
use crate::prelude::*;

/// MLIR's kinds, but for the two products, which no target has.
const KINDS: &[(&str, i64, AtomicKind)] = &[
    ("addf", 0, AtomicKind::FAdd),
    ("addi", 1, AtomicKind::Add),
    ("andi", 2, AtomicKind::And),
    ("assign", 3, AtomicKind::Exchange),
    ("maximumf", 4, AtomicKind::FMaximum),
    ("maxnumf", 5, AtomicKind::FMax),
    ("maxs", 6, AtomicKind::Max),
    ("maxu", 7, AtomicKind::UMax),
    ("minimumf", 8, AtomicKind::FMinimum),
    ("minnumf", 9, AtomicKind::FMin),
    ("mins", 10, AtomicKind::Min),
    ("minu", 11, AtomicKind::UMin),
    ("ori", 14, AtomicKind::Or),
    ("xori", 15, AtomicKind::Xor),
];
const KIND: Prop =
    Prop::field("kind", key!("ptr_atomic_op"), &Choice::new(Generic::Integer(64), KINDS))
        .required();

/// As in MLIR's lowering.
pub(super) const ORDERING: Ordering = Ordering::AcqRel;

/// The modifiers of an atomic access in the device's scope.
pub(super) fn on_device(rewriter: &Rewriter<'_>, ordering: Ordering) -> Modifiers {
    let mut modifiers = Modifiers::default();
    modifiers.ordering = ordering;
    // With no target, no word for the device is known, and the system's scope has it.
    modifiers.scope = rewriter.env.target.triple().map(|_| Scope::Device.name().to_owned());
    modifiers
}

define_ops! {
    /// `%old = memref.atomic_rmw addi %v, %m[%i] : (i32, memref<4xi32>) -> i32`, which acquires and
    /// releases in the device's scope.
    AtomicRmwOp = "ptr_memref.atomic_rmw" as "memref.atomic_rmw"
        { new(kind: AtomicKind, value, memref, indices: many) -> result } => |spec| spec
        .operands(&[Operand::one("value", rule::ANY), Operand::one("memref", RANKED), INDICES])
        .results(&[OpResult::like("result", 0)])
        .props(&[KIND])
        .format("$kind $value, $memref[$indices] attr-dict : (type($value), type($memref)) -> type($result)")
        .verifier(|ctx, op| verify_write(ctx, op).and_then(|()| access(ctx, op).check_atomic(ctx)));
}

attach! {
    AtomicRmwOp => MemoryAccess { pointer: AtomicRmwOp::SPEC.position("memref"), access },
    AtomicRmwOp => Flow(|_, _| Role::Access { extent: Extent::Other, stored: None, is_volatile: false }),
    AtomicRmwOp => Expansion(|rewriter| {
        let own = AtomicRmwOp { op: rewriter.op };
        let (kind, value) = (own.kind(rewriter.ctx), own.value(rewriter.ctx));
        let (address, _) = element_address(rewriter, 1)?;
        let modifiers = on_device(rewriter, ORDERING);
        let atomic = rewriter.add(|ctx| dialect::AtomicRmwOp::new(ctx, kind, address, value, &modifiers));
        rewriter.replace_with(atomic)
    }),
}

fn access(ctx: &Context, op: Ptr<Operation>) -> Access {
    let kind = AccessKind::Atomic(AtomicRmwOp { op }.kind(ctx));
    Access::new(kind, op.operand_type(ctx, 0)).with(ORDERING, None)
}
