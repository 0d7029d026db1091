//! Polynomials over [atoms](Atom), in unbounded integers.

use std::ops::{Add, Mul, Neg, Sub};

use smallvec::SmallVec;

use super::atom::Atom;

/// A polynomial that would be larger is unknown, so that each operation takes constant time.
const MAX_TERMS: usize = 32;
const MAX_DEGREE: usize = 6;

/// A product of atoms, the greatest first.
type Monomial = SmallVec<[Atom; 4]>;

/// An integer as a function of the program's values. Arithmetic on it never wraps.
///
/// One that grows too large becomes [unknown](Self::UNKNOWN), and so does all that is made of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Polynomial {
    /// The greatest first, each monomial once, and no coefficient zero.
    terms: Vec<(Monomial, i128)>,
    is_unknown: bool,
}

impl Polynomial {
    /// The integer of which nothing can be proved.
    pub const UNKNOWN: Self = Self { terms: Vec::new(), is_unknown: true };

    fn sum_of(terms: impl Iterator<Item = Option<(Monomial, i128)>>) -> Self {
        let normalize = || {
            let mut all: Vec<_> = terms.collect::<Option<_>>()?;
            all.sort_unstable_by(|a, b| b.0.cmp(&a.0));
            let mut terms = Vec::new();
            for alike in all.chunk_by(|a, b| a.0 == b.0) {
                let sum = alike.iter().try_fold(0i128, |sum, term| sum.checked_add(term.1))?;
                if sum == i128::MIN || alike[0].0.len() > MAX_DEGREE {
                    return None;
                }
                terms.extend((sum != 0).then(|| (alike[0].0.clone(), sum)));
            }
            (terms.len() <= MAX_TERMS).then_some(Self { terms, is_unknown: false })
        };
        normalize().unwrap_or(Self::UNKNOWN)
    }

    /// Its value, if that depends on nothing.
    pub fn constant(&self) -> Option<i128> {
        match self.terms()? {
            [] => Some(0),
            [(monomial, number)] if monomial.is_empty() => Some(*number),
            _ => None,
        }
    }

    /// The term that depends on nothing.
    pub fn constant_term(&self) -> i128 {
        self.terms.last().filter(|term| term.0.is_empty()).map_or(0, |term| term.1)
    }

    pub(super) fn terms(&self) -> Option<&[(Monomial, i128)]> {
        (!self.is_unknown).then_some(&self.terms)
    }

    /// Each occurrence of an atom, starting with the greatest.
    pub(super) fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms.iter().flat_map(|term| term.0.iter().copied())
    }

    pub(super) fn mentions(&self, atom: Atom) -> bool {
        self.atoms().any(|own| own == atom)
    }

    /// The sign of the leading coefficient.
    pub(super) fn sign(&self) -> i128 {
        self.terms.first().map_or(0, |term| term.1.signum())
    }

    /// The quotient and the remainder on division by the leading term of `divisor`.
    pub(super) fn divide(&self, divisor: &Self) -> (Self, Self) {
        let (Some(terms), Some((factors, number))) = (self.terms(), divisor.terms.first()) else {
            return (Self::UNKNOWN, Self::UNKNOWN);
        };
        let quotient = |(monomial, coefficient): &(Monomial, i128)| {
            let mut left = monomial.clone();
            for factor in factors {
                left.remove(left.iter().position(|atom| atom == factor)?);
            }
            (coefficient % number == 0).then_some((left, coefficient / number))
        };
        let remainder = terms.iter().filter(|term| quotient(term).is_none()).cloned();
        (
            Self::sum_of(terms.iter().filter_map(quotient).map(Some)),
            Self::sum_of(remainder.map(Some)),
        )
    }

    /// This without the powers of two and the positive atoms that all its terms share.
    pub(super) fn with_same_sign(&self, is_positive: impl Fn(Atom) -> bool) -> Self {
        let twos = self.terms.iter().map(|term| term.1.trailing_zeros()).min().unwrap_or(0);
        let factors = self.atoms().filter(|&atom| is_positive(atom)).map(Self::from);
        factors.chain([Self::from(1 << twos)]).fold(self.clone(), |value, factor| {
            let (quotient, remainder) = value.divide(&factor);
            if remainder.constant() == Some(0) { quotient } else { value }
        })
    }

    /// This with `value` in place of `atom`.
    pub(super) fn substitute(&self, atom: Atom, value: &Self) -> Self {
        if !self.mentions(atom) {
            return self.clone();
        }
        let (coefficient, rest) = self.divide(&atom.into());
        coefficient.substitute(atom, value) * value.clone() + rest
    }
}

impl From<i128> for Polynomial {
    fn from(number: i128) -> Self {
        Self::sum_of([Some((Monomial::new(), number))].into_iter())
    }
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Self {
        Self { terms: vec![(Monomial::from_slice(&[atom]), 1)], is_unknown: false }
    }
}

impl<T: Into<Self>> Add<T> for Polynomial {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        if self.is_unknown || other.is_unknown {
            return Self::UNKNOWN;
        }
        Self::sum_of(self.terms.into_iter().chain(other.terms).map(Some))
    }
}

impl<T: Into<Self>> Mul<T> for Polynomial {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        let other = other.into();
        if self.is_unknown || other.is_unknown {
            return Self::UNKNOWN;
        }
        let pairs = self.terms.iter().flat_map(|a| other.terms.iter().map(move |b| (a, b)));
        Self::sum_of(pairs.map(|(a, b)| {
            let mut monomial: Monomial = a.0.iter().chain(&b.0).copied().collect();
            monomial.sort_unstable_by(|a, b| b.cmp(a));
            Some((monomial, a.1.checked_mul(b.1)?))
        }))
    }
}

impl Neg for Polynomial {
    type Output = Self;

    fn neg(mut self) -> Self {
        for term in &mut self.terms {
            term.1 = -term.1;
        }
        self
    }
}

impl<T: Into<Self>> Sub<T> for Polynomial {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}
