//! The folds of casts, metadata and sizes.

use super::Fold;
use crate::dialect::{
    FromPtrOp, GetMetadataOp, MakeMetadataOp, MetadataFieldOp, MetadataType, ToPtrOp,
};
use crate::effects::SpaceCast;
use crate::flow::{self, Index, Integers, Role, Step, has_known_layout, is_within};
use crate::prelude::*;
use crate::target::Target;
use crate::{FieldValue, Rewriter, fat, layout, memory_space, metadata_fields};

attach! {
    ToPtrOp => Fold(|r| Some(ir::made_by::<FromPtrOp>(r.ctx, r.op.operand(r.ctx, 0))?.operand(r.ctx, 0))),
    GetMetadataOp => Fold(|r| ir::made_by::<FromPtrOp>(r.ctx, r.op.operand(r.ctx, 0))?.operands(r.ctx).get(1).copied()),
    FromPtrOp => Fold(|r| from_ptr(r.ctx, r.op)),
    MetadataFieldOp => Fold(metadata_field),
}

/// The folds that hold for any op with a certain role.
pub(super) fn by_role(rewriter: &mut Rewriter<'_>) -> Option<Value> {
    let (ctx, op, target) = (&*rewriter.ctx, rewriter.op, &rewriter.env.target);
    if model::of_op::<SpaceCast>(ctx, op).is_some() {
        return space_cast(ctx, op, target);
    }
    let is_zero = |step: &Step| match *step {
        Step::Bytes(index) | Step::Elements(_, index) => match index {
            Index::Known(number) => number == 0,
            Index::Value(value) => flow::is_zero(ctx, value),
        },
        Step::Field(_, position) => position == 0,
    };
    match Role::of(ctx, op) {
        Role::Offset(steps, _) if steps.iter().all(is_zero) => Some(op.operand(ctx, 0)),
        Role::SizeOf(ty) => {
            let (size, result) = (layout::settled(ctx, target, ty)?.size, op.result_type(ctx));
            constant(rewriter, result, size.into())
        }
        _ => None,
    }
}

/// A cast to a space that holds all of the first, and back, changes nothing. One to a narrower
/// space and back may lose bits, and tells inference where the pointer is.
fn space_cast(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Option<Value> {
    let value = op.operand(ctx, 0);
    if value.get_type(ctx) == op.result_type(ctx) {
        return Some(value);
    }
    let first = value
        .defining_op()
        .filter(|&op| model::of_op::<SpaceCast>(ctx, op).is_some())?
        .operand(ctx, 0);
    let [inner, outer] =
        [first, value].map(|value| memory_space(ctx, value.get_type(ctx))?.resolve(target).ok());
    let width = |space| target.layout().pointer(space).width;
    (is_within(target, inner?, outer?) && width(inner?) <= width(outer?)).then_some(first)
}

fn from_ptr(ctx: &Context, op: Ptr<Operation>) -> Option<Value> {
    let (pointer, metadata) = (op.operand(ctx, 0), op.operands(ctx).get(1).copied());
    let taken_from = ir::made_by::<ToPtrOp>(ctx, pointer).map(|cast| cast.operand(ctx, 0));
    let Some(metadata) = metadata else {
        return taken_from.filter(|_| !fat::is_fat(ctx, op.result_type(ctx)));
    };
    let whole = ir::made_by::<GetMetadataOp>(ctx, metadata)?.operand(ctx, 0);
    let made_from = ir::made_by::<FromPtrOp>(ctx, whole).map(|cast| cast.operand(ctx, 0));
    (taken_from == Some(whole) || made_from == Some(pointer)).then_some(whole)
}

fn metadata_field(rewriter: &mut Rewriter<'_>) -> Option<Value> {
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    let metadata = op.operand(ctx, 0);
    let fields =
        metadata_fields(ctx, ir::downcast::<MetadataType>(ctx, metadata.get_type(ctx))?.of());
    let position = Operation::get_op::<MetadataFieldOp>(op, ctx)?.position_in(ctx, &fields)?;
    if let FieldValue::Known(number) = fields[position].value {
        return constant(rewriter, fields[position].ty, number.into());
    }
    Operation::get_op::<MakeMetadataOp>(metadata.defining_op()?, ctx)?.operands_for(ctx, &fields)
        [position]
}

/// How the function around the rewriter's op builds integers.
pub(super) fn integers(rewriter: &Rewriter<'_>) -> Option<&'static Integers> {
    let ctx = &*rewriter.ctx;
    core::iter::successors(Some(rewriter.op), |op| op.deref(ctx).get_parent_op(ctx))
        .find_map(|op| model::of_op(ctx, op))
}

pub(super) fn fits(number: i128, width: u32) -> bool {
    width >= 128 || matches!(number >> (width - 1), 0 | -1)
}

/// The width of an integer type. With no layout, `index` is only known to have 32 bits.
pub(super) fn width(ctx: &Context, target: &Target, ty: TypeHandle) -> Option<u32> {
    let index =
        if has_known_layout(target) { target.index_width() } else { target.index_width().min(32) };
    integer_width(ctx, ty).or(is_index(ctx, ty).then_some(index))
}

/// Builds a constant, if `number` fits `ty` as a signed number.
pub(super) fn constant(rewriter: &mut Rewriter<'_>, ty: TypeHandle, number: i128) -> Option<Value> {
    width(rewriter.ctx, &rewriter.env.target, ty).filter(|&width| fits(number, width))?;
    let value = integer_attr(rewriter.ctx, ty, number);
    let op = (integers(rewriter)?.constant)(rewriter.ctx, value);
    Some(rewriter.insert(op).result(rewriter.ctx))
}
