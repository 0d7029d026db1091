//! Exponentials, logarithms, and the functions that are made of them.
//!
//! Both rest on Cody and Waite's range reduction. `e^x` is `2^k * e^r` for the `k` that leaves
//! `|r| <= ln(2) / 2`, and `ln(x)` is `k * ln(2) + ln(m)` for the `k` that leaves `m` within a factor
//! of `sqrt(2)` from 1. So `e^10` is `2^14 * e^0.296`. Taylor series do the rest, each cut off where
//! its next term is below half a unit in the last place.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2, LOG2_E, LOG10_E};

use pliron_ptr_std::arith::FloatPredicate::{Oeq, Oge, Ogt, Ole, Olt, One, Ord, Une};
use pliron_ptr_std::arith::{BitcastOp, SIToFPOp, ShRSIOp};
use pliron_ptr_std::math::{Exp2Op, ExpOp, RoundEvenOp, SqrtOp, TruncOp};

use super::real::{Pair, Real, alternating, factorial};

const INFINITY: f64 = f64::INFINITY;

// Each with what its `f64` lacks.
const LN_2_PAIR: [f64; 2] = [LN_2, 2.319_046_813_846_299_6e-17];
const LOG10_E_PAIR: [f64; 2] = [LOG10_E, 1.098_319_650_216_765e-17];
const TWO_THIRDS: [f64; 2] = [2.0 / 3.0, 3.700_743_415_417_188e-17];

/// The first 16 bits of `ln(2)`, whose product with any exponent is exact, and the others.
const LN_2_HIGH: f64 = 45426.0 / 65536.0;
const LN_2_LOW: f64 = LN_2 - LN_2_HIGH + LN_2_PAIR[1];

/// `x` within the range past which any exponential is 0 or infinite.
fn bounded(x: Real<'_>) -> Real<'_> {
    x.abs().at_most(x.by_format([160.0, 1200.0])).with_sign_of(x)
}

/// The `k` and `r` of `x = k * ln(2) + r`.
fn reduce(x: Real<'_>) -> (Real<'_>, Real<'_>) {
    let x = bounded(x);
    let k = (x * LOG2_E).apply::<RoundEvenOp>();
    (k, x - k * LN_2_HIGH - k * LN_2_LOW)
}

fn exp_near_zero(r: Real<'_>) -> Real<'_> {
    1.0 + (r + r * r * r.series([6, 12], |n| 1.0 / factorial(n + 2)))
}

/// The instruction errs by `3 + 2|x|` units in the last place, which is little near 0.
pub(super) fn exp(x: Real<'_>) -> Real<'_> {
    let (k, r) = reduce(x);
    let near = if x.by_format([true, false]) { r.approximate::<ExpOp>() } else { exp_near_zero(r) };
    near.scaled(k).when(x.is(Ord, x), x)
}

pub(super) fn exp2(x: Real<'_>) -> Real<'_> {
    let within = bounded(x);
    let k = within.apply::<RoundEvenOp>();
    let (r, is_single) = (within - k, x.by_format([true, false]));
    let near = if is_single { r.approximate::<Exp2Op>() } else { exp_near_zero(r * LN_2) };
    near.scaled(k).when(x.is(Ord, x), x)
}

/// An exponential magnifies the rounding of a large argument, so this takes twice the digits.
fn exp_of_pair(x: Pair<'_>) -> Real<'_> {
    let (k, r) = reduce(x.high);
    exp_near_zero(r + x.low.when(x.low.abs().is(Olt, 0.01), 0.0)).scaled(k)
}

/// `e^x / 2`, which is finite for a little longer than `e^x`.
fn half_exp(x: Real<'_>) -> Real<'_> {
    let (k, r) = reduce(x);
    exp_near_zero(r).scaled(k - 1.0)
}

pub(super) fn expm1(x: Real<'_>) -> Real<'_> {
    let small = x * x.series([11, 18], |n| 1.0 / factorial(n + 1));
    let (k, r) = reduce(x);
    small.when(x.abs().is(Olt, 1.0), exp_near_zero(r).scaled(k) - 1.0)
}

pub(super) fn sinh(x: Real<'_>) -> Real<'_> {
    let small = x * (x * x).series([6, 9], |n| 1.0 / factorial(2 * n + 1));
    let half = half_exp(x.abs());
    small.when(x.abs().is(Olt, 1.0), (half - 0.25 / half).with_sign_of(x))
}

pub(super) fn cosh(x: Real<'_>) -> Real<'_> {
    let half = half_exp(x.abs());
    half + 0.25 / half
}

pub(super) fn tanh(x: Real<'_>) -> Real<'_> {
    let e = expm1(x.abs().at_most(20.0) * 2.0);
    (e / (e + 2.0)).with_sign_of(x)
}

/// The `k` and `m` of a positive `x = 2^k * m`.
fn split(x: Real<'_>) -> (Real<'_>, Real<'_>) {
    let is_subnormal = x.is(Olt, x.by_format([f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE]));
    let bits = (x * 2f64.powi(54)).when(is_subnormal, x).0.bits();
    let k = (bits - x.of(FRAC_1_SQRT_2).0.bits()).binary::<ShRSIOp>(x.precision());
    let m = x.converted::<BitcastOp>(bits - (k << x.precision()));
    (x.converted::<SIToFPOp>(is_subnormal.select(k - 54, k).signed(32)), m)
}

/// `logarithm`, if `x` is positive and finite, and else what every logarithm of `x` is.
fn in_domain<'b>(x: Real<'b>, logarithm: Real<'b>) -> Real<'b> {
    let at_most_zero = x.of(-INFINITY).when(x.is(Oeq, 0.0), f64::NAN);
    logarithm.when(x.is(Olt, INFINITY), x).when(x.is(Ogt, 0.0), at_most_zero)
}

/// With `f = m - 1` and `s = f / (m + 1)`, `ln(m)` is `2 atanh(s)`, whose first term is `f - s * f`.
fn log_near_one(m: Real<'_>) -> Real<'_> {
    let f = m - 1.0;
    let s = f / (m + 1.0);
    let z = s * s;
    f - s * (f - z * z.series([4, 10], |n| 2.0 / f64::from(2 * n + 3)))
}

pub(super) fn log(x: Real<'_>) -> Real<'_> {
    let (k, m) = split(x);
    in_domain(x, k * LN_2_HIGH + (log_near_one(m) + k * LN_2_LOW))
}

pub(super) fn log2(x: Real<'_>) -> Real<'_> {
    let (k, m) = split(x);
    in_domain(x, k + log_near_one(m) * LOG2_E)
}

/// The logarithm of a positive and finite `x`, with some ten more bits.
fn log_as_pair(x: Real<'_>) -> Pair<'_> {
    let (k, m) = split(x);
    let (f, divisor) = (m - 1.0, Pair::sum(m, x.of(1.0)));
    let high = f / divisor.high;
    let back = divisor * high;
    let s = Pair { high, low: (f - back.high - back.low) / divisor.high };
    let z = s * s;
    let tail = z.high * z.high.series([5, 11], |n| 2.0 / f64::from(2 * n + 5));
    Pair::constant(x, LN_2_PAIR) * k + s * (z * (Pair::constant(x, TWO_THIRDS) + tail) + x.of(2.0))
}

/// The extra bits make it exact at the powers of 10.
pub(super) fn log10(x: Real<'_>) -> Real<'_> {
    let Pair { high, low } = log_as_pair(x) * Pair::constant(x, LOG10_E_PAIR);
    in_domain(x, high + low)
}

/// Corrects the logarithm of the rounded sum by its derivative.
pub(super) fn log1p(x: Real<'_>) -> Real<'_> {
    let sum = x + 1.0;
    let lost = (x - (sum - 1.0)) / sum;
    (log(sum) + lost.when(lost.is(Ord, lost), 0.0)).when(sum.is(Une, 1.0), x)
}

/// `ln(1 + sum)` for an inverse hyperbolic function of `x`. Where a square in `sum` may have
/// overflowed, that is as good as `ln(2x)`.
fn area<'b>(x: Real<'b>, sum: Real<'b>) -> Real<'b> {
    let is_large = x.is(Ogt, 2f64.powi(30));
    log1p((x - 1.0).when(is_large, sum)) + x.of(LN_2).when(is_large, 0.0)
}

pub(super) fn asinh(x: Real<'_>) -> Real<'_> {
    let (a, square) = (x.abs(), x * x);
    area(a, a + square / ((square + 1.0).apply::<SqrtOp>() + 1.0)).with_sign_of(x)
}

pub(super) fn acosh(x: Real<'_>) -> Real<'_> {
    let t = x - 1.0;
    area(x, t + (t * (t + 2.0)).apply::<SqrtOp>()).when(x.is(Oge, 1.0), f64::NAN)
}

pub(super) fn atanh(x: Real<'_>) -> Real<'_> {
    let a = x.abs();
    (log1p(a * 2.0 / (1.0 - a)) * 0.5).with_sign_of(x)
}

/// One of Newton's steps from `e^(ln(x) / 3)`.
pub(super) fn cbrt(x: Real<'_>) -> Real<'_> {
    let a = x.abs();
    let y = exp(log(a) * (1.0 / 3.0));
    let root = y - (y - a / (y * y)) * (1.0 / 3.0);
    root.with_sign_of(x).when(a.is(Ogt, 0.0) & a.is(Olt, INFINITY), x)
}

pub(super) fn pow<'b>(x: Real<'b>, y: Real<'b>) -> Real<'b> {
    let (a, logarithm) = (x.abs(), log_as_pair(x.abs()));
    let power = exp_of_pair(Pair { high: in_domain(a, logarithm.high), ..logarithm } * y);
    let power = x.of(1.0).when(a.is(Oeq, 1.0) | y.is(Oeq, 0.0), power);
    let is_fraction = |number: Real<'b>| number.apply::<TruncOp>().is(Une, number);
    let signed = power.with_sign_of(x).when(is_fraction(y * 0.5), power);
    let of_fraction = x.of(f64::NAN).when(x.is(Olt, 0.0) & a.is(One, INFINITY), power);
    of_fraction.when(is_fraction(y), signed)
}

/// For `|x| <= 1`.
fn erf_near_zero(x: Real<'_>) -> Real<'_> {
    let term = |n| FRAC_2_SQRT_PI * alternating(n) / factorial(n) / f64::from(2 * n + 1);
    x * (x * x).series([10, 18], term)
}

/// `(1 + 2x) * e^(x^2) * erfc(x)` as a polynomial in `t = (x - 3) / (x + 3)`. For each format it is
/// the interpolant at Chebyshev's nodes, from 0 to the `x` at which `erfc` is 0.
#[rustfmt::skip]
const SCALED_ERFC: [(f64, &[f64]); 2] = [
    (10.5, &[
        1.25300806, -0.135621149, -0.0475623182, 0.129646715, -0.119271919, 0.0682930291,
        -0.0237946645, 0.00257685652, 0.00200177123, -0.000788120753, -0.000273595999,
    ]),
    (28.0, &[
        1.2530080582697296, -0.1356211061245807, -0.047562294353446374, 0.12964515870270552,
        -0.11927366341552853, 0.06830802734580459, -0.02377051491423367, 0.002529391788270445,
        0.001888690312003782, -0.0007798320379611115, -0.00010515949033775975, 0.00012509815174864322,
        4.948147875576539e-6, -2.009663087595395e-5, -7.275875746667183e-7, 3.463997532352904e-6,
        3.4899197889744293e-7, -6.050048623933503e-7, -1.311166137536459e-7, 9.186243026143847e-8,
        3.29163439676632e-8, -8.500119502115306e-9, -4.210104975119195e-9,
    ]),
];

/// `erfc(|x|)`
fn tail(x: Real<'_>) -> Real<'_> {
    let (limit, coefficients) = x.by_format(SCALED_ERFC);
    let a = x.abs().at_most(limit);
    let scaled = ((a - 3.0) / (a + 3.0)).polynomial(coefficients) / (a * 2.0 + 1.0);
    scaled * exp_of_pair(Pair::product(-a, a))
}

pub(super) fn erf(x: Real<'_>) -> Real<'_> {
    erf_near_zero(x).when(x.abs().is(Ole, 1.0), (1.0 - tail(x)).with_sign_of(x))
}

pub(super) fn erfc(x: Real<'_>) -> Real<'_> {
    let tail = tail(x);
    (1.0 - erf_near_zero(x)).when(x.abs().is(Ole, 0.5), tail.when(x.is(Ogt, 0.0), 2.0 - tail))
}
