//! The congruence domain, for byte offsets: `8 mod 24` is the second field of any element of an
//! array of 24-byte structs.
//!
//! A join that changes a class replaces its modulus by a proper divisor, or 0 by a modulus below
//! [`FAR`]. So every ascending chain is short, and no widening is needed.

/// Offsets this far out may have wrapped in a narrow space, where only their low bits are known.
const FAR: u128 = 1 << 15;
/// No space is so narrow that it wraps below this.
const NEAR: u128 = 1 << 8;

/// The offsets `residue + k * modulus` for every integer `k`. A modulus of 0 makes that one offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Congruence {
    pub(super) residue: i32,
    pub(super) modulus: u32,
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Congruence {
    pub(super) const ZERO: Self = Self { residue: 0, modulus: 0 };
    pub(super) const ANY: Self = Self { residue: 0, modulus: 1 };

    fn new(residue: i128, modulus: u128) -> Self {
        let modulus = if modulus >= FAR || residue.unsigned_abs() >= FAR {
            gcd(modulus, NEAR)
        } else {
            modulus
        };
        let residue =
            if modulus == 0 { residue } else { residue.rem_euclid(modulus.cast_signed()) };
        Self { residue: residue as i32, modulus: modulus as u32 }
    }

    pub(super) fn exactly(offset: i128) -> Self {
        Self::new(offset, 0)
    }

    fn parts(self) -> (i128, u128) {
        (self.residue.into(), self.modulus.into())
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let ((a, m), (b, n)) = (self.parts(), other.parts());
        Self::new(a + b, gcd(m, n))
    }

    pub(super) fn times(self, other: Self) -> Self {
        let ((a, m), (b, n)) = (self.parts(), other.parts());
        Self::new(a * b, gcd(gcd(a.unsigned_abs() * n, b.unsigned_abs() * m), m * n))
    }

    /// The least upper bound: the smallest class that contains both.
    pub(super) fn join(self, other: Self) -> Self {
        let ((a, m), (b, n)) = (self.parts(), other.parts());
        Self::new(a, gcd(gcd(m, n), a.abs_diff(b)))
    }

    /// The class that still holds if the arithmetic may wrap at a power of two.
    pub(super) fn wrapping(self) -> Self {
        let (residue, modulus) = self.parts();
        Self::new(residue, if modulus == 0 { 0 } else { gcd(modulus, NEAR) })
    }

    /// The largest power of two that divides every offset, as its exponent.
    pub(super) fn alignment_bits(self) -> u32 {
        (self.residue.cast_unsigned() | self.modulus).trailing_zeros()
    }

    /// The offsets from `low` to `high`, both included.
    pub(super) fn between(self, low: i64, high: i64) -> impl Iterator<Item = i64> {
        let (residue, modulus) = (i64::from(self.residue), i64::from(self.modulus));
        let (start, end) = match modulus {
            0 if residue < low => (1, 0),
            0 => (residue, high.min(residue)),
            _ => (low + (residue - low).rem_euclid(modulus), high),
        };
        (start..=end).step_by(self.modulus.max(1) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::Congruence;

    #[test]
    fn each_operation_holds_every_result() {
        let strides = (-6..7)
            .flat_map(|residue| (0..7).map(move |modulus| Congruence::new(residue, modulus)));
        let has = |congruence: Congruence, offset| congruence.between(offset, offset).count() == 1;
        for (a, b) in strides.clone().flat_map(|a| strides.clone().map(move |b| (a, b))) {
            for (x, y) in a.between(-8, 8).flat_map(|x| b.between(-8, 8).map(move |y| (x, y))) {
                assert!(has(a.plus(b), x + y) && has(a.times(b), x * y), "{a:?} {b:?}");
                assert!(
                    has(a.join(b), x) && has(a.join(b), y) && has(a.wrapping(), x),
                    "{a:?} {b:?}"
                );
            }
        }
    }

    #[test]
    fn a_field_in_an_array_stays_apart_from_its_neighbours() {
        let field = Congruence::ANY.times(Congruence::exactly(24)).plus(Congruence::exactly(8));
        assert_eq!(field.between(0, 60).collect::<Vec<_>>(), [8, 32, 56]);
        assert_eq!(field.alignment_bits(), 3);
    }

    #[test]
    fn an_offset_that_may_wrap_is_not_exact() {
        assert!(Congruence::exactly((1 << 32) + 8).between(0, 16).eq([8]));
    }
}
