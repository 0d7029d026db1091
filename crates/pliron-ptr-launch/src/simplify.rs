//! Constructors of an [`Expr`] that fold constants, drop repeats and move conditions to the front.

use std::collections::HashSet;
use std::hash::Hash;

use crate::Expr;

impl<I: Clone + Eq + Hash> Expr<I> {
    /// The maximum of one or more formulas, simplified.
    pub fn max(parts: Vec<Self>) -> Self {
        Self::strict(parts, |parts| {
            let inner = |part| if let Self::Max(parts) = part { parts } else { vec![part] };
            let mut parts = distinct(parts.into_iter().flat_map(inner));
            let constants = parts.extract_if(.., |part| matches!(part, Self::Constant(_)));
            let greatest = constants.filter_map(|constant| constant.evaluate(&|_| None)).max();
            Self::Max(parts.into_iter().chain(greatest.map(Self::Constant)).collect())
        })
    }

    /// The minimum of one or more formulas, simplified.
    pub fn min(parts: Vec<Self>) -> Self {
        let inner = |part| if let Self::Min(parts) = part { parts } else { vec![part] };
        Self::strict(parts, |parts| Self::Min(distinct(parts.into_iter().flat_map(inner))))
    }

    /// The minimum of those of `parts` that are known, with the conditions that they share in front.
    pub fn tightest(parts: Vec<Self>) -> Option<Self> {
        let inner = |part| if let Self::Tightest(parts) = part { parts } else { vec![part] };
        let parts = distinct(parts.into_iter().flat_map(inner).map(Self::into_parts));
        let is_shared = |condition: &Self| parts.iter().all(|part| part.0.contains(condition));
        let shared: Vec<_> = parts.first()?.0.iter().filter(|it| is_shared(it)).cloned().collect();
        // The same value under more conditions adds nothing.
        let is_weaker = |a: &(Vec<Self>, Self), b: &(Vec<Self>, Self)| {
            a.1 == b.1 && a.0.len() > b.0.len() && b.0.iter().all(|it| a.0.contains(it))
        };
        let kept = parts.iter().filter(|part| !parts.iter().any(|other| is_weaker(part, other)));
        let own = |(conditions, value): &(Vec<Self>, Self)| {
            value.clone().provided(conditions.iter().filter(|it| !shared.contains(it)).cloned())
        };
        let value = Self::Tightest(kept.map(own).collect()).folded();
        Some(value.provided(shared))
    }

    /// `build` of `parts`, for an operation that is unknown if any part is.
    pub fn strict(parts: Vec<Self>, build: impl FnOnce(Vec<Self>) -> Self) -> Self {
        let (conditions, values): (Vec<_>, Vec<_>) =
            parts.into_iter().map(Self::into_parts).unzip();
        build(values).folded().provided(conditions.into_iter().flatten())
    }

    /// This value, if each of `conditions` is zero or less.
    #[must_use]
    pub fn provided(self, conditions: impl IntoIterator<Item = Self>) -> Self {
        let (own, value) = self.into_parts();
        let at_most_zero = distinct(own.into_iter().chain(conditions));
        if at_most_zero.is_empty() {
            return value;
        }
        Self::Provided { at_most_zero, value: Box::new(value) }
    }

    /// Its outermost conditions, and its value if they hold.
    pub fn into_parts(self) -> (Vec<Self>, Self) {
        match self {
            Self::Provided { at_most_zero, value } => (at_most_zero, *value),
            value => (Vec::new(), value),
        }
    }

    fn folded(mut self) -> Self {
        match &mut self {
            Self::Sum(parts) if parts.len() > 1 => parts.retain(|it| *it != Self::Constant(0)),
            Self::Product(parts) => parts.retain(|it| *it != Self::Constant(1)),
            _ => {}
        }
        let parts = match &self {
            Self::Sum(parts)
            | Self::Product(parts)
            | Self::Min(parts)
            | Self::Max(parts)
            | Self::Tightest(parts) => parts,
            Self::FloorDiv(parts) => &parts[..],
            _ => return self,
        };
        if let [only] = parts {
            return only.clone();
        }
        let is_constant = parts.iter().all(|part| matches!(part, Self::Constant(_)));
        self.evaluate(&|_| None).filter(|_| is_constant).map_or(self, Self::Constant)
    }
}

fn distinct<T: Eq + Hash>(all: impl Iterator<Item = T>) -> Vec<T> {
    let (all, mut seen) = (Vec::from_iter(all), HashSet::new());
    let is_first: Vec<_> = all.iter().map(|one| seen.insert(one)).collect();
    all.into_iter().zip(is_first).filter_map(|(one, is_first)| is_first.then_some(one)).collect()
}
