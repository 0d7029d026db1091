//! How many bytes one access touches.

use pliron_ptr::dialect::{MaskedLoadOp, MaskedStoreOp};
use pliron_ptr::layout;
use pliron_ptr_syntax::builtin::{DenseAttr, integer_value};

use crate::arith::{IntegerPredicate, constant_value};
use crate::prelude::*;
use crate::range::{Arithmetic, Frame, Polynomial, Ranges};
use crate::vector::BroadcastOp;

/// The bytes up to the last that `op` touches, when it accesses a `ty`.
pub(super) fn bytes(
    ctx: &Context,
    target: &Target,
    (ranges, frame): (&mut Ranges<'_>, Frame),
    op: Ptr<Operation>,
    ty: TypeHandle,
) -> Option<Polynomial> {
    let size = |ty| Some(i128::from(layout::of(ctx, target, ty).ok()?.size));
    let Some(row) = Shape::of(ctx, ty).filter(|shape| shape.sizes.len() == 1) else {
        return size(ty).map(Polynomial::from);
    };
    // A vector of three lanes leaves its padding alone, and lanes of a few bits share their bytes.
    let (lanes, lane) = (row.count()?, size(row.element)?);
    let whole = size(ty)?.min(lane * i128::from(lanes));
    let Some(count) = leading_lanes(ctx, op, lanes) else { return Some(whole.into()) };
    Some(ranges.min(ranges.signed(frame, count) * lane, whole.into()))
}

/// How many of its first lanes a masked access has on, if its mask is a `vector.create_mask`'s.
fn leading_lanes(ctx: &Context, op: Ptr<Operation>, lanes: u64) -> Option<Value> {
    let position = if Operation::is_op::<MaskedLoadOp>(op, ctx) {
        MaskedLoadOp::SPEC.position("mask")
    } else if Operation::is_op::<MaskedStoreOp>(op, ctx) {
        MaskedStoreOp::SPEC.position("mask")
    } else {
        return None;
    };
    let is_below = |&op: &_| Arithmetic::of(ctx, op) == Arithmetic::Compare(IntegerPredicate::Slt);
    let test = op.operand(ctx, position).defining_op().filter(is_below)?;
    let numbers = constant_value(ctx, test.operand(ctx, 0).defining_op()?)?;
    let numbers = numbers.downcast_ref::<DenseAttr>()?;
    let is_own =
        |at: u64| integer_value(ctx, &*numbers.element(ctx, at as usize)) == Some(at.into());
    let count = ir::made_by::<BroadcastOp>(ctx, test.operand(ctx, 1))?.operand(ctx, 0);
    (0..lanes).all(is_own).then_some(count)
}
