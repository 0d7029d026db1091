//! Allocating a memref, and reading and writing it.

use pliron_ptr::dialect::{self, Alignment, Ordering};
use pliron_ptr::effects::{MemoryAccess, TargetRule};
use pliron_ptr::fat;
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr_syntax::builtin::DYNAMIC;
use pliron_ptr_syntax::spec::operand_group;
use pliron_ptr_syntax::spec::rule::INDEX;

use super::ALIGNMENT;
use super::types::{MEMREF, RANKED, memref};
use crate::prelude::*;

pub(crate) const NONTEMPORAL: Prop =
    Prop::field("nontemporal", key!("ptr_nontemporal"), &codec::BOOL);
pub(crate) const INDICES: Operand = Operand::many("indices", INDEX);

/// What an allocation on the stack and one on the heap have in common.
pub(super) const fn allocation(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::many("sizes", INDEX), Operand::many("symbols", INDEX)])
        .results(&[OpResult::one("result", RANKED)])
        .props(&[ALIGNMENT])
        .format("($sizes){[$symbols]}? attr-dict : type($result)")
        .verifier(verify_allocation)
}

define_ops! {
    /// `%m = memref.alloca(%n) : memref<?xf32>`: memory that lasts until the function returns.
    AllocaOp = "ptr_memref.alloca" as "memref.alloca"
        { (sizes: many, symbols: many) -> result; with_alignment(alignment: Option<Alignment>) } => |spec| allocation(spec);

    /// `%v = memref.load %m[%i] : memref<?xf32>`
    LoadOp = "ptr_memref.load" as "memref.load"
        { new(memref, indices: many) -> result; with_alignment(alignment: Option<Alignment>); with_nontemporal(nontemporal: bool) } => |spec| spec
        .operands(&[Operand::one("memref", RANKED), INDICES])
        .results(&[OpResult::inferred("result", |ctx, op| Ok(memref(ctx, op.operand_type(ctx, 0)).element()))])
        .props(&[NONTEMPORAL, ALIGNMENT])
        .format("$memref[$indices] attr-dict : type($memref)")
        .verifier(|ctx, op| verify_indices(ctx, op, 0));

    /// `memref.store %v, %m[%i] : memref<?xf32>`
    StoreOp = "ptr_memref.store" as "memref.store"
        { new(value, memref, indices: many); with_alignment(alignment: Option<Alignment>); with_nontemporal(nontemporal: bool) } => |spec| spec
        .operands(&[Operand::one("value", rule::ANY), Operand::one("memref", RANKED), INDICES])
        .props(&[NONTEMPORAL, ALIGNMENT])
        .format("$value, $memref[$indices] attr-dict : type($memref)")
        .verifier(verify_write);

    /// `%n = memref.dim %m, %dimension : memref<?xf32>`
    DimOp = "ptr_memref.dim" as "memref.dim" { new(memref, dimension) -> result } => |spec| spec
        .operands(&[Operand::one("memref", MEMREF), Operand::one("dimension", INDEX)])
        .results(&[OpResult::inferred("result", |ctx, _| Ok(index_type(ctx)))])
        .format("attr-dict $memref, $dimension : type($memref)")
        .verifier(|ctx, op| {
            let ty = memref(ctx, op.operand_type(ctx, 0));
            ensure!(!ty.is_ranked() || !ty.sizes().is_empty(), "needs a memref that has dimensions");
            Ok(())
        });
}

/// A descriptor in a memref is accessed as its parts, so the space is asked about one of those.
pub(crate) fn element_access(
    ctx: &Context,
    op: Ptr<Operation>,
    kind: AccessKind,
    ty: TypeHandle,
) -> Access {
    Access::new(kind, fat::data_type(ctx, ty)).with(Ordering::NotAtomic, ALIGNMENT.get(ctx, op))
}

attach! {
    AllocaOp => TargetRule(dialect::AllocaOp::check_space),
    LoadOp => MemoryAccess {
        pointer: LoadOp::SPEC.position("memref"),
        access: |ctx, op| element_access(ctx, op, AccessKind::Load, op.result_type(ctx)),
    },
    StoreOp => MemoryAccess {
        pointer: StoreOp::SPEC.position("memref"),
        access: |ctx, op| element_access(ctx, op, AccessKind::Store, op.operand_type(ctx, 0)),
    },
}

/// Checks an op that takes a value, a memref of such values, and indices.
pub(super) fn verify_write(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (value, element) =
        (op.operand_type(ctx, 0), memref(ctx, op.operand_type(ctx, 1)).element());
    ensure!(value == element, "stores {} to a memref of {}", show(ctx, value), show(ctx, element));
    verify_indices(ctx, op, 1)
}

fn verify_allocation(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let ty = memref(ctx, op.result_type(ctx));
    let dynamic = [ty.sizes().iter().filter(|&&size| size == DYNAMIC).count(), ty.symbol_count()];
    for (group, (what, wanted)) in
        ["sizes", "strides and offsets"].into_iter().zip(dynamic).enumerate()
    {
        let given = operand_group(ctx, op, group).len();
        ensure!(given == wanted, "has {wanted} dynamic {what} in its type, but is given {given}");
    }
    Ok(())
}

pub(super) fn verify_indices(ctx: &Context, op: Ptr<Operation>, position: usize) -> Result<()> {
    let (rank, given) = (
        memref(ctx, op.operand_type(ctx, position)).sizes().len(),
        op.deref(ctx).get_num_operands() - position - 1,
    );
    ensure!(rank == given, "needs {rank} indices, but is given {given}");
    Ok(())
}

impl AllocaOp {
    /// A memref of type `ty` with these dynamic sizes.
    pub fn new(ctx: &mut Context, ty: TypeHandle, sizes: &[Value]) -> Self {
        OpBuilder::new::<Self>().group(sizes).group(&[]).results(&[ty]).build_as(ctx)
    }
}
