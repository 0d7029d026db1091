//! What is known of a byte offset: that it is some number plus any multiple of another.

/// Offsets this far out may have wrapped in a narrow space, where only their low bits are known.
const FAR: u128 = 1 << 15;
/// No space is so narrow that it wraps below this.
const NEAR: u128 = 1 << 8;

/// The offsets `first + k * step` for every integer `k`. A step of 0 makes that one offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stride {
    pub(super) first: i32,
    pub(super) step: u32,
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Stride {
    pub(super) const ZERO: Self = Self { first: 0, step: 0 };
    pub(super) const ANY: Self = Self { first: 0, step: 1 };

    fn new(first: i128, step: u128) -> Self {
        let step = if step >= FAR || first.unsigned_abs() >= FAR { gcd(step, NEAR) } else { step };
        let first = if step == 0 { first } else { first.rem_euclid(step.cast_signed()) };
        Self { first: first as i32, step: step as u32 }
    }

    pub(super) fn exactly(offset: i128) -> Self {
        Self::new(offset, 0)
    }

    fn parts(self) -> (i128, u128) {
        (self.first.into(), self.step.into())
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let ((a, m), (b, n)) = (self.parts(), other.parts());
        Self::new(a + b, gcd(m, n))
    }

    pub(super) fn times(self, other: Self) -> Self {
        let ((a, m), (b, n)) = (self.parts(), other.parts());
        Self::new(a * b, gcd(gcd(a.unsigned_abs() * n, b.unsigned_abs() * m), m * n))
    }

    /// The least that holds the offsets of both.
    pub(super) fn or(self, other: Self) -> Self {
        let ((a, m), (b, n)) = (self.parts(), other.parts());
        Self::new(a, gcd(gcd(m, n), a.abs_diff(b)))
    }

    /// What is left if the arithmetic may wrap at a power of two.
    pub(super) fn wrapping(self) -> Self {
        let (first, step) = self.parts();
        Self::new(first, if step == 0 { 0 } else { gcd(step, NEAR) })
    }

    /// The largest power of two that divides every offset, as its exponent.
    pub(super) fn alignment_bits(self) -> u32 {
        (self.first.cast_unsigned() | self.step).trailing_zeros()
    }

    /// The offsets from `low` to `high`, both included.
    pub(super) fn between(self, low: i64, high: i64) -> impl Iterator<Item = i64> {
        let (first, step) = (i64::from(self.first), i64::from(self.step));
        let (start, end) = match step {
            0 if first < low => (1, 0),
            0 => (first, high.min(first)),
            _ => (low + (first - low).rem_euclid(step), high),
        };
        (start..=end).step_by(self.step.max(1) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::Stride;

    #[test]
    fn each_operation_holds_every_result() {
        let strides = (-6..7).flat_map(|first| (0..7).map(move |step| Stride::new(first, step)));
        let has = |stride: Stride, offset| stride.between(offset, offset).count() == 1;
        for (a, b) in strides.clone().flat_map(|a| strides.clone().map(move |b| (a, b))) {
            for (x, y) in a.between(-8, 8).flat_map(|x| b.between(-8, 8).map(move |y| (x, y))) {
                assert!(has(a.plus(b), x + y) && has(a.times(b), x * y), "{a:?} {b:?}");
                assert!(has(a.or(b), x) && has(a.or(b), y) && has(a.wrapping(), x), "{a:?} {b:?}");
            }
        }
    }

    #[test]
    fn a_field_in_an_array_stays_apart_from_its_neighbours() {
        let field = Stride::ANY.times(Stride::exactly(24)).plus(Stride::exactly(8));
        assert_eq!(field.between(0, 60).collect::<Vec<_>>(), [8, 32, 56]);
        assert_eq!(field.alignment_bits(), 3);
    }

    #[test]
    fn an_offset_that_may_wrap_is_not_exact() {
        assert!(Stride::exactly((1 << 32) + 8).between(0, 16).eq([8]));
    }
}
