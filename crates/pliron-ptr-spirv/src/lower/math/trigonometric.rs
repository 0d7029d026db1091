//! Sines, tangents and their inverses.
//!
//! An angle is first split into whole quarter turns and a rest of at most an eighth, by Payne and
//! Hanek's reduction: its digits, as an integer, are multiplied by just those bits of `2 / pi` that
//! make neither whole turns nor too little to matter. So 10 is six quarters and 0.575, and 1e30 loses
//! no more digits than 10 does. Taylor series do the rest.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use pliron_ptr_std::arith::FloatPredicate::{Oeq, Ogt, Ole, Olt, Ord};
use pliron_ptr_std::arith::IntegerPredicate::{Eq, Ne, Slt, Ult};
use pliron_ptr_std::arith::{MulUIExtendedOp, ShRSIOp, UIToFPOp};
use pliron_ptr_std::expand::Expr;
use pliron_ptr_std::math::SqrtOp;
use pliron_ptr_syntax::ir::OpExt;

use super::real::{Real, alternating, factorial};

/// The fraction of `2 / pi`, as far as the largest `f64` needs it.
#[rustfmt::skip]
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
];

/// The word of `2 / pi` at `position`. Its whole part, which is 0, is word 0.
fn word(width: i128, position: i128) -> i128 {
    let Ok(start) = usize::try_from((position - 1) * width) else { return 0 };
    let bits = (TWO_OVER_PI[start / 64] << (start % 64)).cast_signed();
    i128::from(bits) >> (64 - width)
}

/// The three words of `2 / pi` from the bit `start` on, which is at most `last`.
fn window(start: Expr<'_>, last: i128) -> [Expr<'_>; 3] {
    let width = i128::from(start.width());
    let (first, shift) = (start >> i128::from(width.ilog2()), start & (width - 1));
    let mut words = [0, 1, 2, 3].map(|at| start.constant(word(width, at)));
    for position in 1..=last / width {
        let is_first = first.is(Eq, position);
        for (at, chosen) in (position..).zip(&mut words) {
            *chosen = is_first.select(start.constant(word(width, at)), *chosen);
        }
    }
    let rest = shift ^ (width - 1);
    [0, 1, 2].map(|at| (words[at] << shift) | (words[at + 1] >> 1 >> rest))
}

/// The low and the high word of a product.
fn product<'b>(a: Expr<'b>, b: Expr<'b>) -> [Expr<'b>; 2] {
    let op = a.builder.add(|ctx| MulUIExtendedOp::new(ctx, a.value, b.value));
    let words = a.builder.with(|r| op.results(r.ctx));
    [0, 1].map(|at| a.builder.of(words[at]))
}

/// The number of quarter turns in `|x|`, and the sine and cosine of the rest.
fn reduce(x: Real<'_>) -> (Expr<'_>, Real<'_>, Real<'_>) {
    let (a, width, precision) = (x.abs(), i128::from(x.0.width()), x.precision());
    let digits = (a.0.bits() & ((1 << precision) - 1)) | (1 << precision);
    // This start puts the product's point after its first two bits.
    let offset = width - 2 - x.bias() - precision;
    let bits = window((a.0.bits() >> precision) + offset, 2 * x.bias() + offset);
    let ([middle, carried], [_, below]) = (product(digits, bits[1]), product(digits, bits[2]));
    let low = middle + below;
    let high = digits * bits[0] + carried + low.is(Ult, below).unsigned(x.0.width());

    // A fraction of a half or more counts as a negative one, of the next quarter.
    let quarters = (high + (1 << (width - 3))) >> (width - 2);
    let fraction = [(high << 2) | (low >> (width - 2)), low << 2];
    let sign = fraction[0].binary::<ShRSIOp>(width - 1);
    let [high, low] = fraction.map(|word| x.converted::<UIToFPOp>(word ^ sign));
    let unit = 0.5f64.powi(width as i32);
    let rest = (high + low * unit) * (FRAC_PI_2 * unit);
    let rest = (-rest).when(sign.is(Ne, 0), rest).when(a.is(Olt, f64::INFINITY), f64::NAN);

    let is_small = a.is(Ole, FRAC_PI_4);
    let r = a.when(is_small, rest);
    let z = r * r;
    let sin = r - r * z * z.series([4, 8], |n| alternating(n) / factorial(2 * n + 3));
    let cos = 1.0 - z * z.series([5, 8], |n| alternating(n) / factorial(2 * n + 2));
    (is_small.select(quarters.constant(0), quarters), sin, cos)
}

fn negated_if<'b>(x: Real<'b>, condition: Expr<'b>) -> Real<'b> {
    (-x).when(condition, x)
}

/// Also true of -0.
fn is_negative(x: Real<'_>) -> Expr<'_> {
    x.0.bits().is(Slt, 0)
}

/// The sine of an angle that is some quarter turns after one with this sine and cosine.
fn turned<'b>(quarters: Expr<'b>, sin: Real<'b>, cos: Real<'b>) -> Real<'b> {
    negated_if(cos.when((quarters & 1).is(Ne, 0), sin), (quarters & 2).is(Ne, 0))
}

pub(super) fn sin(x: Real<'_>) -> Real<'_> {
    let (quarters, sin, cos) = reduce(x);
    negated_if(turned(quarters, sin, cos), is_negative(x))
}

pub(super) fn cos(x: Real<'_>) -> Real<'_> {
    let (quarters, sin, cos) = reduce(x);
    turned(quarters + 1, sin, cos)
}

pub(super) fn tan(x: Real<'_>) -> Real<'_> {
    let (quarters, sin, cos) = reduce(x);
    let is_odd = (quarters & 1).is(Ne, 0);
    negated_if(cos.when(is_odd, sin) / sin.when(is_odd, cos), is_odd ^ is_negative(x))
}

/// `sqrt(1 - x^2)`
pub(super) fn other_leg(x: Real<'_>) -> Real<'_> {
    ((1.0 - x) * (x + 1.0)).apply::<SqrtOp>()
}

/// Mirrors the point into the first eighth of the circle, and turns it to within a sixteenth of 0.
pub(super) fn atan2<'b>(y: Real<'b>, x: Real<'b>) -> Real<'b> {
    let (a, b) = (y.abs(), x.abs());
    let is_steep = a.is(Ogt, b);
    let (short, long) = (b.when(is_steep, a), a.when(is_steep, b));
    // A GPU multiplies by the reciprocal, which must be a normal number.
    let scale = x.of(0.125).when(long.is(Ogt, 2f64.powi(100)), 1.0);
    let slope = x.of(1.0).when(a.is(Oeq, b), short * scale / (long * scale));
    let slope = slope.when(long.is(Ogt, 0.0), 0.0);
    let is_turned = slope.is(Ogt, SQRT_2 - 1.0);
    let t = ((slope - 1.0) / (slope + 1.0)).when(is_turned, slope);
    let z = t * t;
    let angle = t - t * z * z.series([8, 19], |n| alternating(n) / f64::from(2 * n + 3));
    let angle = (angle + FRAC_PI_4).when(is_turned, angle);
    let angle = (FRAC_PI_2 - angle).when(is_steep, angle);
    (PI - angle).when(is_negative(x), angle).with_sign_of(y).when(x.is(Ord, y), f64::NAN)
}
