//! A value that grows by a fixed step in each turn of a loop, in terms of the loop's counter.
//!
//! Only the counter, which the exit tests, has bounds of its own. In
//! `for (i = 0; i < n; i += 2) k += 6`, `k` has the low bits of `k0 + 3 * i`, and so follows `i`.

use super::atom::{Atom, Function, Reading};
use super::facts::Guard;
use super::induction::Loop;
use super::{Expr, Frame, Polynomial, Ranges};
use crate::prelude::*;

impl Ranges<'_> {
    /// The sum of `step` over the earlier turns of the loop that starts at `header`, and the
    /// conditions on that, which must each be zero or less. It serves a pointer that moves on.
    pub fn growth(
        &mut self,
        ctx: &Context,
        frame: Frame,
        header: Ptr<BasicBlock>,
        step: &Polynomial,
    ) -> Option<(Polynomial, Vec<Expr>)> {
        let variables = self.variables(frame, &ir::arguments(ctx, header));
        let (counter, changes, stride) = self.counter(&variables)?;
        if !self.is_fixed(step, &changes) {
            return None;
        }
        // Only a counter that never wraps tells how many turns there were.
        let [least, most] = Reading { bits: changes.bits, is_signed: true }.range();
        let (next, end) =
            (stride.clone() + counter, self.points.under(changes.entry, &changes.next[0].guards));
        self.search.restart();
        let conditions = self.require_all(end, &[next.clone() - least, -next + most])?;
        let moved = Polynomial::from(counter) - changes.first;
        if let Some(multiple) = exact_quotient(step, &stride) {
            return Some((multiple * moved, conditions));
        }
        let sign = stride.constant().map(i128::signum).filter(|&sign| sign != 0)?;
        let turns = self.atoms.apply(Function::FloorDiv, [moved * sign, stride * sign], None);
        Some((turns * step.clone(), conditions))
    }

    /// A polynomial in the loop's counter that has the same bits as `atom`, if that is another of
    /// the loop's variables.
    pub(super) fn in_terms_of_counter(&self, atom: Atom) -> Option<(Polynomial, Reading)> {
        let own = self.loops.get(&atom)?;
        let (counter, changes, stride) = self.counter(&own.variables)?;
        let multiple = exact_quotient(&self.step(atom, own)?, &stride)?;
        let value = own.first.clone() + multiple * (Polynomial::from(counter) - changes.first);
        (counter != atom && own.bits <= changes.bits)
            .then_some((value, Reading { bits: own.bits, is_signed: true }))
    }

    /// The atoms of those arguments of a loop's header that are integers.
    pub(super) fn variables(&self, frame: Frame, arguments: &[Value]) -> Vec<Atom> {
        arguments
            .iter()
            .filter_map(|&argument| self.signed(frame, argument).atoms().next())
            .collect()
    }

    /// The first of a loop's variables that has a fixed step and is tested, with that step.
    fn counter(&self, variables: &[Atom]) -> Option<(Atom, Loop, Polynomial)> {
        variables.iter().find_map(|&atom| {
            let changes = self.loops.get(&atom)?;
            let step = self.step(atom, changes)?;
            let tests = |guard: &Guard| {
                let (Guard::AtLeastZero(test) | Guard::NonZero(test)) = guard;
                self.ideal(test, changes).mentions(atom)
            };
            changes.next[0].guards.iter().any(tests).then(|| (atom, changes.clone(), step))
        })
    }

    fn step(&self, atom: Atom, changes: &Loop) -> Option<Polynomial> {
        let [latch] = &changes.next[..] else { return None };
        Some(self.ideal(&latch.value, changes) - atom).filter(|step| self.is_fixed(step, changes))
    }

    fn is_fixed(&self, value: &Polynomial, changes: &Loop) -> bool {
        value.terms().is_some() && value.atoms().all(|atom| self.atoms.is_older(atom, changes.time))
    }
}

fn exact_quotient(dividend: &Polynomial, divisor: &Polynomial) -> Option<Polynomial> {
    let quotient = dividend.divide(divisor).0;
    (quotient.clone() * divisor.clone() == *dividend).then_some(quotient)
}
