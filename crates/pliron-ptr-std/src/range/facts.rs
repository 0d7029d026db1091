//! What holds at each point, and what holds of each atom by its definition.

use pliron_ptr_syntax::prelude::FxHashMap;

use super::atom::{Atom, Definition, Function, Reading};
use super::eliminate::Conditions;
use super::{Polynomial, Query, Ranges};

/// A guard that is nested deeper is left out, so that a query takes bounded time.
const MAX_DEPTH: usize = 128;
/// How many guards of one way into a merge are kept, and how many wraps a polynomial loses at once.
const MAX_GUARDS: usize = 8;
pub(super) const MAX_WRAPS: usize = 16;

/// A place in a function, told apart by the guards that hold there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point(usize);

impl Point {
    pub(super) const ENTRY: Self = Self(0);
}

/// What a branch has tested.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Guard {
    AtLeastZero(Polynomial),
    NonZero(Polynomial),
}

/// `value >= 0` in each launch that meets the conditions.
#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub(super) value: Polynomial,
    pub(super) conditions: Conditions,
}

#[derive(Debug, Default)]
struct Node {
    parent: Option<(Point, Guard)>,
    depth: usize,
    /// For a [join](Points::joined), the points from which it is entered.
    entrances: Vec<Point>,
    /// What follows from the guard, once a query has needed it.
    facts: Vec<Fact>,
    is_derived: bool,
}

/// The tree of points, in which each has one guard more than its parent.
#[derive(Debug)]
pub(super) struct Points {
    nodes: Vec<Node>,
    known: FxHashMap<(Point, Guard), Point>,
}

impl Default for Points {
    fn default() -> Self {
        Self { nodes: vec![Node::default()], known: FxHashMap::default() }
    }
}

impl Points {
    pub(super) fn guarded(&mut self, parent: Point, guard: Guard) -> Point {
        let (Guard::AtLeastZero(value) | Guard::NonZero(value)) = &guard;
        let depth = self.nodes[parent.0].depth + 1;
        if depth > MAX_DEPTH || value.atoms().next().is_none() {
            return parent;
        }
        *self.known.entry((parent, guard)).or_insert_with_key(|key| {
            self.nodes.push(Node { parent: Some(key.clone()), depth, ..Node::default() });
            Point(self.nodes.len() - 1)
        })
    }

    /// A point with no more guards than `parent`, that is entered only from one of `entrances`.
    pub(super) fn joined(&mut self, parent: Point, entrances: Vec<Point>) -> Point {
        let depth = self.nodes[parent.0].depth + 1;
        if depth > MAX_DEPTH / 4 {
            return parent;
        }
        let parent = Some((parent, Guard::AtLeastZero(0.into())));
        self.nodes.push(Node { parent, depth, entrances, ..Node::default() });
        Point(self.nodes.len() - 1)
    }

    /// For each point from `point` up, the one above it, its guard and its entrances.
    pub(super) fn ways_to(&self, point: Point) -> impl Iterator<Item = (Point, &Guard, &[Point])> {
        self.ancestors(point).filter_map(|point| {
            let Node { parent, entrances, .. } = &self.nodes[point.0];
            parent.as_ref().map(|(parent, guard)| (*parent, guard, &entrances[..]))
        })
    }

    pub(super) fn under(&mut self, point: Point, guards: &[Guard]) -> Point {
        guards.iter().fold(point, |point, guard| self.guarded(point, guard.clone()))
    }

    /// `point` and those above it.
    fn ancestors(&self, point: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(point), |point| Some(self.nodes[point.0].parent.as_ref()?.0))
    }

    /// The point with the guards that both have.
    pub(super) fn common(&self, a: Point, b: Point) -> Point {
        let depth = |point: Point| self.nodes[point.0].depth;
        let level = |point| self.ancestors(point).skip(depth(point) - depth(a).min(depth(b)));
        level(a).zip(level(b)).find(|(a, b)| a == b).map_or(Point::ENTRY, |pair| pair.0)
    }

    /// The last guards that `inner` has and `outer` has not, from the outside in.
    pub(super) fn guards_between(&self, outer: Point, inner: Point) -> Vec<Guard> {
        let own = self.ancestors(inner).take_while(|&point| point != outer).take(MAX_GUARDS);
        let mut guards: Vec<_> =
            own.filter_map(|point| Some(self.nodes[point.0].parent.clone()?.1)).collect();
        guards.reverse();
        guards
    }

    pub(super) fn add_fact(&mut self, point: Point, value: Polynomial, conditions: Conditions) {
        self.nodes[point.0].facts.push(Fact { value, conditions });
    }

    /// The facts about `atom` that have been derived for `point`, the nearest first.
    pub(super) fn facts_about(&self, point: Point, atom: Atom) -> impl Iterator<Item = &Fact> {
        let all = self.ancestors(point).flat_map(|point| &self.nodes[point.0].facts);
        all.filter(move |fact| fact.value.mentions(atom))
    }
}

/// `fact >= 0` if each of `premises` is.
pub(super) struct Lemma {
    pub(super) premises: Vec<Polynomial>,
    pub(super) fact: Polynomial,
}

impl Ranges<'_> {
    /// Turns the guards around `point` into facts, from the outside in.
    pub(super) fn derive_facts(&mut self, point: Point) {
        let is_pending = |point: &Point| !self.points.nodes[point.0].is_derived;
        let pending: Vec<_> = self.points.ancestors(point).take_while(is_pending).collect();
        for point in pending.into_iter().rev() {
            if std::mem::replace(&mut self.points.nodes[point.0].is_derived, true) {
                continue;
            }
            match self.points.nodes[point.0].parent.clone() {
                Some((_, Guard::AtLeastZero(value))) => self.learn(point, value, Vec::new()),
                Some((parent, Guard::NonZero(value))) => {
                    let signs =
                        [value.clone(), -value].map(|it| Some((self.require(parent, &it)?, it)));
                    let surest = signs.into_iter().flatten().min_by_key(|sign| sign.0.len());
                    if let Some((conditions, positive)) = surest {
                        self.learn(point, positive - 1, conditions);
                    }
                }
                None => {}
            }
        }
    }

    /// Adds a fact, and the same without the wraps that do nothing.
    fn learn(&mut self, point: Point, value: Polynomial, mut conditions: Conditions) {
        self.points.add_fact(point, value.clone(), conditions.clone());
        self.search.forget_failures();
        let mut bare = value.clone();
        for atom in value.atoms() {
            if self.is_kept(atom) || !bare.mentions(atom) {
                continue;
            }
            let Some((inner, needed)) = self.unwrapped(point, atom) else { continue };
            bare = bare.substitute(atom, &inner);
            if self.atoms[atom].range[0] == 0 {
                self.points.add_fact(point, inner, needed.clone());
            }
            conditions.extend(needed);
        }
        if bare != value {
            self.points.add_fact(point, bare, conditions);
        }
        self.search.forget_failures();
    }

    /// A polynomial with the low `bits` of `value`, and only the wraps that facts speak of.
    pub(super) fn simplest(&mut self, point: Point, value: &Polynomial, bits: u32) -> Polynomial {
        self.derive_facts(point);
        self.atoms.congruent(value, bits, MAX_WRAPS, |atom| {
            !self.is_kept(atom) && self.points.facts_about(point, atom).next().is_none()
        })
    }

    /// The polynomial that `atom` is, if it is a wrap that does nothing at `point`.
    pub(super) fn unwrapped(
        &mut self,
        point: Point,
        atom: Atom,
    ) -> Option<(Polynomial, Conditions)> {
        let (inner, reading) = match self.atoms[atom].definition.clone() {
            Definition::Wrap(inner, reading) => (inner, reading),
            _ => self.in_terms_of_counter(atom)?,
        };
        let ([least, most], bare) = (reading.range(), self.simplest(point, &inner, reading.bits));
        if let Some(conditions) =
            self.require_all(point, &[bare.clone() - least, -bare.clone() + most])
        {
            return Some((bare, conditions));
        }
        // Both readings agree on a number whose top bit is clear, which `i <u n` shows for a size `n`.
        let other = Reading { is_signed: !reading.is_signed, ..reading }.range();
        if !self.atoms.is_within(&inner, other)
            || self.points.facts_about(point, atom).next().is_none()
        {
            return None;
        }
        let own = Polynomial::from(atom);
        Some((inner, self.require_all(point, &[own.clone() - other[0], -own + other[1]])?))
    }

    /// What the definition of `atom` says of it, if it is no wrap.
    pub(super) fn lemmas(&mut self, atom: Atom) -> Vec<Lemma> {
        let lemma = |premises: &[&Polynomial], fact| Lemma {
            premises: premises.iter().map(|&it| it.clone()).collect(),
            fact,
        };
        let (function, [x, y]) = match self.atoms[atom].definition.clone() {
            Definition::ThreadId(along) => {
                return vec![lemma(&[], self.launch(Query::BlockDim, along) - 1 - atom)];
            }
            Definition::BlockId(along) => {
                return vec![lemma(&[], self.launch(Query::GridDim, along) - 1 - atom)];
            }
            Definition::Apply(function, operands, _) => (function, operands),
            _ => return Vec::new(),
        };
        let [own, below_x, below_y] = [Polynomial::from(atom), x.clone() - atom, y.clone() - atom];
        let (spare, left) = (y.clone() - 1, x.clone() - y.clone() * atom);
        let (positive, both): (&[_], &[_]) = (&[&spare], &[&spare, &x]);
        match function {
            Function::FloorDiv | Function::Quotient => {
                let exact = if function == Function::FloorDiv { positive } else { both };
                let mut all = vec![
                    lemma(both, own),
                    lemma(exact, left.clone()),
                    lemma(positive, spare.clone() - left),
                ];
                all.extend(y.constant().is_none().then(|| lemma(both, below_x)));
                all
            }
            Function::Remainder => {
                vec![lemma(both, own), lemma(positive, below_y - 1), lemma(both, below_x)]
            }
            Function::Min => vec![lemma(&[], below_x), lemma(&[], below_y)],
            Function::Max => vec![lemma(&[], -below_x), lemma(&[], -below_y)],
            Function::And => vec![
                lemma(&[&x], own.clone()),
                lemma(&[&y], own),
                lemma(&[&x], below_x),
                lemma(&[&y], below_y),
            ],
            Function::Or | Function::Xor => {
                vec![lemma(&[&x, &y], own), lemma(&[&x, &y], below_x + y.clone())]
            }
            Function::Shift => vec![lemma(&[], below_x)],
        }
    }
}
