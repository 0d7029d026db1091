//! Attributes.

use super::Parser;
use super::alias::Meaning;
use crate::builtin::{SymbolRefAttr, VerbatimAttr, bool_type, string_attr};
use crate::native;
use crate::prelude::*;
use crate::print::show_location;
use crate::spec::registry::REGISTRY;

impl Parser<'_> {
    /// Reads an attribute.
    pub fn attribute(&mut self) -> Result<AttrObj> {
        let start = self.position;
        self.nested(Self::any_attribute).map_err(|problem| self.place(start, problem))
    }

    /// Reads an attribute where `#name<...>` may be stripped to `<...>`.
    pub fn stripped_attribute(&mut self, name: &str) -> Result<AttrObj> {
        let start = self.position;
        if self.at("<")
            && let Some(parse) = REGISTRY.attrs.get(name).and_then(|syntax| syntax.parse)
        {
            return self.nested(parse).map_err(|problem| self.place(start, problem));
        }
        self.attribute()
    }

    /// Reads `{name = value, flag}`.
    pub fn dictionary(&mut self) -> Result<DictionaryAttr> {
        let start = self.position;
        let entries = self.list("{", "}", |p| {
            let name = match p.peek_word() {
                Some(word) => p.take(word.len()).to_owned(),
                None if p.peek() == b'"' && !p.at("\"\"") => p.text_string()?,
                None => return Err(p.expected("the name of an attribute")),
            };
            Ok((name.into(), if p.eat("=") { p.enclosed_attribute()? } else { UnitAttr.into() }))
        })?;
        DictionaryAttr::from_distinct(entries)
            .map_err(|name| self.error_at(start, format!("the attribute `{name}` is given twice")))
    }

    /// Reads a [`dictionary`](Self::dictionary) if one comes next.
    pub fn optional_dictionary(&mut self) -> Result<DictionaryAttr> {
        if self.peek() == b'{' { self.dictionary() } else { Ok(DictionaryAttr::default()) }
    }

    /// An attribute in a dictionary or array, where a `:` after a string can only give its type.
    /// Nothing looks into such a string, so it is kept as text.
    fn enclosed_attribute(&mut self) -> Result<AttrObj> {
        let (is_string, attr) = (self.peek() == b'"', self.attribute()?);
        if !is_string || !self.eat(":") {
            return Ok(attr);
        }
        let ty = self.ty()?;
        Ok(VerbatimAttr(format!("{} : {}", show_attr(self.ctx, &*attr), show(self.ctx, ty))).into())
    }

    fn any_attribute(&mut self) -> Result<AttrObj> {
        Ok(match self.peek() {
            b'0'..=b'9' | b'-' => {
                let literal = self.literal()?;
                let ty = if self.eat(":") {
                    self.ty()?
                } else if literal.is_float {
                    FloatKind::F64.ty(self.ctx)
                } else {
                    integer_type(self.ctx, 64)
                };
                self.typed(literal, ty)?
            }
            b'"' => string_attr(self.string()?),
            b'[' => VecAttr(self.list("[", "]", Self::enclosed_attribute)?).into(),
            b'{' => self.dictionary()?.into(),
            b'@' => {
                let mut path = vec![self.symbol()?];
                while self.eat("::") {
                    path.push(self.symbol()?);
                }
                SymbolRefAttr(path).into()
            }
            b'#' => self.dialect_attribute()?,
            b'(' | b'!' => TypeAttr::new(self.ty()?).into(),
            _ => self.keyword_attribute()?,
        })
    }

    fn keyword_attribute(&mut self) -> Result<AttrObj> {
        let word = self.peek_word().ok_or_else(|| self.expected("an attribute"))?;
        if let Some(parse) =
            REGISTRY.attrs.get(word).and_then(|syntax| syntax.parse).filter(|_| !word.contains('.'))
        {
            self.advance(word.len());
            return parse(self);
        }
        Ok(match word {
            "true" | "false" => self.number_of(bool_type(self.ctx))?,
            "unit" => self.word().map(|_| UnitAttr)?.into(),
            "dense" => self.dense()?.into(),
            "array" => self.dense_array()?.into(),
            // Unless a dialect that reads them is linked.
            "affine_map" | "affine_set" => {
                self.word().and_then(|word| self.verbatim(word)).map(VerbatimAttr)?.into()
            }
            "loc" => {
                let location = self.stated_location()?.expect("`loc` comes next");
                VerbatimAttr(show_location(self.ctx, &location)).into()
            }
            "sparse" | "dense_resource" => {
                crate::bail!("`{word}` attributes are not supported")
            }
            _ => TypeAttr::new(self.ty()?).into(),
        })
    }

    fn dialect_attribute(&mut self) -> Result<AttrObj> {
        let start = self.position;
        let name = self.sigil_name(b'#', "an attribute")?;
        if !name.contains('.') && !self.touches("<") {
            return Ok(match self.alias(name, start)? {
                Meaning::Attribute(attr) => attr,
                other => VerbatimAttr(other.show(self.ctx)).into(),
            });
        }
        if name == "#pliron.attr" {
            let text = self.enclosed("<", ">", Self::text_string)?;
            return native::parse_value(self.ctx, &text);
        }
        match REGISTRY.attrs.get(&name[1..]).map(|syntax| syntax.parse) {
            Some(Some(parse)) => {
                let attr = parse(self)?;
                attr.verify(self.ctx)?;
                Ok(attr)
            }
            Some(None) => Ok(VerbatimAttr(self.verbatim(name)?).into()),
            None if self.options.allow_unregistered => {
                let mut text = self.verbatim(name)?;
                if self.eat(":") {
                    let ty = self.ty()?;
                    text = format!("{text} : {}", show(self.ctx, ty));
                }
                Ok(VerbatimAttr(text).into())
            }
            None => Err(self.unknown("attribute", name, start)),
        }
    }
}
