//! The ops on lanes that are others in disguise.

use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::Index::Known;
use pliron_ptr_syntax::builtin::{DenseAttr, with_element};

use super::*;
use crate::arith::{self, IntegerPredicate};
use crate::math;
use crate::prelude::*;

attach! {
    BroadcastOp => Expansion(broadcast),
    ShuffleOp => Expansion(shuffle),
    ToElementsOp => Expansion(|r| {
        let all = lanes(r, r.op.operand(r.ctx, 0))?;
        r.replace(&all)
    }),
    FmaOp => Expansion(|r| {
        let operands = r.op.operands(r.ctx);
        let fma = r.add(|ctx| arith::apply::<math::FmaOp>(ctx, &operands));
        r.replace_with(fma)
    }),
    StepOp => Expansion(|r| {
        let numbers = by_lane(r, r.op.result_type(r.ctx), |lane| lane)?;
        r.replace(&[numbers])
    }),
    ConstantMaskOp => Expansion(|r| {
        let count = this::<ConstantMaskOp>(r).count(r.ctx);
        let mask = by_lane(r, r.op.result_type(r.ctx), |lane| (lane < count).into())?;
        r.replace(&[mask])
    }),
    CreateMaskOp => Expansion(|r| {
        let ty = with_element(r.ctx, r.op.result_type(r.ctx), index_type(r.ctx));
        let (numbers, count) = (by_lane(r, ty, |lane| lane)?, r.op.operand(r.ctx, 0));
        let count = r.value(|ctx| BroadcastOp::new(ctx, count, ty));
        let mask = r.add(|ctx| arith::CmpIOp::new(ctx, IntegerPredicate::Slt, numbers, count));
        r.replace_with(mask)
    }),
}

pub(super) fn this<T: Op>(r: &Rewriter<'_>) -> T {
    Operation::get_op(r.op, r.ctx).expect("the model is attached to this op")
}

/// The constant of the vector type `ty` that has `number(lane)` in each lane.
pub(super) fn by_lane(
    r: &mut Rewriter<'_>,
    ty: TypeHandle,
    number: impl Fn(i64) -> i64,
) -> Result<Value> {
    let lane = |lane| integer_attr(r.ctx, element_type(r.ctx, ty), number(lane).into());
    let value = DenseAttr::new(r.ctx, ty, (0..lane_count(r.ctx, ty)?).map(lane))?;
    Ok(r.value(|ctx| arith::ConstantOp::new(ctx, value)))
}

fn extract(r: &mut Rewriter<'_>, vector: Value, lane: i64) -> Value {
    r.value(|ctx| ExtractOp::new(ctx, vector, Known(lane)))
}

pub(super) fn lanes(r: &mut Rewriter<'_>, vector: Value) -> Result<Vec<Value>> {
    let count = lane_count(r.ctx, ir::type_of(r.ctx, vector))?;
    Ok((0..count).map(|lane| extract(r, vector, lane)).collect())
}

/// Leaves only broadcasts of scalars.
fn broadcast(r: &mut Rewriter<'_>) -> Result<()> {
    let (source, ty) = (r.op.operand(r.ctx, 0), r.op.result_type(r.ctx));
    match ir::type_of(r.ctx, source) {
        own if own == ty => r.replace(&[source]),
        own if VECTOR.allows(r.ctx, own) => {
            let only = extract(r, source, 0);
            let all = r.add(|ctx| BroadcastOp::new(ctx, only, ty));
            r.replace_with(all)
        }
        _ => Ok(()),
    }
}

/// LLVM's own shuffle needs two vectors of one length, and its optimizer finds it in these ops.
fn shuffle(r: &mut Rewriter<'_>) -> Result<()> {
    let (own, ty) = (this::<ShuffleOp>(r), r.op.result_type(r.ctx));
    let (first, second) = (own.v1(r.ctx), own.v2(r.ctx));
    let (count, mask) = (length(r.ctx, ir::type_of(r.ctx, first)), own.mask(r.ctx));
    let pick = |lane: i64| match lane - count {
        ..0 => extract(r, first, lane.max(0)),
        lane => extract(r, second, lane),
    };
    let picked: Vec<_> = mask.into_iter().map(pick).collect();
    let whole = r.add(|ctx| FromElementsOp::new(ctx, &picked, ty));
    r.replace_with(whole)
}
