//! Floats whose operators build float ops, and pairs of them that have twice the digits.

use std::ops::{Add, Div, Mul, Neg, Sub};

use pliron::op::Op;
use pliron_ptr_std::arith::{
    self, AddFOp, BitcastOp, DivFOp, FAST_MATH, FPToSIOp, FastMath, FloatPredicate, MulFOp, NegFOp,
    ShRSIOp, SubFOp,
};
use pliron_ptr_std::expand::{Expr, Operand};
use pliron_ptr_std::math::{AbsFOp, CopySignOp};
use pliron_ptr_syntax::builtin::FloatKind::{F32, F64};

/// An `f32` or an `f64`.
#[derive(Clone, Copy)]
pub(super) struct Real<'b>(pub Expr<'b>);

impl<'b> Operand<'b> for Real<'b> {
    fn like(self, _: Expr<'b>) -> Expr<'b> {
        self.0
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)+) => {$(
        impl<'b, T: Operand<'b>> $trait<T> for Real<'b> {
            type Output = Self;

            fn $method(self, rhs: T) -> Self {
                Self(self.0.binary::<$op>(rhs))
            }
        }

        impl<'b> $trait<Real<'b>> for f64 {
            type Output = Real<'b>;

            fn $method(self, rhs: Real<'b>) -> Real<'b> {
                rhs.of(self).$method(rhs)
            }
        }
    )+};
}

operators! {
    Add add AddFOp,
    Sub sub SubFOp,
    Mul mul MulFOp,
    Div div DivFOp,
}

impl Neg for Real<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.apply::<NegFOp>()
    }
}

impl<'b> Real<'b> {
    /// The first of two things for an `f32`, and the second for an `f64`.
    pub(super) fn by_format<T>(self, [single, double]: [T; 2]) -> T {
        if self.0.width() == 32 { single } else { double }
    }

    /// The bits of its fraction.
    pub(super) fn precision(self) -> i128 {
        self.by_format([23, 52])
    }

    /// The exponent's field of 1.
    pub(super) fn bias(self) -> i128 {
        self.by_format([127, 1023])
    }

    /// A constant of its type.
    pub(super) fn of(self, number: f64) -> Self {
        Self(self.0.constant(number))
    }

    /// The cast `T` of an integer to its type.
    pub(super) fn converted<T: Op>(self, integer: Expr<'b>) -> Self {
        Self(integer.to_float::<T>(self.by_format([F32, F64])))
    }

    pub(super) fn apply<T: Op>(self) -> Self {
        Self(self.0.builder.value(|ctx| arith::apply::<T>(ctx, &[self.0.value])))
    }

    /// The bare instruction for the function `T`.
    pub(super) fn approximate<T: Op>(self) -> Self {
        Self(self.0.builder.value(|ctx| {
            let op = arith::apply::<T>(ctx, &[self.0.value]);
            FAST_MATH.set_value(ctx, op.get_operation(), FastMath::AFN);
            op
        }))
    }

    pub(super) fn abs(self) -> Self {
        self.apply::<AbsFOp>()
    }

    pub(super) fn with_sign_of(self, other: Self) -> Self {
        Self(self.0.binary::<CopySignOp>(other))
    }

    pub(super) fn is(self, predicate: FloatPredicate, rhs: impl Operand<'b>) -> Expr<'b> {
        self.0.is(predicate, rhs)
    }

    /// It where `condition` holds, and `otherwise` elsewhere.
    pub(super) fn when(self, condition: Expr<'b>, otherwise: impl Operand<'b>) -> Self {
        Self(condition.select(self.0, otherwise))
    }

    /// It, but at most `limit`. A NaN stays.
    pub(super) fn at_most(self, limit: f64) -> Self {
        self.when(self.is(FloatPredicate::Ule, limit), limit)
    }

    /// The polynomial with these coefficients, the constant one first, by Horner's rule.
    pub(super) fn polynomial(self, coefficients: &[f64]) -> Self {
        let (&last, rest) = coefficients.split_last().expect("a polynomial has a coefficient");
        rest.iter().rev().fold(self.of(last), |sum, &coefficient| sum * self + coefficient)
    }

    /// The start of a power series: as many terms as each format needs.
    pub(super) fn series(self, terms: [i32; 2], coefficient: impl Fn(i32) -> f64) -> Self {
        self.polynomial(&Vec::from_iter((0..self.by_format(terms)).map(coefficient)))
    }

    /// It times `2^power`, in two steps, so that the result may be subnormal or infinite.
    pub(super) fn scaled(self, power: Self) -> Self {
        let power = power.0.to_integer::<FPToSIOp>(32);
        let half = power.binary::<ShRSIOp>(1);
        [half, power - half].into_iter().fold(self, |product, part| {
            let field = (part + self.bias()).unsigned(self.0.width());
            product * self.converted::<BitcastOp>(field << self.precision())
        })
    }

    /// Two halves of its digits, any two of which have an exact product.
    fn halves(self) -> [Self; 2] {
        let high = self.converted::<BitcastOp>(self.0.bits() & (-1 << (self.precision() / 2 + 1)));
        [high, self - high]
    }
}

pub(super) fn factorial(n: i32) -> f64 {
    (1..=n).map(f64::from).product()
}

/// `(-1)^n`
pub(super) fn alternating(n: i32) -> f64 {
    (-1f64).powi(n)
}

/// A number as a rounded float and the rest: Dekker's double-word arithmetic.
#[derive(Clone, Copy)]
pub(super) struct Pair<'b> {
    pub high: Real<'b>,
    pub low: Real<'b>,
}

impl<'b> Pair<'b> {
    /// The constant `high + low`, in the type of `model`.
    pub(super) fn constant(model: Real<'b>, [high, low]: [f64; 2]) -> Self {
        let rounded = model.by_format([f64::from(high as f32), high]);
        Self { high: model.of(rounded), low: model.of(high - rounded + low) }
    }

    pub(super) fn sum(a: Real<'b>, b: Real<'b>) -> Self {
        let high = a + b;
        let added = high - a;
        Self { high, low: (a - (high - added)) + (b - added) }
    }

    pub(super) fn product(a: Real<'b>, b: Real<'b>) -> Self {
        let (high, [a1, a2], [b1, b2]) = (a * b, a.halves(), b.halves());
        Self { high, low: a1 * b1 - high + a1 * b2 + a2 * b1 + a2 * b2 }
    }

    fn plus_small(self, rest: Real<'b>) -> Self {
        Self { low: self.low + rest, ..self }
    }
}

impl Add for Pair<'_> {
    type Output = Self;

    fn add(self, rhs: Self) -> Self {
        (self + rhs.high).plus_small(rhs.low)
    }
}

impl<'b> Add<Real<'b>> for Pair<'b> {
    type Output = Self;

    fn add(self, rhs: Real<'b>) -> Self {
        Self::sum(self.high, rhs).plus_small(self.low)
    }
}

impl Mul for Pair<'_> {
    type Output = Self;

    fn mul(self, rhs: Self) -> Self {
        (self * rhs.high).plus_small(self.high * rhs.low)
    }
}

impl<'b> Mul<Real<'b>> for Pair<'b> {
    type Output = Self;

    fn mul(self, rhs: Real<'b>) -> Self {
        Self::product(self.high, rhs).plus_small(self.low * rhs)
    }
}
