//! Loads and stores.
//!
//! As in LLVM and MLIR, an atomic access is a [`LoadOp`] or [`StoreOp`] with an ordering.
//! pliron-llvm's [`AtomicLoadOp`] and [`AtomicStoreOp`] are accepted as input, and lowered to those.

use pliron::derive::pliron_op;
use pliron_llvm::attributes::{AlignmentAttr, AtomicOrderingAttr};
use pliron_llvm::ops::{AtomicLoadOp, AtomicStoreOp, LoadOp, StoreOp};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr_syntax::native::Migration;
use pliron_ptr_syntax::spec::Operand;

use super::mlir_record::DEREFERENCEABLE;
use super::modifiers::{self, *};
use super::types::{POINTER, SIZED};
use crate::prelude::*;

const LOAD_ORDERING: Prop = ordering("ordering", key!("llvm_ld_ordering"));
const STORE_ORDERING: Prop = ordering("ordering", key!("llvm_st_ordering"));

const fn loading(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::one("ptr", POINTER)])
        .results(&[OpResult::one("value", SIZED)])
        .format("$volatile_ $ptr {atomic {syncscope($syncscope)}? $ordering}? $invariant $invariantGroup {$dereferenceable}? attr-dict : type($ptr) -> type($value)")
        .verifier(|ctx, op| verify(ctx, op, load_access(ctx, op)))
}

const fn storing(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::one("value", SIZED), Operand::one("ptr", POINTER)])
        .format("$volatile_ $value, $ptr {atomic {syncscope($syncscope)}? $ordering}? $invariantGroup attr-dict : type($value), type($ptr)")
        .verifier(|ctx, op| verify(ctx, op, store_access(ctx, op)))
}

specs! {
    LoadOp as "llvm.load" => |spec| loading(spec)
        .props(&[ALIGNMENT, VOLATILE, NAMED_ORDERING, NAMED_SCOPE, NONTEMPORAL, INVARIANT, INVARIANT_GROUP, DEREFERENCEABLE]);
    StoreOp as "llvm.store" => |spec| storing(spec)
        .props(&[ALIGNMENT, VOLATILE, NAMED_ORDERING, NAMED_SCOPE, NONTEMPORAL, INVARIANT_GROUP]);
    AtomicLoadOp as "llvm.load" => |spec| loading(spec).variant()
        .props(&[ALIGNMENT, NAMED_VOLATILE, LOAD_ORDERING, SCOPE, NONTEMPORAL, INVARIANT, INVARIANT_GROUP, DEREFERENCEABLE]);
    AtomicStoreOp as "llvm.store" => |spec| storing(spec).variant()
        .props(&[ALIGNMENT, NAMED_VOLATILE, STORE_ORDERING, SCOPE, NONTEMPORAL, INVARIANT_GROUP]);
}

attach! {
    LoadOp | AtomicLoadOp => MemoryAccess { pointer: 0, access: load_access },
    StoreOp | AtomicStoreOp => MemoryAccess { pointer: 1, access: store_access },
    LoadOp | StoreOp | AtomicLoadOp | AtomicStoreOp => SYNCHRONIZES,
}

pub(super) fn access(
    ctx: &Context,
    op: Ptr<Operation>,
    kind: AccessKind,
    ty: TypeHandle,
) -> Access {
    let modifiers = modifiers::of(ctx, op);
    Access::new(kind, ty).with(modifiers.ordering, modifiers.alignment)
}

fn load_access(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::Load, op.result_type(ctx))
}

fn store_access(ctx: &Context, op: Ptr<Operation>) -> Access {
    access(ctx, op, AccessKind::Store, op.operand_type(ctx, 0))
}

fn verify(ctx: &Context, op: Ptr<Operation>, access: Access) -> Result<()> {
    access.check_ordering(NAMED_SCOPE.is_set(ctx, op))?;
    access.check_atomic(ctx)
}

fn modified<T: Op>(ctx: &Context, operands: &[Value], modifiers: &Modifiers) -> OpBuilder {
    let mut op = OpBuilder::new::<T>();
    op.operands(operands)
        .set_some(
            ctx,
            &ALIGNMENT,
            modifiers.alignment.map(|alignment| AlignmentAttr(alignment.bytes())),
        )
        .set_some(
            ctx,
            &NAMED_ORDERING,
            Some(modifiers.ordering).filter(|&it| it != Ordering::NotAtomic),
        )
        .set_some(ctx, &NAMED_SCOPE, modifiers.scope.as_deref().map(scope_named))
        .set_some(ctx, &VOLATILE, flag(modifiers.volatile))
        .set_some(ctx, &NONTEMPORAL, flag(modifiers.nontemporal))
        .set_some(ctx, &INVARIANT_GROUP, flag(modifiers.invariant_group));
    op
}

pub(crate) fn load(
    ctx: &Context,
    pointer: Value,
    ty: TypeHandle,
    modifiers: &Modifiers,
) -> OpBuilder {
    let mut op = modified::<LoadOp>(ctx, &[pointer], modifiers);
    op.results(&[ty]).set_some(ctx, &INVARIANT, flag(modifiers.invariant));
    op
}

pub(crate) fn store(
    ctx: &Context,
    value: Value,
    pointer: Value,
    modifiers: &Modifiers,
) -> OpBuilder {
    modified::<StoreOp>(ctx, &[value, pointer], modifiers)
}

/// The [`LoadOp`] or [`StoreOp`] for one of pliron-llvm's atomic accesses, which it is to replace.
pub(crate) fn from_native(ctx: &Context, op: Ptr<Operation>) -> OpBuilder {
    let modifiers = modifiers::of(ctx, op);
    NAMED_VOLATILE.clear(ctx, op);
    match op.operands(ctx)[..] {
        [value, pointer] => store(ctx, value, pointer, &modifiers),
        _ => load(ctx, op.operand(ctx, 0), op.result_type(ctx), &modifiers),
    }
}

/// pliron-llvm's atomic access for a [`LoadOp`] or [`StoreOp`] that has an ordering, which it is to
/// replace. pliron-llvm lacks `unordered`, so that gets the next stronger ordering.
pub(crate) fn to_native(ctx: &Context, op: Ptr<Operation>) -> Option<OpBuilder> {
    let modifiers = Some(modifiers::of(ctx, op)).filter(|it| it.ordering != Ordering::NotAtomic)?;
    let (mut new, ordering) = match op.results(ctx)[..] {
        [] => (OpBuilder::new::<AtomicStoreOp>(), STORE_ORDERING),
        _ => (OpBuilder::new::<AtomicLoadOp>(), LOAD_ORDERING),
    };
    new.operands(&op.operands(ctx))
        .results(&ir::types_of(ctx, &op.results(ctx)))
        .set(ctx, &ordering, native(modifiers.ordering).unwrap_or(AtomicOrderingAttr::Monotonic))
        .set_some(ctx, &ALIGNMENT, ALIGNMENT.get::<AlignmentAttr>(ctx, op))
        .set_some(ctx, &SCOPE, modifiers.scope.as_deref().map(scope_named))
        .set_some(ctx, &NAMED_VOLATILE, flag(modifiers.volatile));
    NAMED_ORDERING.clear(ctx, op);
    NAMED_SCOPE.clear(ctx, op);
    Some(new)
}

/// What older `.plir` files have for an `unordered` load.
#[pliron_op(name = "ptr_llvm.load", format, verifier = "succ")]
struct UnorderedLoadOp;

/// What older `.plir` files have for an `unordered` store.
#[pliron_op(name = "ptr_llvm.store", format, verifier = "succ")]
struct UnorderedStoreOp;

attach! {
    UnorderedLoadOp => Migration(migrate::<LoadOp>),
    UnorderedStoreOp => Migration(migrate::<StoreOp>),
}

fn migrate<T: Op>(ctx: &mut Context, old: Ptr<Operation>) {
    // One with regions is malformed, and erasing it would erase the ops that are still to be visited.
    if old.deref(ctx).num_regions() > 0 {
        return;
    }
    let mut new = modified::<T>(ctx, &old.operands(ctx), &modifiers::of(ctx, old));
    let named = ir::edit_attributes(ctx, old, std::mem::take);
    new.results(&ir::types_of(ctx, &old.results(ctx))).edit_attributes(|all| all.merge(named));
    let (new, location) = (new.build(ctx), old.deref(ctx).loc().clone());
    new.deref_mut(ctx).set_loc(location);
    new.insert_before(ctx, old);
    ir::replace(ctx, old, &new.results(ctx));
}
