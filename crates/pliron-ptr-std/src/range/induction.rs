//! Invariants of a loop's variable, guessed from its step and its exit tests and proved by induction.
//!
//! In `do { .. } while (++i != n)` from `i = 0`, the guesses are `i >= 0` and `i < n`. Both hold on
//! entry if `n > 0`. If both hold of `i`, and `i + 1 != n`, they hold of `i + 1`, which cannot wrap.

use std::rc::Rc;

use super::atom::{Atom, Definition, Function};
use super::control::Case;
use super::eliminate::Conditions;
use super::facts::{Fact, Guard, MAX_WRAPS};
use super::{Point, Polynomial, Ranges};

/// How a variable of a loop changes.
#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub(super) first: Polynomial,
    /// Its value on each back edge.
    pub(super) next: Vec<Case>,
    pub(super) bits: u32,
    pub(super) entry: Point,
    /// Atoms older than this do not change in the loop.
    pub(super) time: usize,
    /// All the loop's variables.
    pub(super) variables: Rc<[Atom]>,
    pub(super) invariants: Option<Vec<Fact>>,
}

impl Ranges<'_> {
    /// What holds of `atom` in every turn, if it is a loop's variable.
    pub(super) fn invariants(&mut self, atom: Atom) -> Vec<Fact> {
        let Some(stored) = self.loops.get_mut(&atom) else { return Vec::new() };
        if let Some(known) = &stored.invariants {
            return known.clone();
        }
        // The proof sees only its own hypotheses.
        stored.invariants = Some(Vec::new());
        let changes = stored.clone();
        let proved = self.guesses(atom, &changes).into_iter().find_map(|claims| {
            let conditions = self.prove_by_induction(atom, &changes, &claims)?;
            Some(
                claims
                    .into_iter()
                    .map(|value| Fact { value, conditions: conditions.clone() })
                    .collect(),
            )
        });
        let settled = proved.or_else(|| (!self.search.is_exhausted()).then(Vec::new));
        self.loops.insert(atom, Loop { invariants: settled.clone(), ..changes });
        settled.unwrap_or_default()
    }

    /// `value` as if nothing that changes in the loop wrapped.
    pub(super) fn ideal(&self, value: &Polynomial, changes: &Loop) -> Polynomial {
        self.atoms.congruent(value, changes.bits, MAX_WRAPS, |atom| {
            !self.atoms.is_older(atom, changes.time)
        })
    }

    /// The sets of claims to try, the weakest first.
    fn guesses(&self, atom: Atom, changes: &Loop) -> Vec<Vec<Polynomial>> {
        let (own, latch) = (Polynomial::from(atom), &changes.next[0]);
        let step = self.ideal(&latch.value, changes) - atom;
        let is_halving = step.atoms().any(|it| {
            !self.atoms.is_older(it, changes.time)
                && matches!(
                    self.atoms[it].definition,
                    Definition::Apply(Function::FloorDiv | Function::Quotient, ..)
                )
        });
        let direction = if is_halving || step.sign() < 0 { -1 } else { 1 };
        let monotone = (own.clone() - changes.first.clone()) * direction;
        let limits = latch.guards.iter().rev().filter_map(|guard| {
            let (Guard::AtLeastZero(test) | Guard::NonZero(test)) = guard;
            // What was tested of the next value is claimed of this one.
            let test = self.ideal(test, changes).substitute(atom, &(own.clone() - step.clone()));
            let sign = test.divide(&own).0.constant()?.signum();
            let is_fixed =
                test.atoms().all(|it| it == atom || self.atoms.is_older(it, changes.time));
            match guard {
                _ if !is_fixed || sign == 0 => None,
                Guard::NonZero(_) => Some(test * (-sign * direction) - 1),
                Guard::AtLeastZero(_) => (sign == -direction).then_some(test),
            }
        });
        let limits = limits.chain((direction < 0).then(|| own.clone()));
        [vec![monotone.clone()]]
            .into_iter()
            .chain(limits.map(|limit| vec![monotone.clone(), limit]))
            .collect()
    }

    fn prove_by_induction(
        &mut self,
        atom: Atom,
        changes: &Loop,
        claims: &[Polynomial],
    ) -> Option<Conditions> {
        let of =
            |value| claims.iter().map(|claim| claim.substitute(atom, value)).collect::<Vec<_>>();
        let mut conditions = self.require_all(changes.entry, &of(&changes.first))?;
        let turn =
            claims.iter().fold(changes.entry, |point, claim| self.assume(point, claim.clone()));
        for latch in &changes.next {
            let end = self.points.under(turn, &latch.guards);
            conditions.extend(self.require_all(end, &of(&latch.value))?);
        }
        Some(conditions)
    }

    /// `fact`, rounded to the values that `atom` takes if it is a loop's variable with a constant
    /// step. Only the step's power of two counts, since that alone survives a wrap.
    pub(super) fn on_stride(&mut self, atom: Atom, fact: &Polynomial) -> Option<Polynomial> {
        let changes = self.loops.get(&atom)?;
        let zeros = |latch: &Case| {
            Some((self.ideal(&latch.value, changes) - atom).constant()?.trailing_zeros())
        };
        let zeros = changes
            .next
            .iter()
            .map(zeros)
            .min()?
            .filter(|zeros| (1..changes.bits).contains(zeros))?;
        let sign = fact.divide(&atom.into()).0.constant().filter(|sign| sign.abs() == 1)?;
        let moved = (Polynomial::from(atom) - changes.first.clone()) * sign;
        let stride = Polynomial::from(1 << zeros);
        let turns = self.atoms.apply(
            Function::FloorDiv,
            [fact.clone() - moved.clone(), stride.clone()],
            None,
        );
        Some(moved + turns * stride).filter(|rounded| rounded.terms().is_some())
    }
}
