//! Floating-point constants.

use pliron_ptr_syntax::builtin::{FloatAttr, FloatKind};

use super::Writer;

impl Writer<'_> {
    /// In decimal where seven digits give the same double. Otherwise LLVM takes the bits: those of
    /// a double for a float.
    pub(super) fn float(&mut self, FloatAttr { kind, bits }: FloatAttr) -> &mut Self {
        let double = match kind {
            FloatKind::F16 => return self.text("0xH").hexadecimal(bits, 4),
            _ if self.spells_as_bits(Some(kind)) => return self.number(bits as i16),
            FloatKind::BF16 => return self.text("0xR").hexadecimal(bits, 4),
            FloatKind::F80 => return self.text("0xK").hexadecimal(bits, 20),
            FloatKind::F128 => return self.text("0xL").hexadecimal(bits.rotate_left(64), 32),
            // Widening a signalling NaN would quiet it.
            FloatKind::F32 if f32::from_bits(bits as u32).is_nan() => {
                return self
                    .text("0x")
                    .hexadecimal((bits >> 31) << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29, 16);
            }
            FloatKind::F32 => f32::from_bits(bits as u32).into(),
            FloatKind::F64 => f64::from_bits(bits as u64),
            _ => return self.text("0x").hexadecimal(bits, 16),
        };
        // LLVM itself writes six digits and a zero.
        let decimal = decimal(double.abs(), if self.original.is_some() { 5 } else { 6 });
        let Some((digits, exponent)) = decimal else {
            // LLVM itself leaves out the zeros in front.
            let zeros = self.original.as_ref().map_or(0, |_| double.to_bits().leading_zeros() / 4);
            return self.text("0x").hexadecimal(double.to_bits().into(), 16 - zeros);
        };
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(10_000_000 + digits);
        self.text(if double.is_sign_negative() { "-" } else { "" }).text(&digits[1..2]).text(".");
        self.text(&digits[2..]).text(if exponent < 0 { "e-" } else { "e+" });
        self.text(if exponent.abs() < 10 { "0" } else { "" }).number(exponent.abs())
    }

    pub(super) fn hexadecimal(&mut self, bits: u128, digits: u32) -> &mut Self {
        let digit = |place: u32| b"0123456789ABCDEF"[(bits >> (4 * place)) as usize & 15];
        self.out.extend((0..digits).rev().map(digit).map(char::from));
        self
    }
}

/// The digits and the exponent of `d.dddddde±x`, if that reads as `value` with zeros after so many `places`.
fn decimal(value: f64, places: u32) -> Option<(u32, i32)> {
    if value == 0.0 {
        return Some((0, 0));
    }
    let (exponent, padding) = (value.log10().floor() as i32, 10u32.pow(6 - places));
    let shift = places.cast_signed().saturating_sub(exponent);
    if !(-22..=22).contains(&shift) {
        let text = format!("{value:.*e}", places as usize);
        let (digits, exponent) = text.split_once('e').filter(|_| text.parse() == Ok(value))?;
        return Some((
            digits.replace('.', "").parse::<u32>().ok()? * padding,
            exponent.parse().ok()?,
        ));
    }
    // Powers of ten up to 10²² are doubles, so one operation with them rounds as reading does.
    let scale = 10u128.pow(shift.unsigned_abs()) as f64;
    let digits = if shift > 0 { value * scale } else { value / scale }.round();
    let read = if shift > 0 { digits / scale } else { digits * scale };
    let digits = digits as u32 * padding;
    (read == value && digits.checked_ilog10() == Some(6)).then_some((digits, exponent))
}
