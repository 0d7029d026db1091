//! The search for an upper bound, which eliminates one atom after another, the greatest first.
//!
//! Each fact about the atom gives a bound, and the tightest is taken. A merge is split into its
//! cases, and the loosest is taken. A fact about an atom that is already gone is not used, so no
//! path goes in a circle.

use pliron_ptr_syntax::prelude::{FxHashMap, FxHashSet};

use super::atom::{Atom, Definition, Function};
use super::control::Case;
use super::expr::nodes;
use super::facts::{Fact, Lemma};
use super::{Expr, Goal, Point, Polynomial, Ranges};

/// How many eliminations one query may try, and how many of them may be nested.
const MAX_STEPS: usize = 1500;
const MAX_DEPTH: usize = 64;
/// How many nodes a bound may have. Each elimination can copy the conditions of all before it.
const MAX_NODES: usize = 4096;
/// A host gains nothing from a constant bound this large, which only says how wide a type is.
const TYPE_LIMIT: u128 = i32::MAX as u128;
/// A constant bound below this is given to a host even beside a formula that always holds.
const SMALL: u128 = 1 << 10;

/// Formulas that must each be zero or less. A [proof](Goal::Proof) has none.
pub(super) type Conditions = Vec<Expr>;

/// The budget of one query, and the claims that were tried.
#[derive(Debug, Default)]
pub(super) struct Search {
    steps: usize,
    depth: usize,
    proved: FxHashMap<(Point, Polynomial), Conditions>,
    /// Those that failed, or are being tried.
    unproved: FxHashSet<(Point, Polynomial)>,
}

impl Search {
    pub(super) fn restart(&mut self) {
        self.steps = 0;
        self.forget_failures();
    }

    pub(super) fn forget_failures(&mut self) {
        self.unproved.clear();
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.steps >= MAX_STEPS || self.depth >= MAX_DEPTH
    }
}

/// One path of the search.
#[derive(Clone)]
struct Path {
    point: Point,
    eliminated: Vec<Atom>,
    /// Whether any bound of zero or less will do.
    wants_sign: bool,
}

/// A polynomial as `coefficient * atom + rest`, where the coefficient has a known sign.
struct Split<'a> {
    whole: &'a Polynomial,
    atom: Atom,
    coefficient: Polynomial,
    rest: Polynomial,
    sign: i128,
}

/// The bounds that were found for one polynomial.
struct Candidates {
    bounds: Vec<Expr>,
    wants_sign: bool,
}

impl Candidates {
    fn is_enough(&self) -> bool {
        self.wants_sign && matches!(self.bounds.last(), Some(Expr::Constant(..=0)))
    }
}

impl Ranges<'_> {
    /// Whether `atom` may stay in a bound.
    pub(super) fn is_kept(&self, atom: Atom) -> bool {
        self.goal == Goal::Launch && !atom.is_varying
    }

    pub(super) fn is_final(&self, value: &Polynomial) -> bool {
        value.terms().is_some() && value.atoms().all(|atom| self.is_kept(atom))
    }

    /// The conditions under which `claim >= 0` at `point`, if there are any.
    pub(super) fn require(&mut self, point: Point, claim: &Polynomial) -> Option<Conditions> {
        if self.atoms.is_within(claim, [0, i128::MAX]) {
            return Some(Vec::new());
        }
        let key = (point, claim.clone());
        if let Some(conditions) = self.search.proved.get(&key) {
            return Some(conditions.clone());
        }
        if !self.search.unproved.insert(key.clone()) {
            return None;
        }
        let path = Path { point, eliminated: Vec::new(), wants_sign: true };
        let (mut conditions, bound) = self.bound(&path, &-claim.clone())?.into_parts();
        match bound {
            Expr::Constant(..=0) => {}
            Expr::Constant(_) => return None,
            bound => conditions.push(bound),
        }
        self.search.proved.insert(key, conditions.clone());
        Some(conditions)
    }

    pub(super) fn require_all(
        &mut self,
        point: Point,
        claims: &[Polynomial],
    ) -> Option<Conditions> {
        let each = claims.iter().map(|claim| self.require(point, claim));
        Some(each.collect::<Option<Vec<_>>>()?.concat())
    }

    pub(super) fn upper_bound(&mut self, point: Point, value: &Polynomial) -> Option<Expr> {
        self.bound(&Path { point, eliminated: Vec::new(), wants_sign: false }, value)
    }

    fn bound(&mut self, path: &Path, value: &Polynomial) -> Option<Expr> {
        if path.wants_sign
            && let Some([least, most]) = self.atoms.interval(value)
            && (most <= 0 || least > 0)
        {
            return (most <= 0).then_some(Expr::Constant(most));
        }
        if self.is_final(value) && path.wants_sign {
            let is_positive = |atom| self.atoms[atom].range[0] > 0;
            return Some(self.atoms.formula(&value.with_same_sign(is_positive)));
        } else if self.is_final(value) {
            return Some(self.atoms.formula(value));
        }
        let atom = value.atoms().next().filter(|_| !self.search.is_exhausted())?;
        self.search.steps += 1;
        self.search.depth += 1;
        let bound = self.eliminate(path, value, atom);
        self.search.depth -= 1;
        bound.filter(|bound| nodes(bound) <= MAX_NODES)
    }

    fn eliminate(&mut self, outer: &Path, whole: &Polynomial, atom: Atom) -> Option<Expr> {
        self.derive_facts(outer.point);
        let (coefficient, rest) = whole.divide(&atom.into());
        let (sign, conditions) =
            [coefficient.sign(), -coefficient.sign()].into_iter().find_map(|sign| {
                Some((sign, self.require(outer.point, &(coefficient.clone() * sign))?))
            })?;
        let split = Split { whole, atom, coefficient, rest, sign };
        let mut path = outer.clone();
        path.eliminated.push(atom);
        let mut found = Candidates { bounds: Vec::new(), wants_sign: path.wants_sign };

        let limit = self.atoms[atom].range[usize::from(sign > 0)];
        let is_small = limit.unsigned_abs() < SMALL;
        if is_small {
            found.bounds.extend(self.at_limit(&path, &split, limit));
        }
        let is_fresh =
            |fact: &&Fact| !outer.eliminated.iter().any(|&gone| fact.value.mentions(gone));
        let facts = self.points.facts_about(path.point, atom).filter(is_fresh).cloned().collect();
        self.try_facts(&path, &split, facts, &mut found);
        self.try_definition(&path, &split, &mut found);
        let is_conditional = found.bounds.iter().all(|it| matches!(it, Expr::Provided { .. }));
        let is_useful =
            self.goal == Goal::Proof || is_conditional && limit.unsigned_abs() < TYPE_LIMIT;
        if !is_small && is_useful && !found.is_enough() {
            found.bounds.extend(self.at_limit(&path, &split, limit));
        }
        let bound =
            if found.is_enough() { found.bounds.pop() } else { Expr::tightest(found.bounds) };
        Some(bound?.provided(conditions))
    }

    fn at_limit(&mut self, path: &Path, split: &Split<'_>, limit: i128) -> Option<Expr> {
        self.bound(path, &(split.coefficient.clone() * limit + split.rest.clone()))
    }

    fn try_facts(
        &mut self,
        path: &Path,
        split: &Split<'_>,
        facts: Vec<Fact>,
        found: &mut Candidates,
    ) {
        for Fact { value, conditions } in facts {
            if !found.is_enough() && opposes(split, &value) {
                let value = self.on_stride(split.atom, &value).unwrap_or(value);
                found
                    .bounds
                    .extend(self.by_fact(path, split, &value).map(|it| it.provided(conditions)));
            }
        }
    }

    fn try_definition(&mut self, path: &Path, split: &Split<'_>, found: &mut Candidates) {
        if found.is_enough() {
            return;
        }
        let (point, atom) = (path.point, split.atom);
        let invariants = self.invariants(atom);
        self.try_facts(path, split, invariants, found);
        for Lemma { premises, fact } in self.lemmas(atom) {
            if !found.is_enough()
                && opposes(split, &fact)
                && let Some(conditions) = self.require_all(point, &premises)
            {
                found
                    .bounds
                    .extend(self.by_fact(path, split, &fact).map(|it| it.provided(conditions)));
            }
        }
        if found.is_enough() {
            return;
        }
        if let Some((inner, conditions)) = self.unwrapped(point, atom) {
            let bound = self.bound(path, &split.whole.substitute(atom, &inner));
            found.bounds.extend(bound.map(|bound| bound.provided(conditions)));
        }
        found.bounds.extend(self.by_cases(path, split));
    }

    /// The bound that `fact >= 0` gives.
    fn by_fact(&mut self, path: &Path, split: &Split<'_>, fact: &Polynomial) -> Option<Expr> {
        let (factor, rest) = fact.divide(&split.atom.into());
        let (multiple, left) = split.coefficient.divide(&-factor.clone());
        let (is_divisible, is_unit) =
            (left.constant() == Some(0), factor.constant().is_some_and(|it| it.abs() == 1));
        let can_round = self.is_final(&split.coefficient) && self.is_final(&factor);
        if !is_unit && can_round && (!is_divisible || self.is_final(&rest)) {
            // `|factor| * atom <= rest` in integers, so the quotient may be rounded down.
            let path = Path { wants_sign: false, ..path.clone() };
            let [weight, divisor] = [split.coefficient.clone(), -factor]
                .map(|it| self.atoms.formula(&(it * split.sign)));
            let quotient = Expr::strict(vec![self.bound(&path, &rest)?], |mut dividend| {
                Expr::FloorDiv(Box::new([dividend.remove(0), divisor]))
            });
            let scaled = Expr::strict(vec![weight, quotient], Expr::Product);
            return Some(Expr::strict(vec![scaled, self.bound(&path, &split.rest)?], Expr::Sum));
        }
        if multiple.constant() == Some(0) {
            return None;
        }
        let conditions = if is_unit { Vec::new() } else { self.require(path.point, &multiple)? };
        Some(
            self.bound(path, &(split.whole.clone() + multiple * fact.clone()))?
                .provided(conditions),
        )
    }

    /// The loosest of the bounds for each value that the atom may be.
    fn by_cases(&mut self, path: &Path, split: &Split<'_>) -> Option<Expr> {
        let cases = match (&self.atoms[split.atom].definition, split.sign) {
            (Definition::Apply(Function::Min, operands, _), -1)
            | (Definition::Apply(Function::Max, operands, _), 1) => {
                operands.clone().map(|value| Case { value, guards: Vec::new() }).into()
            }
            _ => self.merges.get(&split.atom).filter(|cases| cases.len() < MAX_DEPTH)?.clone(),
        };
        let bounds = cases.iter().map(|case| {
            let path = Path { point: self.points.under(path.point, &case.guards), ..path.clone() };
            self.bound(&path, &split.whole.substitute(split.atom, &case.value))
        });
        let bounds: Vec<_> = bounds.collect::<Option<_>>()?;
        let mut choices = vec![Expr::max(bounds.clone())];
        // A launch that never takes one of two cases need not meet that one's conditions.
        if let [first, second] = &bounds[..] {
            for (case, own, other) in [(&cases[0], first, second), (&cases[1], second, first)] {
                let [needed, shared] = [own, other].map(|bound| bound.clone().into_parts().0);
                if needed.iter().any(|condition| !shared.contains(condition)) {
                    let failures = case.guards.iter().filter_map(|guard| self.failure(guard));
                    choices.extend(failures.map(|conditions| other.clone().provided(conditions)));
                }
            }
        }
        if choices.len() == 1 { choices.pop() } else { Expr::tightest(choices) }
    }
}

/// Whether `fact` bounds the atom on the side that matters.
fn opposes(split: &Split<'_>, fact: &Polynomial) -> bool {
    fact.divide(&split.atom.into()).0.sign() == -split.sign
}
