//! Division that rounds up or down, and division of integers that are wider than a machine's.

use pliron_ptr::fat::Expansion;
use pliron_ptr_syntax::attach;

use super::{Expr, replace};
use crate::arith::IntegerPredicate::{self, Ne, Sge, Slt, Uge, Ugt};
use crate::arith::{CeilDivSIOp, CeilDivUIOp, DivSIOp, DivUIOp, FloorDivSIOp, RemSIOp, RemUIOp};

attach! {
    CeilDivSIOp => Expansion(|r| replace(r, |_, x| rounded(x[0], x[1], Sge, 1))),
    FloorDivSIOp => Expansion(|r| replace(r, |_, x| rounded(x[0], x[1], Slt, -1))),
    CeilDivUIOp => Expansion(|r| replace(r, |_, x| {
        let quotient = x[0].binary::<DivUIOp>(x[1]);
        x[0].binary::<RemUIOp>(x[1]).is(Ne, 0).select(quotient + 1, quotient)
    })),
}

/// `divsi` rounds toward zero. That is one `step` short if there is a remainder, and the exact
/// quotient lies on the given `side` of zero.
fn rounded<'b>(
    dividend: Expr<'b>,
    divisor: Expr<'b>,
    side: IntegerPredicate,
    step: i128,
) -> Expr<'b> {
    let quotient = dividend.binary::<DivSIOp>(divisor);
    let is_inexact = dividend.binary::<RemSIOp>(divisor).is(Ne, 0);
    (is_inexact & (dividend ^ divisor).is(side, 0)).select(quotient + step, quotient)
}

/// The quotient and remainder of two integers, by restoring division: one bit in each turn.
pub fn long_division<'b>(dividend: Expr<'b>, divisor: Expr<'b>, is_signed: bool) -> [Expr<'b>; 2] {
    if is_signed {
        let [above, below] = [dividend, divisor].map(|value| value.is(Slt, 0));
        let [quotient, remainder] =
            long_division(dividend.negated_if(above), divisor.negated_if(below), false);
        return [quotient.negated_if(above ^ below), remainder.negated_if(above)];
    }
    let width = dividend.width();
    let turns = dividend.unsigned(32).constant(i128::from(width));
    // The quotient's bits enter from the right as the dividend's leave on the left.
    let initial = [dividend, dividend.constant(0), turns];
    let [quotient, remainder, _] = dividend.builder.repeat(initial, |[bits, rest, turns]| {
        let doubled = (rest << 1) | (bits >> i128::from(width - 1));
        let fits = rest.is(Slt, 0) | doubled.is(Uge, divisor);
        let next = [(bits << 1) | fits.unsigned(width), fits.select(doubled - divisor, doubled)];
        // Of a test for equality, llc makes an `OpIAddCarry`, which PoCL lacks.
        (turns.is(Ugt, 1), [next[0], next[1], turns - 1])
    });
    [quotient, remainder]
}
