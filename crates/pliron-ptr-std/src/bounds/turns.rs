//! How many turns a loop takes, as values that are computed in front of it.

use super::build::Builder;
use super::linear::Evolution;
use super::loops;
use super::number::Int::{self, Known};
use super::number::{Below, largest};
use crate::arith::{self, IntegerPredicate};
use crate::prelude::*;
use crate::range::Arithmetic;
use crate::scf::ForOp;

/// How many turns a loop takes.
#[derive(Clone)]
pub(super) struct Turns {
    /// The number of the last, from 0, as a word.
    pub(super) last: Int,
    /// What must hold for there to be no later one.
    pub(super) conditions: Vec<Below>,
    /// Whether the header runs once more, to leave.
    pub(super) tests_first: bool,
}

impl Evolution<'_> {
    /// The turns of a loop whose header or latch leaves it once a counter reaches a bound.
    pub(super) fn tested_turns(&mut self, b: &mut Builder<'_>) -> Option<Turns> {
        let latch = self.of.latch?.0;
        let tests = [latch, self.of.header.deref(b.ctx).get_tail()?];
        tests.into_iter().find_map(|branch| self.turns_by(b, branch, branch != latch))
    }

    fn turns_by(
        &mut self,
        b: &mut Builder<'_>,
        branch: Ptr<Operation>,
        tests_first: bool,
    ) -> Option<Turns> {
        use IntegerPredicate::*;
        let test = (Arithmetic::of(b.ctx, branch) == Arithmetic::Branch)
            .then(|| branch.operand(b.ctx, 0))?
            .defining_op()?;
        let Arithmetic::Compare(predicate) = Arithmetic::of(b.ctx, test) else { return None };
        let stays = [0, 1].map(|at| self.of.contains(loops::target(b.ctx, (branch, at))));
        let operands = test.operands(b.ctx);
        let (x, y) =
            (self.read(b, Int::Value(operands[0]), 0)?, self.read(b, Int::Value(operands[1]), 0)?);
        // The loop goes on while the distance from the counter to its bound is positive.
        let (counter, bound, step, is_left) = match (x.slope, y.slope) {
            (Known(step @ (-64..=-1 | 1..=0x4000)), Known(0)) => (x.first, y.first, step, true),
            (Known(0), Known(step @ (-64..=-1 | 1..=0x4000))) => (y.first, x.first, step, false),
            _ => return None,
        };
        let (is_less, is_strict) = match (predicate, stays) {
            (_, [true, true] | [false, false]) => return None,
            (Ne, [true, _]) | (Eq, [false, _]) => ((step > 0) == is_left, true),
            (Slt | Ult, [true, _]) | (Sge | Uge, [false, _]) => (true, true),
            (Sle | Ule, [true, _]) | (Sgt | Ugt, [false, _]) => (true, false),
            (Sgt | Ugt, [true, _]) | (Sle | Ule, [false, _]) => (false, true),
            (Sge | Uge, [true, _]) | (Slt | Ult, [false, _]) => (false, false),
            _ => return None,
        };
        let bits = b.width_of(operands[0]);
        let is_met = matches!(predicate, Eq | Ne);
        let may_pass_zero =
            step < 0 && !is_met && !predicate.is_signed() && (step < -1 || !is_strict);
        if (is_less == is_left) != (step > 0)
            || may_pass_zero
            || !(16..=b.word_width).contains(&bits)
        {
            return None;
        }
        let distance =
            if step > 0 { b.difference(bound, counter) } else { b.difference(counter, bound) };
        let distance = b.sum(distance, Known((!is_strict).into()));
        let most = Known(largest(bits) - step.abs());
        let mut conditions =
            Vec::from([counter, bound, distance].map(|number| Below::new(number, most)));
        conditions.extend(x.conditions.into_iter().chain(y.conditions));
        if is_met && step.abs() > 1 {
            let left = b.binary::<arith::RemUIOp>(distance, Known(step.abs()), i64::rem_euclid);
            conditions.push(Below::new(left, Known(1)));
        }
        let rounded = b.sum(distance, Known(step.abs() - 1));
        let leaving = b.quotient(rounded, Known(step.abs()));
        let leaving = b.cast(leaving, b.word, false);
        Some(Turns {
            last: b.difference(leaving, Known(tests_first.into())),
            conditions,
            tests_first,
        })
    }
}

pub(super) fn counted_turns(b: &mut Builder<'_>, counted: ForOp) -> Option<Turns> {
    let operands = [counted.lower(b.ctx), counted.upper(b.ctx), counted.step(b.ctx)];
    let (bits, [lower, upper, step]) = (b.width_of(operands[0]), operands.map(|it| b.int(it)));
    if !(8..=b.word_width).contains(&bits) {
        return None;
    }
    let mut conditions = Vec::new();
    if counted.is_unsigned(b.ctx) {
        conditions.extend([lower, upper].map(|bound| Below::new(bound, Known(largest(bits)))));
    }
    if step != Known(1) {
        // The step is positive, and the last one does not wrap.
        let end = b.max(upper, Known(0));
        conditions.push(Below::new(
            b.difference(step, Known(1)),
            b.difference(Known(largest(bits)), end),
        ));
    }
    let distance = b.difference(upper, lower);
    let (distance, step) = (b.difference(distance, Known(1)), b.max(step, Known(1)));
    let last = b.quotient(distance, step);
    conditions.retain(|below| !below.is_trivial());
    Some(Turns { last: b.cast(last, b.word, false), conditions, tests_first: false })
}
