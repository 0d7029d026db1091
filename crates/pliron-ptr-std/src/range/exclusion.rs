//! The launches in which no thread reaches a point, since a guard fails that is the same for all.
//!
//! The rest of an unrolled loop is such a point, and so is the use of an optional buffer.

use super::eliminate::Conditions;
use super::facts::Guard;
use super::{Expr, Point, Ranges};

impl Ranges<'_> {
    /// Lists of formulas. If those of one list are all zero or less, no thread reaches `point`.
    pub fn exclusions(&self, point: Point) -> Vec<Vec<Expr>> {
        let mut all = Vec::new();
        for (parent, guard, entrances) in self.points.ways_to(point) {
            let each = entrances.iter().map(|&entrance| self.failures_between(parent, entrance));
            let every = each.reduce(|first, second| {
                let both = |one: &Conditions| {
                    Vec::from_iter(second.iter().map(|it| [&one[..], it].concat()))
                };
                first.iter().flat_map(both).collect()
            });
            all.extend(every.unwrap_or_else(|| self.failure(guard).into_iter().collect()));
        }
        all
    }

    /// The point of a block that is entered from each of `entrances`, if there are any.
    pub(super) fn join_points(&mut self, entrances: Vec<Point>) -> Option<Point> {
        let common = entrances.iter().copied().reduce(|a, b| self.points.common(a, b))?;
        let may_fail = |&entrance: &Point| !self.failures_between(common, entrance).is_empty();
        let is_optional = entrances.len() == 2 && entrances.iter().all(may_fail);
        Some(if is_optional { self.points.joined(common, entrances) } else { common })
    }

    fn failures_between(&self, outer: Point, inner: Point) -> Vec<Conditions> {
        self.points
            .guards_between(outer, inner)
            .iter()
            .filter_map(|guard| self.failure(guard))
            .collect()
    }

    /// The conditions under which a guard fails, if a host can tell.
    pub(super) fn failure(&self, guard: &Guard) -> Option<Conditions> {
        let claims = match guard.clone() {
            Guard::AtLeastZero(value) => vec![value + 1],
            Guard::NonZero(value) => vec![value.clone(), -value],
        };
        let is_known = claims[0].constant().is_none() && self.is_final(&claims[0]);
        is_known.then(|| claims.iter().map(|claim| self.atoms.formula(claim)).collect())
    }
}
