//! Loads and stores.

use pliron_ptr_syntax::spec::{Operand, rule};

use super::modifiers::{
    ALIGNMENT, INVARIANT, INVARIANT_GROUP, NONTEMPORAL, ORDERING, SCOPE, SYNCHRONIZES, VOLATILE,
    access,
};
use super::{AsksItsSpace, Modifiers};
use crate::effects::MemoryAccess;
use crate::prelude::*;
use crate::ptr_like::types::POINTER;
use crate::space::{Access, AccessKind};

const LOAD_PROPS: &[Prop] =
    &[ALIGNMENT, VOLATILE, NONTEMPORAL, INVARIANT, INVARIANT_GROUP, ORDERING, SCOPE];
const STORE_PROPS: &[Prop] = &[ALIGNMENT, VOLATILE, NONTEMPORAL, INVARIANT_GROUP, ORDERING, SCOPE];

define_ops! {
    /// `%v = ptr.load %p alignment = 4 : !p -> f32`
    LoadOp = "ptr.load" as "ptr.load" [AsksItsSpace] { (ptr) -> value } => |spec| spec
        .operands(&[Operand::one("ptr", POINTER)])
        .results(&[OpResult::one("value", rule::ANY)])
        .props(LOAD_PROPS)
        .format("$volatile_ $ptr {atomic {syncscope($syncscope)}? $ordering}? \
            {$nontemporal | $invariant | $invariantGroup | alignment = $alignment}* attr-dict : type($ptr) -> type($value)")
        .verifier(|ctx, op| load(ctx, op).check_ordering(SCOPE.is_set(ctx, op)));

    /// `ptr.store %v, %p alignment = 4 : f32, !p`
    StoreOp = "ptr.store" as "ptr.store" [AsksItsSpace] { (value, ptr) } => |spec| spec
        .operands(&[Operand::one("value", rule::ANY), Operand::one("ptr", POINTER)])
        .props(STORE_PROPS)
        .format("$volatile_ $value, $ptr {atomic {syncscope($syncscope)}? $ordering}? \
            {$nontemporal | $invariantGroup | alignment = $alignment}* attr-dict : type($value), type($ptr)")
        .verifier(|ctx, op| store(ctx, op).check_ordering(SCOPE.is_set(ctx, op)));
}

pub(super) fn load(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::Load, op.result_type(ctx))
}

pub(super) fn store(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::Store, op.operand_type(ctx, 0))
}

attach! {
    LoadOp => MemoryAccess { pointer: LoadOp::SPEC.position("ptr"), access: load },
    StoreOp => MemoryAccess { pointer: StoreOp::SPEC.position("ptr"), access: store },
    LoadOp | StoreOp => SYNCHRONIZES,
}

impl LoadOp {
    /// Loads a `ty` from `pointer`.
    pub fn new(ctx: &mut Context, pointer: Value, ty: TypeHandle, modifiers: &Modifiers) -> Self {
        modifiers
            .apply(ctx, OpBuilder::new::<Self>().operands(&[pointer]).results(&[ty]), LOAD_PROPS)
            .build_as(ctx)
    }
}

impl StoreOp {
    /// Stores `value` to `pointer`.
    pub fn new(ctx: &mut Context, value: Value, pointer: Value, modifiers: &Modifiers) -> Self {
        modifiers
            .apply(ctx, OpBuilder::new::<Self>().operands(&[value, pointer]), STORE_PROPS)
            .build_as(ctx)
    }
}
