//! Atomic read-modify-write operations, from a compare-exchange.

use pliron_ptr::dialect::AtomicKind;

use super::Expr;
use crate::arith;
use crate::arith::IntegerPredicate::{Ne, Uge, Ult};

/// What an atomic operation stores. Both values have the operation's type.
pub fn atomic_update<'b>(kind: AtomicKind, old: Expr<'b>, operand: Expr<'b>) -> Expr<'b> {
    match kind {
        AtomicKind::Exchange => operand,
        AtomicKind::Add => old + operand,
        AtomicKind::Sub => old - operand,
        AtomicKind::And => old & operand,
        AtomicKind::Nand => (old & operand) ^ -1,
        AtomicKind::Or => old | operand,
        AtomicKind::Xor => old ^ operand,
        AtomicKind::Max => old.binary::<arith::MaxSIOp>(operand),
        AtomicKind::Min => old.binary::<arith::MinSIOp>(operand),
        AtomicKind::UMax => old.binary::<arith::MaxUIOp>(operand),
        AtomicKind::UMin => old.binary::<arith::MinUIOp>(operand),
        AtomicKind::FAdd => old.binary::<arith::AddFOp>(operand),
        AtomicKind::FSub => old.binary::<arith::SubFOp>(operand),
        AtomicKind::FMax => old.binary::<arith::MaxNumFOp>(operand),
        AtomicKind::FMin => old.binary::<arith::MinNumFOp>(operand),
        AtomicKind::FMaximum => old.binary::<arith::MaximumFOp>(operand),
        AtomicKind::FMinimum => old.binary::<arith::MinimumFOp>(operand),
        AtomicKind::UIncWrap => old.is(Ult, operand).select(old + 1, 0),
        // 0 - 1 is the largest number, so both ways to wrap are a minimum.
        AtomicKind::UDecWrap => (old - 1).binary::<arith::MinUIOp>(operand),
        AtomicKind::USubCond => old.is(Uge, operand).select(old - operand, old),
        AtomicKind::USubSat => old.is(Uge, operand).select(old - operand, 0),
        _ => unreachable!("this crate is released with the one that lists the kinds"),
    }
}

/// Applies `update` to an integer in memory in one atomic step, and gives what it held before.
///
/// `exchange` builds a strong compare-exchange of an expected and a new value, and gives what that
/// found. The first `guess` may be anything, since each failure gives the next.
pub fn compare_exchange_loop<'b>(
    guess: Expr<'b>,
    update: impl FnOnce(Expr<'b>) -> Expr<'b>,
    exchange: impl FnOnce(Expr<'b>, Expr<'b>) -> Expr<'b>,
) -> Expr<'b> {
    let [old] = guess.builder.repeat([guess], |[expected]| {
        let found = exchange(expected, update(expected));
        (found.is(Ne, expected), [found])
    });
    old
}
