//! The usual [`Codec`]s.

use pliron::builtin::attributes::{BoolAttr, IntegerAttr};

use super::Codec;
use crate::builtin::{
    DenseArrayAttr, SymbolRefAttr, VerbatimAttr, bool_type, integer_value, string_attr,
    string_bytes,
};
use crate::prelude::*;

/// Any attribute that passes a test, spelled the same everywhere.
#[derive(Debug)]
pub struct Plain(pub fn(&dyn Attribute) -> bool);

impl Codec for Plain {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        (self.0)(stored)
    }
}

/// Any attribute.
pub const ANY: Plain = Plain(|_| true);
/// A string of UTF-8.
pub const STRING: Plain = Plain(|attr| attr.is::<StringAttr>());
/// A type.
pub const TYPE: Plain = Plain(|attr| attr.is::<TypeAttr>());
/// An `array<...>`.
pub const DENSE_ARRAY: Plain = Plain(|attr| attr.is::<DenseArrayAttr>());

/// An integer of this width: `-4` in the custom form and `-4 : i64` in the generic one. It is stored
/// as an [`IntegerAttr`].
#[derive(Debug)]
pub struct Integer(pub u32);

/// An `i32`.
pub const I32: Integer = Integer(32);
/// An `i64`.
pub const I64: Integer = Integer(64);

impl Codec for Integer {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.downcast_ref::<IntegerAttr>().is_some_and(|it| it.value().bw() == self.0 as usize)
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        if !matches!(p.peek(), b'-' | b'0'..=b'9') {
            return Ok(None);
        }
        p.number_of(integer_type(p.ctx, self.0)).map(Some)
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        p.number_of(stored);
    }
    fn expectation(&self) -> Option<String> {
        Some(format!("an i{}", self.0))
    }
}

/// Integers of this width: `[1, 2]` in the custom form and `array<...>` in the generic one.
/// `from` and `to` join them to the stored `T`.
#[derive(Debug)]
pub struct List<T> {
    /// The width of the integers in the generic form.
    pub width: u32,
    /// The stored value for some integers, unless they are not valid.
    pub from: fn(&Context, Vec<i64>) -> Option<T>,
    /// The integers of a stored value.
    pub to: fn(&T) -> Vec<i64>,
}

impl<T: Attribute> Codec for List<T> {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.is::<T>()
    }
    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        (self.from)(ctx, DenseArrayAttr::values_of(&*generic)?).map(AttrObj::from)
    }
    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        DenseArrayAttr::integers(ctx, self.width, (self.to)(stored_as(stored))).into()
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        let (start, values) = (p.offset(), p.list("[", "]", Parser::integer)?);
        (self.from)(p.ctx, values)
            .map(|value| Some(value.into()))
            .ok_or_else(|| p.error_at(start, "an integer in this list is out of range"))
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        p.text("[").separated((self.to)(stored_as(stored)), Printer::number).text("]");
    }
}

/// A stored `T` that is another attribute in both of MLIR's forms.
#[derive(Debug)]
pub struct Converted<T> {
    /// From MLIR's attribute.
    pub import: fn(&Context, &dyn Attribute) -> Option<T>,
    /// To MLIR's attribute.
    pub export: fn(&Context, &T) -> AttrObj,
}

fn stored_as<T: Attribute>(stored: &dyn Attribute) -> &T {
    stored.downcast_ref().expect("a codec is given only values that it holds")
}

impl<T: Attribute> Codec for Converted<T> {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.is::<T>()
    }
    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        (self.import)(ctx, &*generic).map(AttrObj::from)
    }
    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        (self.export)(ctx, stored_as(stored))
    }
}

/// A reference to a symbol of the nearest module, stored as its [identifier](symbol).
pub const SYMBOL: Converted<IdentifierAttr> = Converted {
    import: |_, generic| match &generic.downcast_ref::<SymbolRefAttr>()?.0[..] {
        [name] => Some(IdentifierAttr::new(name.clone())),
        _ => None,
    },
    export: |_, name| SymbolRefAttr(vec![name.clone().into()]).into(),
};

/// The name that an op defines: `@name` in the custom form and a string in the generic one.
#[derive(Debug)]
pub struct SymbolName {
    /// Whether the op may go without a name, which is stored as the empty one.
    pub optional: bool,
}

impl Codec for SymbolName {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.is::<IdentifierAttr>()
    }
    fn import(&self, _: &Context, generic: AttrObj) -> Option<AttrObj> {
        Some(IdentifierAttr::new(symbol::escape(string_bytes(&*generic)?)).into())
    }
    fn export(&self, _: &Context, stored: &dyn Attribute) -> AttrObj {
        string_attr(symbol::unescape(stored_as::<IdentifierAttr>(stored).as_ref()))
    }
    fn default(&self) -> Option<AttrObj> {
        self.optional.then(|| IdentifierAttr::new(symbol::escape("")).into())
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        Ok(Some(IdentifierAttr::new(p.symbol()?).into()))
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        p.symbol(stored_as::<IdentifierAttr>(stored).as_ref());
    }
}

/// A keyword that is there or not, stored as a [`BoolAttr`]. Its generic form is `unit`.
#[derive(Debug)]
pub struct Flag(pub &'static str);

impl Codec for Flag {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.is::<BoolAttr>()
    }
    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        Some(BoolAttr::new(generic.is::<UnitAttr>() || integer_value(ctx, &*generic)? != 0).into())
    }
    fn export(&self, _: &Context, _: &dyn Attribute) -> AttrObj {
        UnitAttr.into()
    }
    fn default(&self) -> Option<AttrObj> {
        Some(BoolAttr::new(false).into())
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        Ok(p.eat_keyword(self.0).then(|| BoolAttr::new(true).into()))
    }
    fn print(&self, p: &mut Printer<'_>, _: &dyn Attribute) {
        p.text(self.0);
    }
}

/// `true` or `false`.
pub const BOOL: Converted<BoolAttr> = Converted {
    import: |ctx, generic| Some(BoolAttr::new(integer_value(ctx, generic)? != 0)),
    export: |ctx, flag| integer_attr(ctx, bool_type(ctx), bool::from(flag.clone()).into()),
};

/// How a number, a choice or a set of flags is spelled in the generic form.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Generic {
    /// An integer of this width.
    Integer(u32),
    /// An `index`.
    Index,
    /// `#name<words>`, registered with [`verbatim_attrs!`](crate::verbatim_attrs).
    Words(&'static str),
    /// `#dialect<mnemonic word>`, given as `dialect.mnemonic`. The dialect's name is registered.
    Spaced(&'static str),
}

impl Generic {
    fn attr(self, ctx: &Context, number: i128, words: &str) -> AttrObj {
        match self {
            Self::Integer(width) => integer_attr(ctx, integer_type(ctx, width), number),
            Self::Index => integer_attr(ctx, index_type(ctx), number),
            Self::Words(name) => VerbatimAttr::new(name, words).into(),
            Self::Spaced(name) => {
                VerbatimAttr(format!("#{} {words}>", name.replace('.', "<"))).into()
            }
        }
    }

    fn words(self, generic: &dyn Attribute) -> Option<&str> {
        if let Self::Words(name) | Self::Spaced(name) = self {
            VerbatimAttr::body(generic, name)
        } else {
            None
        }
    }
}

/// A `T` that is a bare number in the custom form.
#[derive(Debug)]
pub struct Number<T> {
    generic: Generic,
    what: &'static str,
    from: fn(u64) -> Option<T>,
    to: fn(&T) -> u64,
}

impl<T> Number<T> {
    /// A number that `from` accepts. `what` completes "expected ...".
    pub const fn new(
        what: &'static str,
        generic: Generic,
        from: fn(u64) -> Option<T>,
        to: fn(&T) -> u64,
    ) -> Self {
        Self { generic, what, from, to }
    }
}

impl<T: Attribute> Codec for Number<T> {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.downcast_ref().and_then(|value| (self.from)((self.to)(value))).is_some()
    }
    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        (self.from)(integer_value(ctx, &*generic)?.try_into().ok()?).map(AttrObj::from)
    }
    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        self.generic.attr(ctx, (self.to)(stored_as(stored)).into(), "")
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        let start = p.offset();
        let number: i128 = p.integer()?;
        let value = number.try_into().ok().and_then(self.from);
        value
            .map(|value| Some(value.into()))
            .ok_or_else(|| p.error_at(start, format!("expected {}, found {number}", self.what)))
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        p.number((self.to)(stored_as(stored)));
    }
    fn expectation(&self) -> Option<String> {
        Some(self.what.to_owned())
    }
}

/// One keyword of a list.
#[derive(Debug)]
pub struct Choice<T: 'static> {
    cases: &'static [(&'static str, i64, T)],
    generic: Generic,
    first_is_default: bool,
    quoted: bool,
}

impl<T> Choice<T> {
    /// A choice among `cases`: each has a keyword, MLIR's number for it and the value to store.
    pub const fn new(generic: Generic, cases: &'static [(&'static str, i64, T)]) -> Self {
        Self { cases, generic, first_is_default: false, quoted: false }
    }

    /// Gives it another generic form.
    #[must_use]
    pub const fn generic(mut self, generic: Generic) -> Self {
        self.generic = generic;
        self
    }

    /// Makes the first case the default.
    #[must_use]
    pub const fn first_is_default(mut self) -> Self {
        self.first_is_default = true;
        self
    }

    /// Puts the keyword in quotes in the custom form.
    #[must_use]
    pub const fn quoted(mut self) -> Self {
        self.quoted = true;
        self
    }
}

impl<T: PartialEq + Clone> Choice<T> {
    /// The keyword for `value`.
    pub fn word(&self, value: &T) -> Option<&'static str> {
        self.cases.iter().find(|case| case.2 == *value).map(|case| case.0)
    }

    /// The value for `word`.
    pub fn value(&self, word: &str) -> Option<T> {
        self.cases.iter().find(|case| case.0 == word).map(|case| case.2.clone())
    }
}

impl<T: Attribute + PartialEq + Clone> Codec for Choice<T> {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.downcast_ref().and_then(|value| self.word(value)).is_some()
    }
    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        if let Some(word) = self.generic.words(&*generic) {
            return self.value(word.trim_matches('"')).map(AttrObj::from);
        }
        let number = integer_value(ctx, &*generic)?;
        self.cases
            .iter()
            .find(|case| i128::from(case.1) == number)
            .map(|case| case.2.clone().into())
    }
    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        let case = self.cases.iter().find(|case| case.2.eq_attr(stored)).unwrap_or(&self.cases[0]);
        self.generic.attr(ctx, case.1.into(), case.0)
    }
    fn default(&self) -> Option<AttrObj> {
        self.first_is_default.then(|| self.cases[0].2.clone().into())
    }
    fn is_default(&self, stored: &dyn Attribute) -> bool {
        self.first_is_default && self.cases[0].2.eq_attr(stored)
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        Ok(p.eat_word_with(|word| self.value(word)).map(AttrObj::from))
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        let quote = if self.quoted { "\"" } else { "" };
        p.text(quote).text(self.word(stored_as(stored)).unwrap_or_default()).text(quote);
    }
    fn expectation(&self) -> Option<String> {
        Some(format!(
            "one of {}",
            self.cases.iter().map(|case| case.0).collect::<Vec<_>>().join(", ")
        ))
    }
}

/// A set of keywords, each for some bits. The empty set is the default.
#[derive(Debug)]
pub struct Flags<T> {
    /// The keywords. One that stands for several bits comes before those it implies.
    pub words: &'static [(&'static str, u32)],
    /// The custom form is `keyword<a, b>` with a keyword, and `a|b` without.
    pub keyword: Option<&'static str>,
    /// The generic form.
    pub generic: Generic,
    /// The stored value for some bits.
    pub from_bits: fn(u32) -> T,
    /// The bits of a stored value.
    pub to_bits: fn(&T) -> u32,
}

impl<T> Flags<T> {
    /// The keywords for `value`.
    pub fn words_of(&self, value: &T) -> impl Iterator<Item = &'static str> + use<T> {
        let mut left = (self.to_bits)(value);
        self.words.iter().filter_map(move |&(word, bits)| {
            left = left.checked_sub(bits).filter(|_| left & bits == bits)?;
            Some(word)
        })
    }

    /// The bits for `word`.
    pub fn bits_of(&self, word: &str) -> Option<u32> {
        self.words
            .iter()
            .find(|row| row.0 == word)
            .map(|row| row.1)
            .or((word == "none").then_some(0))
    }

    fn has_words_for(&self, bits: u32) -> bool {
        self.words.iter().fold(bits, |left, row| left & !row.1) == 0
    }

    fn joined(&self, value: &T, separator: &str) -> String {
        self.words_of(value).collect::<Vec<_>>().join(separator)
    }
}

impl<T: Attribute> Codec for Flags<T> {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.downcast_ref().is_some_and(|value| self.has_words_for((self.to_bits)(value)))
    }
    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        let bits = match self.generic.words(&*generic) {
            Some(words) => words
                .split(',')
                .try_fold(0, |bits, word| Some(bits | self.bits_of(word.trim())?))?,
            None => integer_value(ctx, &*generic)?.try_into().ok()?,
        };
        self.has_words_for(bits).then(|| (self.from_bits)(bits).into())
    }
    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        self.generic.attr(
            ctx,
            (self.to_bits)(stored_as(stored)).into(),
            &self.joined(stored_as(stored), ", "),
        )
    }
    fn default(&self) -> Option<AttrObj> {
        Some((self.from_bits)(0).into())
    }
    fn is_default(&self, stored: &dyn Attribute) -> bool {
        stored.downcast_ref().map(self.to_bits) == Some(0)
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        let (separator, mut bits) = match self.keyword {
            Some(keyword) if p.eat_keyword(keyword) => (",", p.expect("<").map(|()| 0)?),
            None if p.peek_word().is_some_and(|word| self.bits_of(word).is_some()) => ("|", 0),
            _ => return Ok(None),
        };
        loop {
            let word = p.eat_word_with(|word| self.bits_of(word));
            bits |= word.ok_or_else(|| p.expected(self.expectation().unwrap_or_default()))?;
            if !p.eat(separator) {
                break;
            }
        }
        if self.keyword.is_some() {
            p.expect(">")?;
        }
        Ok(Some((self.from_bits)(bits).into()))
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        match self.keyword {
            Some(keyword) => {
                p.text(keyword).text("<").text(&self.joined(stored_as(stored), ", ")).text(">")
            }
            None => p.text(&self.joined(stored_as(stored), "|")),
        };
    }
    fn expectation(&self) -> Option<String> {
        Some(format!(
            "flags among {}",
            self.words.iter().map(|row| row.0).collect::<Vec<_>>().join(", ")
        ))
    }
}
