//! Float operations that GPUs lack or get wrong, from ones that they have.

use pliron_ptr_syntax::builtin::FloatKind::{self, F32, F64};

use super::Expr;
use crate::arith::FloatPredicate::{self, Oeq, Ogt, Olt, Uno};
use crate::arith::IntegerPredicate::{Eq, Ne, Sge, Slt, Uge, Ugt};
use crate::arith::{BitcastOp, FPToUIOp, MaxUIOp, MinUIOp, MulFOp, RemUIOp, SubFOp, UIToFPOp};

/// IEEE 754's `maximum`: a NaN wins, and 0 is above -0.
pub fn maximum<'b>(a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
    extremum(a, b, Ogt, a.bits() & b.bits())
}

/// IEEE 754's `minimum`: a NaN wins, and -0 is below 0.
pub fn minimum<'b>(a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
    extremum(a, b, Olt, a.bits() | b.bits())
}

fn extremum<'b>(a: Expr<'b>, b: Expr<'b>, wins: FloatPredicate, tie: Expr<'b>) -> Expr<'b> {
    let ordered = a.is(Oeq, b).select(tie.to_float::<BitcastOp>(kind(a)), b);
    (a.is(wins, b) | a.is(Uno, a)).select(a, ordered)
}

fn kind(float: Expr<'_>) -> FloatKind {
    float.float_kind().expect("the caller gives a float")
}

/// C's `fmod` of two scalars of at most 64 bits, which is always exact.
///
/// With `x = m * 2^(d + e)` and `y = n * 2^e` for integers `m` and `n`, the result is
/// `(m * 2^d mod n) * 2^e`. A loop brings in the `d` doublings, as many at a time as fit.
pub fn remainder<'b>(x: Expr<'b>, y: Expr<'b>) -> Expr<'b> {
    let (format, width) = (kind(x), i128::from(x.width()));
    let fraction: i128 = match format {
        F32 => 23,
        F64 => 52,
        _ => return remainder(x.in_format(F32), y.in_format(F32)).in_format(format),
    };
    let sign = 1 << (width - 1);
    let infinity = sign - (1 << fraction);
    let [a, b] = [x, y].map(|float| float.bits() & (sign - 1));
    let [a_exponent, b_exponent] = [a, b].map(|bits| (bits >> fraction).binary::<MaxUIOp>(1));
    let m = a - ((a_exponent - 1) << fraction);
    let n = (b - ((b_exponent - 1) << fraction)).binary::<MaxUIOp>(1);
    let is_reduced = a.is(Uge, b);
    let doublings = is_reduced.select(a_exponent - b_exponent, 0);
    let [rest, _] = x.builder.repeat([m, doublings], |[rest, left]| {
        let step = left.binary::<MinUIOp>(width - 1 - fraction);
        (left.is(Ne, step), [(rest << step).binary::<RemUIOp>(n), left - step])
    });
    // The result is put together from bits, since a GPU may flush a subnormal product to zero.
    let normalized = rest.to_float::<UIToFPOp>(format).bits();
    let bias = infinity >> (fraction + 1);
    let scaled = normalized + ((b_exponent - (bias + fraction)) << fraction);
    let is_normal = rest.is(Ne, 0) & scaled.is(Sge, 1 << fraction);
    let subnormal = rest << (b_exponent - 1).binary::<MinUIOp>(fraction);
    let magnitude = is_reduced.select(is_normal.select(scaled, subnormal), a);
    let is_invalid = b.is(Eq, 0) | b.is(Ugt, infinity) | a.is(Uge, infinity);
    let nan = a.constant(infinity | 1 << (fraction - 1));
    is_invalid.select(nan, magnitude | (x.bits() & sign)).to_float::<BitcastOp>(format)
}

const TWO_TO_64: f64 = (1u128 << 64) as f64;

/// A float of at most 64 bits as an integer of 65 to 128 bits, rounded toward zero.
pub fn float_to_wide(float: Expr<'_>, width: u32) -> Expr<'_> {
    let bits = float.in_format(F64).bits();
    let magnitude = (bits & i128::from(i64::MAX)).to_float::<BitcastOp>(F64);
    let high = magnitude.binary::<MulFOp>(1.0 / TWO_TO_64).to_integer::<FPToUIOp>(64);
    let taken = high.to_float::<UIToFPOp>(F64).binary::<MulFOp>(TWO_TO_64);
    let low = magnitude.binary::<SubFOp>(taken).to_integer::<FPToUIOp>(64);
    ((high.unsigned(width) << 64) | low.unsigned(width)).negated_if(bits.is(Slt, 0))
}

/// An integer of 65 to 128 bits as the nearest float of at most 64 bits.
pub fn wide_to_float(integer: Expr<'_>, is_signed: bool, format: FloatKind) -> Expr<'_> {
    let is_negative = is_signed.then(|| integer.is(Slt, 0));
    let mut rest = is_negative.map_or(integer, |minus| integer.negated_if(minus)).unsigned(128);
    // Shifts it down until an `f64` holds it exactly or, if that is the format, an `i64` does. What
    // is shifted out sticks to the last bit, so that the one rounding at the end is right.
    let kept = if format == F64 { 64 } else { 53 };
    let mut exponent = rest.unsigned(64).constant(1023);
    for step in [64, 32, 16, 8, 4, 2, 1] {
        let is_long = (rest >> (kept + step - 1)).is(Ne, 0);
        let sticky = (rest & ((1 << step) - 1)).is(Ne, 0).unsigned(128);
        rest = is_long.select((rest >> step) | sticky, rest);
        exponent = is_long.select(exponent + step, exponent);
    }
    let sign = is_negative.map_or(exponent.constant(0), |minus| minus.unsigned(64) << 63);
    let scale = (sign | (exponent << 52)).to_float::<BitcastOp>(F64);
    rest.unsigned(64).to_float::<UIToFPOp>(F64).binary::<MulFOp>(scale).in_format(format)
}
