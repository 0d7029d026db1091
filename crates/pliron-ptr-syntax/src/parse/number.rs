//! Numbers.

use core::num::NonZero;

use pliron::builtin::attributes::IntegerAttr;
use pliron::builtin::types::{IntegerType, Signedness};
use pliron::r#type::TypedHandle;
use pliron::utils::apint::APInt;

use super::Parser;
use crate::builtin::{DYNAMIC, FloatAttr};
use crate::ir::downcast;
use crate::prelude::*;

/// A number whose type comes later in the text.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a> {
    pub(super) offset: usize,
    negative: bool,
    digits: &'a str,
    radix: u8,
    pub(super) is_float: bool,
}

impl<'a> Parser<'a> {
    /// Reads a number, or `true` or `false` as 1 or 0.
    pub(super) fn literal(&mut self) -> Result<Literal<'a>> {
        let offset = self.position;
        let negative = self.eat("-");
        let mut literal = Literal { offset, negative, digits: "", radix: 10, is_float: false };
        let rest = self.rest();
        let digits_from = |start: usize, radix| {
            start
                + rest[start..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()
        };
        let mut length = digits_from(0, 10);
        if length == 0 {
            let truth = [("true", "1"), ("false", "0")]
                .into_iter()
                .find(|(word, _)| !negative && self.eat_keyword(word));
            literal.digits = truth.ok_or_else(|| self.expected("a number"))?.1;
            return Ok(literal);
        }
        if rest.starts_with(b"0x") && digits_from(2, 16) > 2 {
            return Ok(Literal {
                digits: &self.take(digits_from(2, 16))[2..],
                radix: 16,
                ..literal
            });
        }
        if rest.get(length) == Some(&b'.') {
            literal.is_float = true;
            length = digits_from(length + 1, 10);
            match rest[length..] {
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => length = digits_from(length + 2, 10),
                [b'e' | b'E', b'0'..=b'9', ..] => length = digits_from(length + 1, 10),
                _ => {}
            }
        }
        Ok(Literal { digits: self.take(length), ..literal })
    }

    /// Reads an integer that fits `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let literal = self.literal()?;
        let problem =
            if literal.is_float { "expected an integer" } else { "this integer is out of range" };
        literal
            .small()
            .and_then(|value| value.try_into().ok())
            .ok_or_else(|| self.error_at(literal.offset, problem))
    }

    /// Reads a number as a constant of type `ty`.
    pub fn number_of(&mut self, ty: TypeHandle) -> Result<AttrObj> {
        let literal = self.literal()?;
        self.typed(literal, ty)
    }

    pub(super) fn typed(&self, literal: Literal<'_>, ty: TypeHandle) -> Result<AttrObj> {
        literal.to_attr(self.ctx, ty).map_err(|problem| self.place(literal.offset, problem))
    }

    /// Reads an integer, or `?` as [`DYNAMIC`].
    pub fn integer_or_dynamic(&mut self) -> Result<i64> {
        if self.eat("?") { Ok(DYNAMIC) } else { self.integer() }
    }

    /// Reads one size of a shape, such as the `4` or `?` of `4x?xf32`, if one comes next.
    pub fn size(&mut self) -> Result<Option<i64>> {
        let start = self.position;
        match self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count() {
            0 => Ok(self.eat("?").then_some(DYNAMIC)),
            length => self.take(length).parse().map(Some).map_err(|_| {
                self.error_at(start, "this size is out of range: the limit is 2^63 - 1")
            }),
        }
    }

    /// Reads the sizes in front of an element type, each with its `x`; `*x` gives none.
    pub fn sizes(&mut self) -> Result<Option<Vec<i64>>> {
        if self.eat("*") {
            return self.expect("x").map(|()| None);
        }
        let mut sizes = Vec::new();
        while let Some(size) = self.size()? {
            sizes.push(size);
            self.within(limits::RANK, sizes.len(), "dimensions", self.position)?;
            self.expect("x")?;
        }
        Ok(Some(sizes))
    }
}

impl Literal<'_> {
    fn small(self) -> Option<i128> {
        let magnitude = i128::from_str_radix(self.digits, self.radix.into()).ok()?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    fn to_attr(self, ctx: &Context, ty: TypeHandle) -> Result<AttrObj> {
        let (width, signedness) =
            match downcast::<IntegerType>(ctx, ty).map(|ty| (ty.width(), ty.signedness())) {
                Some(integer) => integer,
                None if is_index(ctx, ty) => (64, Signedness::Signed),
                None => match FloatKind::of(ctx, ty) {
                    Some(kind) => return Ok(self.to_float(kind)?.into()),
                    None => bail!("a number cannot be of type {}", show(ctx, ty)),
                },
            };
        ensure!(!self.is_float, "a floating-point number cannot be of type {}", show(ctx, ty));
        let out_of_range = || error!("this integer is out of range for {}", show(ctx, ty));
        if width > 64 {
            let value = self.to_wide(width as usize, signedness).ok_or_else(out_of_range)?;
            return Ok(IntegerAttr::new(TypedHandle::from_handle(ty, ctx)?, value).into());
        }
        let half = 1i128 << (width - 1);
        let range = match signedness {
            Signedness::Signed => -half..half,
            Signedness::Unsigned => 0..2 * half,
            Signedness::Signless => -half..2 * half,
        };
        let value = self.small().filter(|value| range.contains(value)).ok_or_else(out_of_range)?;
        Ok(integer_attr(ctx, ty, value))
    }

    fn to_wide(self, width: usize, signedness: Signedness) -> Option<APInt> {
        let digits = self.digits.trim_start_matches('0');
        let zero = APInt::zero(NonZero::new(width)?);
        if digits.is_empty() {
            return Some(zero);
        }
        // Converting is quadratic, so digits that cannot fit are not tried.
        let magnitude = (digits.len() <= width / 3 + 1)
            .then(|| APInt::from_str(digits, width, self.radix).ok())??;
        let value = if self.negative { zero.sub(&magnitude) } else { magnitude };
        let fits = match signedness {
            Signedness::Signed => value.is_negative() == self.negative,
            Signedness::Unsigned => !self.negative,
            Signedness::Signless => value.is_negative() || !self.negative,
        };
        fits.then_some(value)
    }

    fn to_float(self, kind: FloatKind) -> Result<FloatAttr> {
        if self.radix == 16 {
            let bits = u128::from_str_radix(self.digits, 16)
                .ok()
                .filter(|bits| !self.negative && bits.leading_zeros() >= 128 - kind.width());
            return bits
                .map(|bits| FloatAttr { kind, bits })
                .ok_or_else(|| error!("these bits do not fit {}", kind.name()));
        }
        let value = self.digits.parse::<f64>().ok().filter(|_| self.is_float);
        let value = value.ok_or_else(|| {
            error!("a floating-point number needs a decimal point")
                .with_help(format!("write `{}.0`", self.digits))
        })?;
        // As in MLIR, a decimal number is rounded to f64 first.
        Ok(FloatAttr::new(kind, if self.negative { -value } else { value }))
    }
}
