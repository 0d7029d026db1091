//! Conversions of `bf16` from integer ops, for a target that can only move it.
//!
//! Rounding twice can miss the nearest value. It cannot if the first step rounds *to odd*: toward
//! zero, with the last bit set if anything was lost.

use pliron_ptr_syntax::builtin::FloatKind::{BF16, F32, F64};

use super::Expr;
use crate::arith::FloatPredicate::{One, Uno};
use crate::arith::IntegerPredicate::{Ne, Slt, Ugt};
use crate::arith::{BitcastOp, SIToFPOp, UIToFPOp};

/// A `bf16` as an `f32`.
pub fn from_bfloat(value: Expr<'_>) -> Expr<'_> {
    (value.bits().unsigned(32) << 16).to_float::<BitcastOp>(F32)
}

/// An `f64` as an `f32`, rounded to odd.
pub fn to_odd_single(value: Expr<'_>) -> Expr<'_> {
    let nearest = value.in_format(F32);
    let back = nearest.in_format(F64);
    let is_inexact = back.is(One, value);
    let is_beyond = is_inexact & back.bits().is(Ugt, value.bits());
    ((nearest.bits() - is_beyond.unsigned(32)) | is_inexact.unsigned(32)).to_float::<BitcastOp>(F32)
}

/// The nearest `bf16` to an `f32` or `f64`, or the even one of two.
pub fn to_bfloat(value: Expr<'_>) -> Expr<'_> {
    let single = if value.float_kind() == Some(F64) { to_odd_single(value) } else { value };
    let bits = single.bits();
    let high = bits >> 16;
    let rounded = single.is(Uno, single).select(high | 0x40, (bits + 0x7fff + (high & 1)) >> 16);
    rounded.unsigned(16).to_float::<BitcastOp>(BF16)
}

/// The nearest `bf16` to an integer, or the even one of two.
pub fn integer_to_bfloat(integer: Expr<'_>, is_signed: bool) -> Expr<'_> {
    let magnitude = if is_signed { integer.negated_if(integer.is(Slt, 0)) } else { integer };
    // Rounds to odd with 12 to 24 bits left, which an `f32` holds exactly.
    let mut kept = integer;
    for length in (24..i128::from(integer.width())).step_by(12) {
        let last = 1 << (length - 12);
        let odd = (kept & (last - 1)).is(Ne, 0).select((kept & -last) | last, kept);
        kept = (magnitude >> length).is(Ne, 0).select(odd, kept);
    }
    to_bfloat(if is_signed {
        kept.to_float::<SIToFPOp>(F32)
    } else {
        kept.to_float::<UIToFPOp>(F32)
    })
}
