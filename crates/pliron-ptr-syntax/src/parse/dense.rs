//! `dense<...>` and `array<...>`.

use super::Parser;
use super::lexer::hex_byte;
use super::number::Literal;
use crate::builtin::{DenseArrayAttr, DenseAttr, FloatAttr, integer_value};
use crate::prelude::*;

/// What stands between the brackets, before the type says what it means.
enum Elements<'a> {
    Bytes(Vec<u8>),
    /// The numbers, and the sizes of the lists that they were nested in.
    Numbers(Vec<Literal<'a>>, Vec<i64>),
}

impl<'a> Parser<'a> {
    pub(super) fn dense(&mut self) -> Result<DenseAttr> {
        let elements = self.dense_elements()?;
        self.expect(":")?;
        let ty = self.ty()?;
        self.dense_from(elements, ty)
    }

    /// Reads `dense<...>` whose type is known, and so left out.
    pub fn dense_of(&mut self, ty: TypeHandle) -> Result<DenseAttr> {
        let start = self.position;
        let elements = self.dense_elements()?;
        self.dense_from(elements, ty).map_err(|problem| self.place(start, problem))
    }

    fn dense_elements(&mut self) -> Result<Elements<'a>> {
        self.expect_keyword("dense")?;
        self.enclosed("<", ">", |p| {
            if p.peek() == b'"' {
                let text = p.string()?;
                let digits = text.strip_prefix(b"0x").filter(|digits| digits.len() % 2 == 0);
                let bytes = digits.and_then(|digits| digits.chunks(2).map(hex_byte).collect());
                return bytes.map(Elements::Bytes).ok_or_else(|| {
                    error!("a string in `dense` must be `0x` and pairs of hexadecimal digits")
                });
            }
            let mut numbers = Vec::new();
            let sizes = if p.at(">") { Vec::new() } else { p.nested_numbers(&mut numbers)? };
            Ok(Elements::Numbers(numbers, sizes))
        })
    }

    fn nested_numbers(&mut self, numbers: &mut Vec<Literal<'a>>) -> Result<Vec<i64>> {
        if !self.at("[") {
            numbers.push(self.literal()?);
            return Ok(Vec::new());
        }
        let mut inner = None;
        let rows = self.list("[", "]", |p| {
            let (start, sizes) = (p.position, p.nested(|p| p.nested_numbers(numbers))?);
            if *inner.get_or_insert_with(|| sizes.clone()) == sizes {
                Ok(())
            } else {
                Err(p.error_at(start, "this row differs in shape from the first"))
            }
        })?;
        Ok([rows.len() as i64].into_iter().chain(inner.unwrap_or_default()).collect())
    }

    fn dense_from(&self, elements: Elements<'_>, ty: TypeHandle) -> Result<DenseAttr> {
        let (shape, element) = (Shape::of(self.ctx, ty), element_type(self.ctx, ty));
        match elements {
            // Booleans are packed eight to a byte, and one byte of all ones or zeros is a splat.
            Elements::Bytes(packed) if integer_width(self.ctx, element) == Some(1) => {
                let count = if matches!(packed[..], [0 | 0xFF]) {
                    1
                } else {
                    shape.and_then(|shape| shape.count()).unwrap_or(0) as usize
                };
                ensure!(
                    packed.len() == count.div_ceil(8),
                    "{} has {count} elements, not {}",
                    show(self.ctx, ty),
                    8 * packed.len()
                );
                DenseAttr::from_bytes(
                    self.ctx,
                    ty,
                    (0..count).map(|bit| packed[bit / 8] >> (bit % 8) & 1).collect(),
                )
            }
            Elements::Bytes(bytes) => DenseAttr::from_bytes(self.ctx, ty, bytes),
            Elements::Numbers(numbers, sizes) => {
                let fits = sizes.is_empty() || shape.is_some_and(|shape| shape.sizes[..] == sizes);
                ensure!(fits, "elements of shape {sizes:?} do not fit {}", show(self.ctx, ty));
                let mut failure = Ok(());
                let values = numbers.into_iter().map_while(|number| {
                    self.typed(number, element).map_err(|problem| failure = Err(problem)).ok()
                });
                let dense = DenseAttr::new(self.ctx, ty, values);
                failure.and(dense)
            }
        }
    }

    pub(super) fn dense_array(&mut self) -> Result<DenseArrayAttr> {
        self.expect_keyword("array")?;
        self.enclosed("<", ">", |p| {
            let element = p.ty()?;
            let width = integer_width(p.ctx, element)
                .or(FloatKind::of(p.ctx, element).map(FloatKind::width));
            ensure!(
                width.is_some_and(|width| width <= 64),
                "an array holds integers or floats of at most 64 bits"
            );
            let value = |p: &mut Self| {
                let number = p.number_of(element)?;
                let bits = FloatAttr::of(&*number).map(|float| float.bits as i64);
                Ok(bits
                    .or(integer_value(p.ctx, &*number).map(|value| value as i64))
                    .unwrap_or_default())
            };
            Ok(DenseArrayAttr {
                element,
                values: if p.eat(":") { p.separated(value)? } else { Vec::new() },
            })
        })
    }
}
