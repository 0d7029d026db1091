//! Casts between pointer-like types, spaces and integers.

use pliron_ptr_syntax::spec::Operand;
use pliron_ptr_syntax::spec::rule::{self, Rule};

use super::arithmetic::keeps_shape;
use super::{AsksItsSpace, MetadataType, PtrType};
use crate::effects::{IntegerCast, SpaceCast, TargetRule};
use crate::prelude::*;
use crate::ptr_like::is_foreign_pointer;
use crate::ptr_like::types::{METADATA, POINTER, POINTERS, PTR_LIKE};
use crate::target::Target;
use crate::{FieldValue, memory_space, metadata_fields};

const OTHER_PTR_LIKE: Rule = Rule::new("pointer-like, and no `!ptr.ptr`", |ctx, ty| {
    PTR_LIKE.allows(ctx, ty) && !POINTER.allows(ctx, ty) || is_foreign_pointer(ctx, ty)
});
const CAST: &str = "$value attr-dict : type($value) -> type($result)";

define_ops! {
    /// `%p = ptr.to_ptr %m : memref<?xf32, S> -> !ptr.ptr<S>`: the data pointer.
    ///
    /// For a memref this is the aligned pointer **without the offset**, as in MLIR: through a
    /// subview, it points at the start of the whole buffer and not at the view's first element.
    /// It also takes another crate's [pointer](crate::ForeignPointer).
    ToPtrOp = "ptr.to_ptr" as "ptr.to_ptr" { (value) -> result } => |spec| spec
        .operands(&[Operand::one("value", OTHER_PTR_LIKE)])
        .results(&[OpResult::one("result", POINTER)])
        .format(CAST)
        .verifier(keeps_space);

    /// `%m = ptr.from_ptr %p metadata %md : !ptr.ptr<S> -> memref<?xf32, S>`: the reverse of
    /// [`ToPtrOp`]. The metadata may be left out, or spelled `trivial_metadata`, if the type has no
    /// dynamic parts.
    FromPtrOp = "ptr.from_ptr" as "ptr.from_ptr"
        { new(ptr, metadata: optional, ty: type) -> result } => |spec| spec
        .operands(&[Operand::one("ptr", POINTER), Operand::optional("metadata", METADATA)])
        .results(&[OpResult::one("result", OTHER_PTR_LIKE)])
        .format("$ptr {metadata $metadata | trivial_metadata}* attr-dict : type($ptr) -> type($result)")
        .verifier(|ctx, op| keeps_space(ctx, op).and_then(|()| has_metadata(ctx, op)));

    /// `%q = ptr.space_cast %p : !ptr.ptr<A> -> !ptr.ptr<B>`: the same memory, seen from another
    /// space. The pointer must be null or lie in both.
    SpaceCastOp = "ptr.space_cast" as "ptr.space_cast" [AsksItsSpace]
        { new(value, ty: type) -> result } => |spec| spec
        .operands(&[Operand::one("value", POINTERS)]).results(&[OpResult::one("result", POINTERS)]).format(CAST).verifier(keeps_shape);

    /// `%i = ptr.ptr_to_int %p : !p -> i64`: the pointer's bits, zero-extended or truncated.
    PtrToIntOp = "ptr.ptr_to_int" as "ptr.ptr_to_int" [AsksItsSpace]
        { new(value, ty: type) -> result } => |spec| spec
        .operands(&[Operand::one("value", POINTERS)]).results(&[OpResult::one("result", rule::INTEGER_LIKE)]).format(CAST).verifier(keeps_shape);

    /// `%p = ptr.int_to_ptr %i : i64 -> !p`: the pointer with these bits, zero-extended or truncated.
    IntToPtrOp = "ptr.int_to_ptr" as "ptr.int_to_ptr" [AsksItsSpace]
        { new(value, ty: type) -> result } => |spec| spec
        .operands(&[Operand::one("value", rule::INTEGER_LIKE)]).results(&[OpResult::one("result", POINTERS)]).format(CAST).verifier(keeps_shape);
}

attach! {
    ToPtrOp | FromPtrOp => crate::text::PointerCast,
    ToPtrOp | FromPtrOp => TargetRule(keeps_number),
    SpaceCastOp => SpaceCast,
    SpaceCastOp => TargetRule(SpaceCastOp::check_memory),
    PtrToIntOp | IntToPtrOp => IntegerCast,
}

fn casts_foreign_pointer(ctx: &Context, op: Ptr<Operation>) -> bool {
    is_foreign_pointer(ctx, op.operand_type(ctx, 0)) || is_foreign_pointer(ctx, op.result_type(ctx))
}

/// A foreign pointer has one spelling for a space, so only the target can compare it with ours.
fn keeps_number(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    if !casts_foreign_pointer(ctx, op) {
        return Ok(());
    }
    let number = |ty| memory_space(ctx, ty).expect("the spec asks for one").number(ctx, target);
    let (from, to) = (number(op.operand_type(ctx, 0))?, number(op.result_type(ctx))?);
    if from == to {
        return Ok(());
    }
    let (from, to) = (target.show_space(from), target.show_space(to));
    Err(error!("must keep the same memory space, but casts from {from} to {to}")
        .with_help("change the space with `ptr.space_cast`"))
}

fn keeps_space(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    match (memory_space(ctx, op.operand_type(ctx, 0)), memory_space(ctx, op.result_type(ctx))) {
        (Some(from), Some(to)) if *from != *to && !casts_foreign_pointer(ctx, op) => Err(error!(
            "must keep the same memory space, but casts from {} to {}",
            show_attr(ctx, &*from),
            show_attr(ctx, &*to)
        )
        .with_help("change the space with `ptr.space_cast` or `memref.memory_space_cast`")),
        _ => Ok(()),
    }
}

fn has_metadata(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let ty = op.result_type(ctx);
    if let Some(given) = (FromPtrOp { op }).metadata(ctx).map(|metadata| metadata.get_type(ctx)) {
        let wanted = MetadataType::get(ctx, ty);
        ensure!(
            given == wanted,
            "needs metadata of type {}, but is given {}",
            show(ctx, wanted),
            show(ctx, given)
        );
        return Ok(());
    }
    let dynamic: Vec<_> = metadata_fields(ctx, ty)
        .iter()
        .filter(|field| field.value == FieldValue::Dynamic)
        .map(ToString::to_string)
        .collect();
    if dynamic.is_empty() {
        return Ok(());
    }
    Err(error!("needs metadata, since {} has dynamic parts: {}", show(ctx, ty), dynamic.join(", "))
        .with_help("add `metadata %m`, from `ptr.get_metadata` or `ptr.make_metadata`"))
}

impl ToPtrOp {
    /// The data pointer of a pointer-like `value`.
    pub fn new(ctx: &mut Context, value: Value) -> Self {
        let ty = memory_space(ctx, value.get_type(ctx)).map(|space| PtrType::get(ctx, space));
        OpBuilder::new::<Self>().operands(&[value]).results(ty.as_slice()).build_as(ctx)
    }
}

impl SpaceCastOp {
    /// The [`TargetRule`] of any cast whose result must point at the same memory as its operand.
    pub fn check_memory(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
        let space = |ty| memory_space(ctx, ty)?.resolve(target).ok();
        let spaces = space(op.operand_type(ctx, 0)).zip(space(op.result_type(ctx)));
        spaces.map_or(Ok(()), |(from, to)| target.check_same_memory(from, to))
    }
}
