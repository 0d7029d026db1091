//! A pointer's place in its object.
//!
//! Offsets and lengths keep their unit for as long as they can, so `p[i]` is checked as `i < count`:
//! nothing is scaled, and nothing can overflow. Where an index must be scaled, a comparison of its
//! own shows that the product fits.

use super::build::Builder;
use super::number::Int::{self, Known};
use super::number::{Below, largest};
use crate::arith::{IntegerPredicate, OrIOp};
use crate::prelude::*;
use crate::range::{Arithmetic, Operator};

/// How many conditions a window lists before they are folded into its length.
const MAX_CONDITIONS: usize = 4;
/// The length, in a [flat](Window::flat) window, of an object that is not known.
pub(super) const UNKNOWN: [Int; 2] = [Known(0), Known(-1)];

/// A number of bytes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Bytes {
    Fixed(i128),
    /// A word, times a unit that is not zero.
    Scaled(Value, u64),
}

impl Bytes {
    /// `count`, which is a word, times `unit`.
    pub(super) fn new(count: Int, unit: u64) -> Self {
        match count {
            Known(count) => Self::Fixed(i128::from(count) * i128::from(unit)),
            Int::Value(_) if unit == 0 => Self::Fixed(0),
            Int::Value(count) => Self::Scaled(count, unit),
        }
    }

    /// The greatest unit that it is known to be a multiple of, and that divides `other`.
    fn common_unit(self, other: u128) -> u128 {
        let (mut a, mut b) = match self {
            Self::Fixed(bytes) => (bytes.unsigned_abs(), other),
            Self::Scaled(_, unit) => (unit.into(), other),
        };
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    }
}

#[derive(Clone, Debug)]
pub(super) struct Window {
    /// From the start of the object to the pointer.
    pub(super) offset: Bytes,
    /// Of the object, which is empty if this is negative.
    pub(super) length: Bytes,
    /// What must hold for the offset not to have overflowed.
    pub(super) conditions: Vec<Below>,
    /// Whether the object is not known, if that differs from run to run.
    pub(super) is_unknown: Option<Value>,
}

impl Window {
    /// The start of an object.
    pub(super) fn new(length: Bytes) -> Self {
        Self { offset: Bytes::Fixed(0), length, conditions: Vec::new(), is_unknown: None }
    }

    /// The reverse of [`flat`](Self::flat).
    pub(super) fn from_flat(
        b: &mut Builder<'_>,
        [offset, length]: [Int; 2],
        may_be_unknown: bool,
    ) -> Self {
        b.lengths.extend(length.value().map(|own| ((own, 1), length)));
        let is_unknown = may_be_unknown.then(|| b.compare(IntegerPredicate::Slt, length, Known(0)));
        Self { offset: Bytes::new(offset, 1), is_unknown, ..Self::new(Bytes::new(length, 1)) }
    }

    /// The offset and the length in bytes, as they are passed on. The length is 0 if the offset has
    /// overflowed, and negative only if the object is unknown.
    pub(super) fn flat(mut self, b: &mut Builder<'_>) -> [Int; 2] {
        let offset = self.count(b, self.offset, 1);
        let mut length = self.length_in(b, 1);
        if let Some(is_exact) = b.test_all(&self.conditions) {
            length = b.select(is_exact, length, Known(0));
        }
        [offset, self.is_unknown.map_or(length, |unknown| b.select(unknown, UNKNOWN[1], length))]
    }

    fn require(&mut self, condition: Below) {
        if !condition.is_trivial() && !self.conditions.contains(&condition) {
            self.conditions.push(condition);
        }
    }

    /// Requires `-most <= value < most`.
    fn require_within(&mut self, b: &mut Builder<'_>, value: Value, most: i64) {
        let shifted = b.sum(Int::Value(value), Known(most));
        self.require(Below::new(shifted, Known(2 * most)));
    }

    /// An offset in a unit that divides it.
    fn count(&mut self, b: &mut Builder<'_>, bytes: Bytes, unit: u64) -> Int {
        let most = largest(b.word_width);
        match bytes {
            Bytes::Fixed(bytes) => {
                let count = bytes / i128::from(unit);
                if count.unsigned_abs() > u128::from(most.unsigned_abs()) {
                    self.require(Below::NEVER);
                }
                Known(count as i64)
            }
            Bytes::Scaled(count, own) => {
                if own > unit {
                    self.require_within(
                        b,
                        count,
                        (most.unsigned_abs() / (own / unit)).cast_signed(),
                    );
                }
                b.product(Int::Value(count), Known((own / unit).cast_signed()))
            }
        }
    }

    /// The length in a unit that divides it.
    fn length_in(&self, b: &mut Builder<'_>, unit: u64) -> Int {
        match self.length {
            Bytes::Fixed(bytes) => {
                Known((bytes / i128::from(unit)).clamp(0, largest(b.word_width).into()) as i64)
            }
            Bytes::Scaled(count, own) => b.length(count, own / unit),
        }
    }

    /// An integer of any type as a word. One that loses bits fails every check.
    pub(super) fn word(&mut self, b: &mut Builder<'_>, number: Int, is_signed: bool) -> Int {
        if let Some(value) = number.value().filter(|&value| b.width_of(value) > b.word_width) {
            self.require_within(b, value, largest(b.word_width.min(63)));
        }
        b.cast(number, b.word, is_signed)
    }

    /// Moves the pointer by `count` times `unit` bytes.
    pub(super) fn advance(&mut self, b: &mut Builder<'_>, count: Int, unit: u64) {
        let (count, unit) =
            count.value().and_then(|value| factored(b, value, unit)).unwrap_or((count, unit));
        let step = Bytes::new(self.word(b, count, true), unit);
        self.offset = match (self.offset, step) {
            (Bytes::Fixed(a), Bytes::Fixed(b)) => Bytes::Fixed(a.saturating_add(b)),
            (offset, step) => {
                let unit = offset.common_unit(step.common_unit(0)) as u64;
                let [offset, step] = [offset, step].map(|bytes| self.count(b, bytes, unit));
                Bytes::new(b.sum(offset, step), unit)
            }
        };
        if self.conditions.len() > MAX_CONDITIONS {
            let is_exact = b.test_all(&self.conditions);
            self.conditions = is_exact.map(Below::only_if).into_iter().collect();
        }
    }

    /// The comparisons that put `size` bytes at the pointer inside the object.
    pub(super) fn holds(mut self, b: &mut Builder<'_>, size: u64) -> Vec<Below> {
        if size == 0 {
            return Vec::new();
        }
        let unit = self.offset.common_unit(self.length.common_unit(size.into())) as u64;
        let offset = self.count(b, self.offset, unit);
        let inside = match self.length {
            Bytes::Scaled(count, own) if own == unit && size == unit => {
                Below { is_size: true, ..Below::new(offset, Int::Value(count)) }
            }
            _ => {
                let length = self.length_in(b, unit);
                let rest = (size / unit - 1).min(largest(b.word_width).unsigned_abs());
                Below::new(offset, b.difference(length, Known(rest.cast_signed())))
            }
        };
        self.require(inside);
        self.passing_if(b, None)
    }

    /// As [`holds`](Self::holds), for an unsigned size that only the run knows. No bytes fit anywhere.
    pub(super) fn holds_dynamic(mut self, b: &mut Builder<'_>, size: Value) -> Vec<Below> {
        let is_empty = b.compare(IntegerPredicate::Eq, Int::Value(size), Known(0));
        let size = self.word(b, Int::Value(size), false);
        let (offset, length) = (self.count(b, self.offset, 1), self.length_in(b, 1));
        let last = b.difference(size, Known(1));
        let room = b.difference(length, last);
        self.require(Below::new(last, length));
        self.require(Below::new(offset, room));
        self.passing_if(b, Some(is_empty))
    }

    fn passing_if(mut self, b: &mut Builder<'_>, condition: Option<Value>) -> Vec<Below> {
        for below in &mut self.conditions {
            let all = [below.unless, self.is_unknown, condition].into_iter().flatten();
            below.unless = all.reduce(|x, y| b.connect::<OrIOp>(x, y));
        }
        self.conditions
    }

    /// The part of this window's object that `view`, a window of the same pointer, has too. It is
    /// never more than this object, even if the view lies so far off that a sum wraps.
    pub(super) fn narrowed(self, b: &mut Builder<'_>, view: Self) -> Self {
        let is_unknown = self.is_unknown;
        let ([offset, length], own) = (self.flat(b), view.flat(b));
        let view_start = b.difference(offset, own[0]);
        let view_end = b.sum(view_start, own[1]);
        // A view's data pointer may lie before its first element, and what is between stays in reach.
        let start = b.min(view_start, offset);
        let start = b.max(start, Known(0));
        let end = b.min(view_end, length);
        let end = b.max(end, start);
        let both = [b.difference(offset, start), b.difference(end, start)];
        let flat = is_unknown
            .map_or(both, |unknown| [0, 1].map(|at| b.select(unknown, own[at], both[at])));
        Self::from_flat(b, flat, false)
    }

    /// This window, or `other` in a run in which its object is not known.
    pub(super) fn or(self, b: &mut Builder<'_>, other: Self) -> Self {
        let Some(is_unknown) = self.is_unknown else { return self };
        let (own, other) = (self.flat(b), other.flat(b));
        let flat = [0, 1].map(|at| b.select(is_unknown, other[at], own[at]));
        Self::from_flat(b, flat, false)
    }
}

/// `value * unit` with the constant factor of `value` moved into the unit, as in `p + 4 * i`.
fn factored(b: &Builder<'_>, value: Value, unit: u64) -> Option<(Int, u64)> {
    let op = value.defining_op().filter(|_| b.width_of(value) == b.word_width)?;
    let operand = |position| b.int(op.operand(b.ctx, position));
    let (count, factor) = match (Role::of(b.ctx, op), Arithmetic::of(b.ctx, op)) {
        (Role::Product, _) => match (operand(0), operand(1)) {
            (count, Known(factor @ 1..)) | (Known(factor @ 1..), count) => (count, factor),
            _ => return None,
        },
        (_, Arithmetic::Signed(Operator::Shl)) => match operand(1) {
            Known(bits @ 0..15) => (operand(0), 1 << bits),
            _ => return None,
        },
        _ => return None,
    };
    Some((count, unit.checked_mul(factor.unsigned_abs()).filter(|&unit| unit < 1 << 15)?))
}
