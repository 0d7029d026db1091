//! The variables of polynomials, each with its definition and its constant range.

use super::expr::{self, Expr, Input};
use super::{Frame, Polynomial};
use crate::gpu::Dimension;
use crate::prelude::*;

/// A larger formula is not given to the host, since shared parts would be written out each time.
const MAX_FORMULA: usize = 64;

/// An integer that is no polynomial in others. Those that vary within a launch are the greatest,
/// and each is greater than those that define it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom {
    pub(super) is_varying: bool,
    index: usize,
}

/// The least and the greatest value.
pub(super) type Interval = [i128; 2];

/// A way to read some bits as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    pub(super) bits: u32,
    pub(super) is_signed: bool,
}

impl Reading {
    pub(super) fn range(self) -> Interval {
        let least = if self.is_signed { -(1 << (self.bits - 1)) } else { 0 };
        [least, least + (1 << self.bits) - 1]
    }
}

/// An operation on two integers that gives no polynomial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Function {
    FloorDiv,
    /// Division toward zero.
    Quotient,
    /// What [`Quotient`](Self::Quotient) leaves.
    Remainder,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// A shift to the right, of an unsigned number.
    Shift,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Definition {
    Input(Input),
    ThreadId(Dimension),
    BlockId(Dimension),
    GlobalId(Dimension),
    /// A value, or a field of one, that no arithmetic defines: a load, or a block's argument.
    Leaf(Frame, Value, Option<usize>),
    /// The low bits of a polynomial.
    Wrap(Polynomial, Reading),
    /// The reading is that of the result, which is all that is known after a division by zero.
    Apply(Function, [Polynomial; 2], Option<Reading>),
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) definition: Definition,
    pub(super) range: Interval,
    /// One more than the index of the last leaf that it depends on.
    leaves: usize,
    /// The size of its formula, if it does not vary.
    size: usize,
}

/// The atoms, each of which is stored once.
#[derive(Debug, Default)]
pub(super) struct Atoms {
    entries: Vec<Entry>,
    known: FxHashMap<Definition, Atom>,
}

impl std::ops::Index<Atom> for Atoms {
    type Output = Entry;

    fn index(&self, atom: Atom) -> &Entry {
        &self.entries[atom.index]
    }
}

impl Atoms {
    pub(super) fn intern(&mut self, definition: Definition, range: Interval) -> Atom {
        if let Some(&atom) = self.known.get(&definition) {
            return atom;
        }
        let (operands, has_formula) = match &definition {
            Definition::Input(_) => (&[][..], true),
            Definition::Wrap(inner, _) => (std::slice::from_ref(inner), true),
            Definition::Apply(function, operands, _) => (
                &operands[..],
                matches!(function, Function::FloorDiv | Function::Min | Function::Max),
            ),
            _ => (&[][..], false),
        };
        let (inner, index) = (|| operands.iter().flat_map(Polynomial::atoms), self.entries.len());
        let size = inner().map(|atom| self[atom].size).sum::<usize>().min(MAX_FORMULA) + 1;
        let is_varying = !has_formula || size > MAX_FORMULA || inner().any(|atom| atom.is_varying);
        let leaves = match definition {
            Definition::Leaf(..) => index + 1,
            _ => inner().map(|atom| self[atom].leaves).max().unwrap_or(0),
        };
        let atom = Atom { is_varying, index };
        self.known.insert(definition.clone(), atom);
        self.entries.push(Entry { definition, range, leaves, size });
        atom
    }

    /// A time in the walk over the function, for [`is_older`](Self::is_older).
    pub(super) fn now(&self) -> usize {
        self.entries.len()
    }

    /// Whether `atom` depends only on values that were defined before `time`.
    pub(super) fn is_older(&self, atom: Atom, time: usize) -> bool {
        self[atom].leaves <= time
    }

    /// The constant range of `value`, unless that passes 128 bits.
    pub(super) fn interval(&self, value: &Polynomial) -> Option<Interval> {
        let times = |[a, b]: Interval, atom: &Atom| {
            let [c, d] = self[*atom].range;
            let ends = [a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?];
            Some([*ends.iter().min()?, *ends.iter().max()?])
        };
        value.terms()?.iter().try_fold([0i128; 2], |[low, high], (monomial, coefficient)| {
            let [least, most] = monomial.iter().try_fold([*coefficient; 2], times)?;
            Some([low.checked_add(least)?, high.checked_add(most)?])
        })
    }

    /// Whether the constant range of `value` lies within this one.
    pub(super) fn is_within(&self, value: &Polynomial, [least, most]: Interval) -> bool {
        self.interval(value).is_some_and(|[low, high]| least <= low && high <= most)
    }

    /// The low bits of `value`.
    pub(super) fn wrap(&mut self, value: Polynomial, reading: Reading) -> Polynomial {
        if let Some(number) = value.constant() {
            return expr::wrap(number, reading.bits, reading.is_signed).into();
        }
        if value.terms().is_none() || self.is_within(&value, reading.range()) {
            return value;
        }
        let bare = self.congruent(&value, reading.bits, 1, |_| true);
        if self.is_within(&bare, reading.range()) {
            return bare;
        }
        self.intern(Definition::Wrap(value, reading), reading.range()).into()
    }

    /// A polynomial with the same low `bits` as `value`, and up to `count` fewer wraps.
    pub(super) fn congruent(
        &self,
        value: &Polynomial,
        bits: u32,
        count: usize,
        may_unwrap: impl Fn(Atom) -> bool,
    ) -> Polynomial {
        let mut value = value.clone();
        for _ in 0..count {
            let simpler = value.atoms().find_map(|atom| match &self[atom].definition {
                Definition::Wrap(inner, own) if own.bits >= bits && may_unwrap(atom) => {
                    Some(value.substitute(atom, inner))
                }
                _ => None,
            });
            let Some(simpler) = simpler.filter(|simpler| simpler.terms().is_some()) else { break };
            value = simpler;
        }
        value
    }

    /// `function` of `x` and `y`, whose result has this reading if an op of the program computes it.
    pub(super) fn apply(
        &mut self,
        function: Function,
        [x, y]: [Polynomial; 2],
        reading: Option<Reading>,
    ) -> Polynomial {
        let (Some([a, b]), Some([c, d])) = (self.interval(&x), self.interval(&y)) else {
            return Polynomial::UNKNOWN;
        };
        if function == Function::FloorDiv
            && (c == d && c > 0)
            && let (whole, rest) = x.divide(&c.into())
            && let Some(rest) = rest.constant()
        {
            return whole + rest.div_euclid(c);
        }
        let range = match function {
            Function::Quotient if a >= 0 => return self.apply(Function::FloorDiv, [x, y], reading),
            Function::Remainder if a >= 0 && b < c => return x,
            Function::Remainder if a == b && c == d && c > 0 => return (a % c).into(),
            Function::FloorDiv if c > 0 => {
                Some([a.div_euclid(c).min(a.div_euclid(d)), b.div_euclid(c).max(b.div_euclid(d))])
            }
            Function::Quotient if c > 0 => Some([a / c, b.max(0) / c]),
            Function::Remainder if c > 0 => Some([a.clamp(1 - d, 0), b.clamp(0, d - 1)]),
            Function::Min => Some([a.min(c), b.min(d)]),
            Function::Max => Some([a.max(c), b.max(d)]),
            Function::And if a >= 0 && c >= 0 => Some([0, b.min(d)]),
            Function::And if a >= 0 || c >= 0 => Some([0, if a >= 0 { b } else { d }]),
            Function::Or | Function::Xor if a >= 0 && c >= 0 => {
                Some([0, i128::MAX >> (b.max(d).leading_zeros() - 1)])
            }
            Function::Shift => Some([0, b]),
            _ => reading.map(Reading::range),
        };
        match range {
            Some([least, most]) if least == most => least.into(),
            Some(range) => self.intern(Definition::Apply(function, [x, y], reading), range).into(),
            None => Polynomial::UNKNOWN,
        }
    }

    /// The formula of a known polynomial in atoms that do not vary.
    pub(super) fn formula(&self, value: &Polynomial) -> Expr {
        let of_atom = |&atom: &Atom| match &self[atom].definition {
            Definition::Input(input) => Expr::Input(*input),
            Definition::Wrap(inner, Reading { bits, is_signed }) => Expr::Wrap {
                value: Box::new(self.formula(inner)),
                bits: *bits,
                is_signed: *is_signed,
            },
            Definition::Apply(function, operands, _) => {
                let operands = operands.each_ref().map(|operand| self.formula(operand));
                match function {
                    Function::Min => Expr::Min(operands.into()),
                    Function::Max => Expr::Max(operands.into()),
                    _ => Expr::FloorDiv(Box::new(operands)),
                }
            }
            _ => unreachable!("any other atom varies"),
        };
        let terms =
            value.terms().expect("the polynomial is known").iter().map(|(atoms, number)| {
                let factors =
                    [Expr::Constant(*number)].into_iter().chain(atoms.iter().map(of_atom));
                Expr::strict(factors.collect(), Expr::Product)
            });
        Expr::strict(terms.collect(), Expr::Sum)
    }
}
