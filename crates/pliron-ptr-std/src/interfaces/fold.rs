//! Constant folding of scalars.
//!
//! A fold knows no target, so it gives only what every target would: an `index` that is the same in
//! 32 and in 64 bits, and a float for which neither NaNs nor flushed subnormals come into play.

use std::cmp::Ordering;

use pliron::irbuild::IRStatus;
use pliron::irbuild::rewriter::Rewriter;
use pliron::opts::constants::ConstFoldInterface;
use pliron_ptr::derive_interfaces;
use pliron_ptr_syntax::builtin::{FloatAttr, integer_value};

use crate::arith::*;
use crate::prelude::*;

type Operands = [Option<AttrObj>];

/// An integer of at most 64 bits, read both ways.
#[derive(Clone, Copy)]
struct Int {
    signed: i128,
    unsigned: i128,
    width: u32,
}

impl Int {
    fn wrapped(value: i128, width: u32) -> Self {
        let spare = 128 - width;
        Self { signed: value << spare >> spare, unsigned: value & ((1 << width) - 1), width }
    }

    /// This as the distance of a shift, unless that gives poison.
    fn distance(self) -> Option<i128> {
        (self.unsigned < self.width.into()).then_some(self.unsigned)
    }
}

fn integers<const N: usize>(
    ctx: &Context,
    op: Ptr<Operation>,
    operands: &Operands,
    compute: impl Fn([Int; N]) -> Option<i128>,
) -> Option<AttrObj> {
    let with_index_of = |bits: u32| {
        let wrapped = |value, ty| {
            let width = if is_index(ctx, ty) { bits } else { integer_width(ctx, ty)? };
            (1..=64).contains(&width).then(|| Int::wrapped(value, width))
        };
        let operand = |position: usize| {
            let value = integer_value(ctx, &**operands[position].as_ref()?)?;
            let ty = op.operand_type(ctx, position);
            wrapped(value, ty).filter(|int| int.signed == value || !is_index(ctx, ty))
        };
        let values: Vec<_> = (0..N).map(operand).collect::<Option<_>>()?;
        Some(wrapped(compute(values.try_into().ok()?)?, op.result_type(ctx))?.signed)
    };
    let value = with_index_of(64)?;
    (with_index_of(32)? == value).then(|| integer_attr(ctx, op.result_type(ctx), value))
}

/// An `f32` or `f64` that is zero or normal.
fn ordinary(float: FloatAttr) -> Option<f64> {
    let value = float.to_f64();
    let is_normal = match float.kind {
        FloatKind::F32 => (value as f32).is_normal(),
        FloatKind::F64 => value.is_normal(),
        _ => return None,
    };
    (is_normal || value == 0.0).then_some(value)
}

fn ordinary_operands<const N: usize>(operands: &Operands) -> Option<[f64; N]> {
    let each = operands.iter().map(|attr| ordinary(FloatAttr::of(&**attr.as_ref()?)?));
    each.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// An `f64` has over twice the digits of an `f32`, so rounding twice gives the same as rounding once.
fn floats<const N: usize>(
    ctx: &Context,
    op: Ptr<Operation>,
    operands: &Operands,
    compute: impl Fn([f64; N]) -> f64,
) -> Option<AttrObj> {
    let value = compute(ordinary_operands(operands)?);
    let result = FloatAttr::new(FloatKind::of(ctx, op.result_type(ctx))?, value);
    ordinary(result).map(|_| result.to_pliron())
}

/// Whether `eq`, `ne`, `lt`, `le`, `gt` or `ge`, which `predicate` ends in, holds.
fn holds(predicate: &str, order: Ordering) -> Option<i128> {
    let truth = match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        _ => return None,
    };
    Some(truth.into())
}

fn compare_integers(ctx: &Context, op: Ptr<Operation>, operands: &Operands) -> Option<AttrObj> {
    let predicate = INTEGER_PREDICATES.word(&INTEGER_PREDICATE.get(ctx, op)?)?;
    let read = |int: Int| if predicate.starts_with('s') { int.signed } else { int.unsigned };
    integers(ctx, op, operands, |[a, b]| holds(predicate, read(a).cmp(&read(b))))
}

fn compare_floats(ctx: &Context, op: Ptr<Operation>, operands: &Operands) -> Option<AttrObj> {
    let predicate = FLOAT_PREDICATES.word(&FLOAT_PREDICATE.get(ctx, op)?)?;
    let [a, b] = ordinary_operands(operands)?;
    Some(integer_attr(ctx, op.result_type(ctx), holds(predicate, a.partial_cmp(&b)?)?))
}

fn floor_divide(a: i128, b: i128) -> Option<i128> {
    (a * b.signum()).checked_div_euclid(b.abs())
}

fn replace_by_constant(
    ctx: &mut Context,
    op: Ptr<Operation>,
    value: Option<AttrObj>,
    rewriter: &mut dyn Rewriter,
) -> IRStatus {
    let Some(value) = value else { return IRStatus::Unchanged };
    let constant = ConstantOp::new(ctx, value).get_operation();
    rewriter.insert_operation(ctx, constant);
    rewriter.replace_operation(ctx, op, constant);
    IRStatus::Changed
}

/// Each op, the function that folds it, and what that function computes with.
macro_rules! folds {
    ($($($op:ty),+ => $fold:ident($($compute:expr)?);)+) => {$(
        derive_interfaces!($($op),+ => ConstFoldInterface, {
            fn check_fold(&self, ctx: &Context, operands: &Operands) -> Vec<Option<AttrObj>> {
                vec![$fold(ctx, self.get_operation(), operands $(, $compute)?)]
            }

            fn fold_in_place(&self, ctx: &mut Context, operands: &Operands, rewriter: &mut dyn Rewriter) -> IRStatus {
                let value = self.check_fold(ctx, operands).pop().flatten();
                replace_by_constant(ctx, self.get_operation(), value, rewriter)
            }
        });
    )+};
}

folds! {
    AddIOp => integers(|[a, b]| Some(a.signed + b.signed));
    SubIOp => integers(|[a, b]| Some(a.signed - b.signed));
    MulIOp => integers(|[a, b]| Some(a.signed * b.signed));
    DivSIOp => integers(|[a, b]| a.signed.checked_div(b.signed));
    DivUIOp => integers(|[a, b]| a.unsigned.checked_div(b.unsigned));
    RemSIOp => integers(|[a, b]| a.signed.checked_rem(b.signed));
    RemUIOp => integers(|[a, b]| a.unsigned.checked_rem(b.unsigned));
    FloorDivSIOp => integers(|[a, b]| floor_divide(a.signed, b.signed));
    CeilDivSIOp => integers(|[a, b]| Some(-floor_divide(-a.signed, b.signed)?));
    CeilDivUIOp => integers(|[a, b]| Some(-floor_divide(-a.unsigned, b.unsigned)?));
    ShLIOp => integers(|[a, b]| Some(a.signed << b.distance()?));
    ShRSIOp => integers(|[a, b]| Some(a.signed >> b.distance()?));
    ShRUIOp => integers(|[a, b]| Some(a.unsigned >> b.distance()?));
    AndIOp => integers(|[a, b]| Some(a.signed & b.signed));
    OrIOp => integers(|[a, b]| Some(a.signed | b.signed));
    XOrIOp => integers(|[a, b]| Some(a.signed ^ b.signed));
    MaxSIOp => integers(|[a, b]| Some(a.signed.max(b.signed)));
    MinSIOp => integers(|[a, b]| Some(a.signed.min(b.signed)));
    MaxUIOp => integers(|[a, b]| Some(a.unsigned.max(b.unsigned)));
    MinUIOp => integers(|[a, b]| Some(a.unsigned.min(b.unsigned)));
    ExtSIOp, TruncIOp, IndexCastOp => integers(|[a]| Some(a.signed));
    ExtUIOp, IndexCastUIOp => integers(|[a]| Some(a.unsigned));
    CmpIOp => compare_integers();
    AddFOp => floats(|[a, b]| a + b);
    SubFOp => floats(|[a, b]| a - b);
    MulFOp => floats(|[a, b]| a * b);
    DivFOp => floats(|[a, b]| a / b);
    NegFOp => floats(|[a]| -a);
    CmpFOp => compare_floats();
}

derive_interfaces!(ConstantOp, IndexConstantOp => ConstFoldInterface, {
    fn check_fold(&self, ctx: &Context, _: &Operands) -> Vec<Option<AttrObj>> {
        vec![constant_value(ctx, self.get_operation())]
    }

    fn fold_in_place(&self, _: &mut Context, _: &Operands, _: &mut dyn Rewriter) -> IRStatus {
        IRStatus::Unchanged
    }
});

derive_interfaces!(SelectOp => ConstFoldInterface, {
    fn check_fold(&self, ctx: &Context, operands: &Operands) -> Vec<Option<AttrObj>> {
        vec![chosen(ctx, operands).and_then(|position| operands[position].clone())]
    }

    fn fold_in_place(&self, ctx: &mut Context, operands: &Operands, rewriter: &mut dyn Rewriter) -> IRStatus {
        let Some(position) = chosen(ctx, operands) else { return IRStatus::Unchanged };
        let value = self.get_operation().operand(ctx, position);
        rewriter.replace_operation_with_values(ctx, self.get_operation(), vec![value]);
        IRStatus::Changed
    }
});

/// The operand that a select on a constant gives.
fn chosen(ctx: &Context, operands: &Operands) -> Option<usize> {
    Some(if integer_value(ctx, &**operands[0].as_ref()?)? == 0 { 2 } else { 1 })
}
