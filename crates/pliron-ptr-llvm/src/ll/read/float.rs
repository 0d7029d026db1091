//! Floating-point literals.
//!
//! | Text | Value |
//! |---|---|
//! | `1.5e+00`, `0x1.8p3` | The nearest number of the type. Before LLVM 23 it had to be exact. |
//! | `0x3FF0000000000000` | The bits of a double, whose value the type must hold exactly |
//! | `0xH3C00`, `f0x3C00` | The type's own bits |
//! | `+inf`, `-qnan`, `+nan(0x5)`, `+snan(0x1)` | An infinity, or a NaN with that payload |

use pliron::utils::apfloat::{BFloat, Double, Float, Half, Quad, Single, X87DoubleExtended};
use pliron_ptr_syntax::builtin::{FloatAttr, FloatKind};

/// Rounding takes time in the square of the digits. No number of `fp128` needs more than this.
const MOST_DIGITS: usize = 12_000;

/// The float that `text` stands for, if the format can hold it.
pub(super) fn parse(text: &str, kind: FloatKind) -> Option<FloatAttr> {
    let own_bits = |digits: &str| {
        u128::from_str_radix(digits, 16).ok().filter(|_| 4 * digits.len() == kind.width() as usize)
    };
    if let Some(digits) = text.strip_prefix("f0x") {
        return Some(FloatAttr { kind, bits: own_bits(digits)? });
    }
    let Some(digits) = text.strip_prefix("0x").filter(|digits| !digits.contains('.')) else {
        return Some(FloatAttr { kind, bits: spelled_out(text, kind)? });
    };
    let letter = match kind {
        FloatKind::F16 => 'H',
        FloatKind::BF16 => 'R',
        FloatKind::F80 => 'K',
        _ => 'L',
    };
    let Some(bits) = digits.strip_prefix(letter).and_then(own_bits) else {
        return narrowed(f64::from_bits(u64::from_str_radix(digits, 16).ok()?), kind);
    };
    // The low half comes first.
    Some(FloatAttr {
        kind,
        bits: if kind == FloatKind::F128 { bits.rotate_left(64) } else { bits },
    })
}

fn spelled_out(text: &str, kind: FloatKind) -> Option<u128> {
    // Nearly all are decimals that are exact as a double, which the standard library reads faster.
    if matches!(kind, FloatKind::F32 | FloatKind::F64)
        && text.contains('.')
        && let Some(float) = text.parse().ok().and_then(|value| narrowed(value, kind))
    {
        return Some(float.bits);
    }
    match kind {
        FloatKind::F16 => rounded::<Half>(text),
        FloatKind::BF16 => rounded::<BFloat>(text),
        FloatKind::F32 => rounded::<Single>(text),
        FloatKind::F64 => rounded::<Double>(text),
        FloatKind::F80 => rounded::<X87DoubleExtended>(text),
        FloatKind::F128 => rounded::<Quad>(text),
        _ => None,
    }
}

fn rounded<F: Float>(text: &str) -> Option<u128> {
    let magnitude = text.strip_prefix(['+', '-']).unwrap_or(text);
    // The top bit of a NaN's fraction says whether it is quiet, and the payload is below it.
    let payload = |kind: &str| {
        let digits = magnitude.strip_prefix(kind)?.strip_prefix("(0x")?.strip_suffix(')')?;
        u128::from_str_radix(digits, 16).ok().filter(|bits| bits >> (F::PRECISION - 2) == 0)
    };
    let value = match magnitude.as_bytes().first()? {
        b'i' if magnitude == "inf" => F::INFINITY,
        b'q' if magnitude == "qnan" => F::qnan(None),
        b'n' => F::qnan(Some(payload("nan")?)),
        b's' => F::snan(Some(payload("snan").filter(|&bits| bits != 0)?)),
        _ if magnitude.contains('.') && magnitude.len() <= MOST_DIGITS => {
            let value: F = magnitude.parse().ok()?;
            let (digits, exponent) =
                magnitude.strip_prefix("0x").map_or((magnitude, ['e', 'E']), |it| (it, ['p', 'P']));
            let is_zero = digits.split(exponent).next()?.trim_matches(['0', '.']).is_empty();
            (value.is_finite() && value.is_zero() == is_zero).then_some(value)?
        }
        _ => return None,
    };
    Some(if text.starts_with('-') { -value } else { value }.to_bits())
}

/// `value` in another format, unless that loses something.
fn narrowed(value: f64, kind: FloatKind) -> Option<FloatAttr> {
    let bits = u128::from(value.to_bits());
    match kind {
        FloatKind::F64 => Some(FloatAttr { kind, bits }),
        // A conversion would quiet a signalling NaN.
        FloatKind::F32 if value.is_nan() => (bits.trailing_zeros() >= 29)
            .then_some(FloatAttr { kind, bits: bits >> 63 << 31 | bits >> 29 & 0x7FFF_FFFF }),
        _ => Some(FloatAttr::new(kind, value))
            .filter(|float| float.to_f64().to_bits() == value.to_bits()),
    }
}
