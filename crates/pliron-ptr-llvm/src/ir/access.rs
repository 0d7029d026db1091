//! Loads and stores. MLIR has one op for each, and pliron-llvm a plain and an atomic one.

use pliron::context::{Context, Ptr};
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::attributes::{AlignmentAttr, SyncScopeAttr};
use pliron_llvm::op_interfaces::{ATTR_KEY_LLVM_VOLATILE, ATTR_KEY_SYNC_SCOPE};
use pliron_llvm::ops::{AtomicLoadOp, AtomicStoreOp, LoadOp, StoreOp};
use pliron_ptr::dialect::{Modifiers, Ordering};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::spec::{OpBuilder, OpResult, OpSpec, Operand, Prop};
use pliron_ptr_syntax::{Result, attach, define_ops, key};

use super::mlir_record::DEREFERENCEABLE;
use super::modifiers::{self, *};
use super::types::{POINTER, SIZED};

const ANY_ORDERING: Prop = Prop::field("ordering", key!("ptr_ordering"), &ALL_ORDERINGS);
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

define_ops! {
    /// `load atomic ... unordered`. Every load is read as this, and becomes pliron-llvm's if it can.
    AnyLoadOp = "ptr_llvm.load" as "llvm.load" => |spec| loading(spec)
        .props(&[ALIGNMENT, VOLATILE, ANY_ORDERING, SCOPE, NONTEMPORAL, INVARIANT, INVARIANT_GROUP, DEREFERENCEABLE])
        .after_parse(|ctx, op| {
            settle::<LoadOp, AtomicLoadOp>(ctx, op, &LOAD_ORDERING);
            Ok(())
        });
    /// `store atomic ... unordered`. Every store is read as this, and becomes pliron-llvm's if it can.
    AnyStoreOp = "ptr_llvm.store" as "llvm.store" => |spec| storing(spec)
        .props(&[ALIGNMENT, VOLATILE, ANY_ORDERING, SCOPE, NONTEMPORAL, INVARIANT_GROUP])
        .after_parse(|ctx, op| {
            settle::<StoreOp, AtomicStoreOp>(ctx, op, &STORE_ORDERING);
            Ok(())
        });
}

specs! {
    LoadOp as "llvm.load" => |spec| loading(spec).variant()
        .props(&[ALIGNMENT, VOLATILE, NONTEMPORAL, INVARIANT, INVARIANT_GROUP, DEREFERENCEABLE])
        .format("$volatile_ $ptr $invariant $invariantGroup {$dereferenceable}? attr-dict : type($ptr) -> type($value)");
    StoreOp as "llvm.store" => |spec| storing(spec).variant()
        .props(&[ALIGNMENT, VOLATILE, NONTEMPORAL, INVARIANT_GROUP])
        .format("$volatile_ $value, $ptr $invariantGroup attr-dict : type($value), type($ptr)");
    AtomicLoadOp as "llvm.load" => |spec| loading(spec).variant()
        .props(&[ALIGNMENT, NAMED_VOLATILE, LOAD_ORDERING, SCOPE, NONTEMPORAL, INVARIANT, INVARIANT_GROUP, DEREFERENCEABLE]);
    AtomicStoreOp as "llvm.store" => |spec| storing(spec).variant()
        .props(&[ALIGNMENT, NAMED_VOLATILE, STORE_ORDERING, SCOPE, NONTEMPORAL, INVARIANT_GROUP]);
}

attach! {
    LoadOp | AtomicLoadOp | AnyLoadOp => MemoryAccess { pointer: 0, access: load_access },
    StoreOp | AtomicStoreOp | AnyStoreOp => MemoryAccess { pointer: 1, access: store_access },
    AtomicLoadOp | AnyLoadOp | AtomicStoreOp | AnyStoreOp => SYNCHRONIZES,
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
    access.check_ordering(SCOPE.is_set(ctx, op))?;
    access.check_atomic(ctx)
}

/// Turns the builder of our op into that of pliron-llvm's, if one of those can say the same.
fn settle<Plain: Op, Atomic: Op>(ctx: &Context, op: &mut OpBuilder, ordering: &Prop) {
    let stated = op.get::<Ordering>(ctx, &ANY_ORDERING).unwrap_or_default();
    if let Some(native) = native(stated) {
        op.fields().0.remove(key!("ptr_ordering"));
        let volatile = op.fields().0.remove(&ATTR_KEY_LLVM_VOLATILE);
        op.set(ctx, ordering, native)
            .set_some(ctx, &NAMED_VOLATILE, volatile)
            .become_variant::<Atomic>();
    } else if stated == Ordering::NotAtomic
        && op.get(ctx, &SCOPE).is_none_or(|scope: SyncScopeAttr| scope == SyncScopeAttr::System)
    {
        op.fields().0.remove(&ATTR_KEY_SYNC_SCOPE);
        op.become_variant::<Plain>();
    }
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
            &ANY_ORDERING,
            Some(modifiers.ordering).filter(|&ordering| ordering != Ordering::NotAtomic),
        )
        .set_some(ctx, &SCOPE, modifiers.scope.as_deref().map(scope_named))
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
    let mut op = modified::<AnyLoadOp>(ctx, &[pointer], modifiers);
    op.results(&[ty]).set_some(ctx, &INVARIANT, flag(modifiers.invariant));
    settle::<LoadOp, AtomicLoadOp>(ctx, &mut op, &LOAD_ORDERING);
    op
}

pub(crate) fn store(
    ctx: &Context,
    value: Value,
    pointer: Value,
    modifiers: &Modifiers,
) -> OpBuilder {
    let mut op = modified::<AnyStoreOp>(ctx, &[value, pointer], modifiers);
    settle::<StoreOp, AtomicStoreOp>(ctx, &mut op, &STORE_ORDERING);
    op
}
