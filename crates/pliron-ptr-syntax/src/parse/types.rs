//! Types.

use pliron::builtin::types::{FunctionType, IntegerType, Signedness, UnitType};
use pliron::common_traits::Verify;

use super::Parser;
use super::alias::Meaning;
use super::lexer::{angled_length, is_word_byte};
use crate::builtin::{ComplexType, TensorType, TupleType, VerbatimType};
use crate::native;
use crate::prelude::*;
use crate::spec::registry::REGISTRY;

impl<'a> Parser<'a> {
    /// Reads a type.
    pub fn ty(&mut self) -> Result<TypeHandle> {
        if self.in_type_or_alias {
            return self.checked_type(Self::new_type);
        }
        let text = self.type_text();
        if let Some(&known) = self.known_types.get(text) {
            self.advance(text.len());
            return Ok(known);
        }
        let end = self.position + text.len();
        self.in_type_or_alias = true;
        let ty = self.checked_type(Self::new_type);
        self.in_type_or_alias = false;
        if let Ok(ty) = ty
            && self.previous_end == end
        {
            self.known_types.insert(text, ty);
        }
        ty
    }

    /// The text that the next type most likely has.
    fn type_text(&self) -> &'a str {
        let rest = self.rest();
        let sigil = usize::from(self.peek() == b'!');
        let name = sigil
            + rest[sigil..].iter().take_while(|&&byte| is_word_byte(byte) || byte == b'-').count();
        let length = match rest[name..] {
            [b'<', ..] => angled_length(&rest[name..]).map_or(0, |body| name + body),
            [b' ' | b'\t', ..] if rest[name..].trim_ascii_start().starts_with(b"<") => 0,
            _ => name,
        };
        &self.text[self.position..self.position + length]
    }

    fn checked_type(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<TypeHandle>,
    ) -> Result<TypeHandle> {
        let start = self.position;
        let checked = self.nested(read).and_then(|ty| Ok(ty.verify(self.ctx).map(|()| ty)?));
        checked.map_err(|problem| self.place(start, problem))
    }

    /// Reads what follows the name of the dialect type `name`.
    pub fn type_body(&mut self, name: &str) -> Result<TypeHandle> {
        let syntax = REGISTRY
            .types
            .get(name)
            .ok_or_else(|| self.error_at(self.position, format!("unknown type `!{name}`")))?;
        self.checked_type(syntax.parse)
    }

    /// Reads one type, or any number in parentheses, as after the `->` of a function.
    pub fn result_types(&mut self) -> Result<Vec<TypeHandle>> {
        if self.at("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// Reads `(inputs) -> results`.
    pub fn function_type(&mut self) -> Result<(Vec<TypeHandle>, Vec<TypeHandle>)> {
        let inputs = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok((inputs, self.result_types()?))
    }

    fn new_type(&mut self) -> Result<TypeHandle> {
        let start = self.position;
        match self.peek() {
            b'(' => {
                return self
                    .function_type()
                    .map(|(inputs, results)| FunctionType::get(self.ctx, inputs, results).into());
            }
            b'!' => return self.dialect_type(),
            _ => {}
        }
        let word = self.peek_word().ok_or_else(|| self.expected("a type"))?;
        self.advance(word.len());
        Ok(match word {
            "index" => index_type(self.ctx),
            "none" => UnitType::get(self.ctx).into(),
            "vector" => self.enclosed("<", ">", Self::vector)?,
            "tensor" => self.enclosed("<", ">", Self::tensor)?,
            "complex" => self
                .enclosed("<", ">", Self::ty)
                .map(|element| ComplexType::get(self.ctx, element))?
                .into(),
            "tuple" => self
                .list("<", ">", Self::ty)
                .map(|members| TupleType::get(self.ctx, members))?
                .into(),
            _ => match (
                FloatKind::named(word),
                REGISTRY.types.get(word).filter(|_| !word.contains('.')),
            ) {
                (Some(kind), _) => kind.ty(self.ctx),
                (_, Some(syntax)) => (syntax.parse)(self)?,
                _ => self.integer_type(word, start)?,
            },
        })
    }

    fn integer_type(&self, word: &str, start: usize) -> Result<TypeHandle> {
        let (signedness, digits) = match word.split_once('i') {
            Some(("", digits)) => (Signedness::Signless, digits),
            Some(("s", digits)) => (Signedness::Signed, digits),
            Some(("u", digits)) => (Signedness::Unsigned, digits),
            _ => (Signedness::Signless, ""),
        };
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.error_at(start, format!("expected a type, found `{word}`")));
        }
        let width = digits.parse().ok().filter(|width| (1..=limits::INTEGER_WIDTH).contains(width));
        let width = width.ok_or_else(|| {
            let limit = limits::INTEGER_WIDTH;
            let message = format!("an integer's width must be from 1 to the limit of {limit}");
            self.error_at(start, message).of_kind(ErrorKind::Limit(limit.into()))
        })?;
        Ok(IntegerType::get(self.ctx, width, signedness).into())
    }

    fn vector(&mut self) -> Result<TypeHandle> {
        let (mut sizes, mut scalable) = (Vec::new(), 0u64);
        loop {
            if self.at("[") && sizes.len() < 64 {
                scalable |= 1 << sizes.len();
                sizes.push(self.enclosed("[", "]", Self::integer)?);
            } else if let Some(size) = self.size()? {
                sizes.push(size);
            } else {
                let element = self.ty()?;
                return Ok(Shape { is_vector: true, sizes: sizes.into(), scalable, element }
                    .into_type(self.ctx));
            }
            self.within(limits::RANK, sizes.len(), "dimensions", self.position)?;
            self.expect("x")?;
        }
    }

    fn tensor(&mut self) -> Result<TypeHandle> {
        let (sizes, element) = (self.sizes()?, self.ty()?);
        let encoding = if self.eat(",") { Some(self.attribute()?) } else { None };
        Ok(TensorType::get(self.ctx, sizes, element, encoding))
    }

    fn dialect_type(&mut self) -> Result<TypeHandle> {
        let start = self.position;
        let name = self.sigil_name(b'!', "a type")?;
        if !name.contains('.') && !self.touches("<") {
            let Meaning::Type(ty) = self.alias(name, start)? else {
                unreachable!("only types are defined with `!`")
            };
            return Ok(ty);
        }
        if name == "!pliron.type" {
            let text = self.enclosed("<", ">", Self::text_string)?;
            return native::parse_value(self.ctx, &text);
        }
        match REGISTRY.types.get(&name[1..]) {
            Some(syntax) => (syntax.parse)(self),
            None if self.options.allow_unregistered => {
                self.verbatim(name).map(|text| VerbatimType::get(self.ctx, text).into())
            }
            None => Err(self.unknown("type", name, start)),
        }
    }

    /// Whether `punctuation` comes next with no space before it.
    pub(super) fn touches(&self, punctuation: &str) -> bool {
        self.previous_end == self.position && self.at(punctuation)
    }

    /// `name` and the `<...>` that may follow it, as text. The aliases in it are written out,
    /// since their definitions are not printed again.
    pub(super) fn verbatim(&mut self, name: &str) -> Result<String> {
        let mut text = name.to_owned();
        if !self.touches("<") {
            return Ok(text);
        }
        let mut copied = self.position;
        let end = copied + self.angled_text()?.len();
        self.position = copied;
        while self.position < end {
            let start = self.position;
            let name = matches!(self.peek(), b'#' | b'!')
                .then(|| self.sigil_name(self.peek(), "").ok())
                .flatten();
            match name {
                Some(name) if self.is_alias(name) && !self.touches("<") => {
                    text += &self.text[copied..start];
                    text += &self.alias(name, start)?.show(self.ctx);
                    copied = start + name.len();
                }
                Some(_) => {}
                None => self.skip_token(),
            }
        }
        self.position = end;
        self.advance(0);
        Ok(text + self.text.get(copied..end).unwrap_or_default())
    }

    pub(super) fn unknown(&self, what: &str, name: &str, offset: usize) -> Diagnostic {
        let dialect = name.trim_start_matches(['!', '#']).split('.').next().unwrap_or_default();
        let help = if crate::spec::registry::has_dialect(dialect) {
            format!(
                "only a part of the `{dialect}` dialect is covered; `--allow-unregistered-dialect` keeps the rest unchecked"
            )
        } else {
            "`--allow-unregistered-dialect` keeps what is unknown, unchecked".to_owned()
        };
        let error = self.error_at(offset, format!("unknown {what} `{name}`"));
        error.with_help(help).of_kind(ErrorKind::Unknown(name.into()))
    }
}
