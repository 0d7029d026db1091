//! The ops that run one of their regions, or only make or rename a value.

use pliron_ptr::dialect::MetadataType;
use pliron_ptr::fat;
use pliron_ptr_std::memref::AssumeAlignmentPtrOp;
use pliron_ptr_std::scf::{ExecuteRegionOp, IndexSwitchOp};
use pliron_ptr_std::{UnrealizedCastOp, ub};
use pliron_ptr_syntax::builtin::{is_float, same_shape};
use tracel_rspirv::spirv::Op;

use super::{Lowerer, Lowering, Scalar};
use crate::prelude::*;

attach! {
    ExecuteRegionOp => Lowering(|l, op| l.region(op, 0, &[])),
    IndexSwitchOp => Lowering(switch),
    AssumeAlignmentPtrOp => Lowering(|_, _| Ok(Vec::new())),
    ub::PoisonOp => Lowering(|l, op| {
        let types = l.scalar_types(op.result_type(l.ctx))?;
        Ok(types.into_iter().map(|ty| l.constant(ty, 0).into()).collect())
    }),
    UnrealizedCastOp => Lowering(|l, op| {
        let [from, to] = [op.operands(l.ctx), op.results(l.ctx)].map(|values| ir::types_of(l.ctx, &values));
        let are_alike = from.len() == to.len() && from.into_iter().zip(to).all(|(a, b)| are_alike(l, a, b));
        if are_alike { l.operands(op) } else { Err(l.this::<UnrealizedCastOp>(op).refusal(l.ctx)) }
    }),
}

/// Whether the scalars of a value of either type serve as those of the other.
fn are_alike(l: &Lowerer<'_>, a: TypeHandle, b: TypeHandle) -> bool {
    let ctx = &*l.ctx;
    let described = |ty| ir::downcast::<MetadataType>(ctx, ty).map(|metadata| metadata.of());
    if let Some((whole, _)) =
        [(a, b), (b, a)].into_iter().find(|&(whole, other)| described(other) == Some(whole))
    {
        return fat::is_indirect(ctx, whole);
    }
    let kind = |ty| {
        let lane = element_type(ctx, ty);
        let is_scalar = !fat::is_fat(ctx, lane) && l.lowered(lane).is_ok();
        let class = if l.is_pointer(lane) { Some(l.class(lane).ok()?) } else { None };
        is_scalar.then(|| (l.precision(lane), is_float(ctx, lane).then_some(lane), class))
    };
    a == b || same_shape(ctx, a, b) && kind(a).is_some() && kind(a) == kind(b)
}

/// Numbers the regions, and finds the chosen one by binary search: selections nest only so deep.
fn switch(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let (index, cases) = (l.operands(op)?[0].value, l.this::<IndexSwitchOp>(op).cases(l.ctx));
    let mut chosen = l.constant(l.int(32), 0);
    for (region, &case) in (1..).zip(&cases) {
        let case = l.scalar_constant(op.operand_type(l.ctx, 0), case.cast_unsigned())?;
        let (matches, region) = (l.test(Op::IEqual, &[index, case]), l.like(chosen, region));
        chosen = l.select(matches, region, chosen);
    }
    run_chosen(l, op, chosen, 0, cases.len() + 1)
}

fn run_chosen(
    l: &mut Lowerer<'_>,
    op: Ptr<Operation>,
    chosen: Value,
    start: usize,
    end: usize,
) -> Result<Vec<Scalar>> {
    let middle = start.midpoint(end);
    if middle == start {
        return l.region(op, start, &[]);
    }
    let bound = l.like(chosen, middle as u64);
    let is_below = l.test(Op::ULessThan, &[chosen, bound]);
    l.choose(is_below, |l, is_below| {
        let (start, end) = if is_below { (start, middle) } else { (middle, end) };
        run_chosen(l, op, chosen, start, end)
    })
}
