//! The attributes of parameters, results, functions and calls.

use pliron::attribute::AttrObj;
use pliron::builtin::attributes::{StringAttr, TypeAttr, UnitAttr, VecAttr};
use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron_ptr::function::PASSTHROUGH;
use pliron_ptr_syntax::builtin::{
    DictionaryAttr, VerbatimAttr, integer_attr, integer_type, integer_width, string_attr,
};
use pliron_ptr_syntax::{Result, ensure, error, ir};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Reader;
use super::lexer::Name;
use crate::ir::function_attribute::{FLAGS, STRINGS, Valued, keyword};
use crate::ir::parameter_attribute::{self as parameter, Form, ParameterAttribute};

/// The attributes of a function, call or global.
#[derive(Default)]
pub(super) struct Attributes {
    /// Those that MLIR has names for.
    named: DictionaryAttr,
    passthrough: Vec<AttrObj>,
    /// Each `#7`, and where it stands.
    groups: SmallVec<[(u32, usize); 1]>,
}

/// The groups, which a text defines after their uses.
#[derive(Default)]
pub(super) struct Groups {
    defined: FxHashMap<u32, Attributes>,
    uses: Vec<(Ptr<Operation>, u32, usize)>,
}

fn entry(name: &str, value: &str) -> AttrObj {
    if value.is_empty() {
        string_attr(name)
    } else {
        VecAttr(vec![string_attr(name), string_attr(value)]).into()
    }
}

impl Attributes {
    fn add_to(&self, all: &mut DictionaryAttr) {
        all.merge(self.named.clone());
        if !self.passthrough.is_empty() {
            let earlier = all.remove(PASSTHROUGH).and_then(|list| list.downcast::<VecAttr>().ok());
            let mut list = earlier.map(|list| list.0).unwrap_or_default();
            list.extend_from_slice(&self.passthrough);
            all.insert(PASSTHROUGH, VecAttr(list));
        }
    }
}

impl Reader<'_, '_> {
    /// Reads the attributes of a parameter, argument or result.
    pub(super) fn parameter_attributes(&mut self) -> Result<DictionaryAttr> {
        let (mut facts, mut strings) = (DictionaryAttr::default(), Vec::new());
        loop {
            let start = self.lexer.offset();
            if self.lexer.peek() == b'"' {
                strings.push(self.string_attribute().map(|(name, value)| entry(&name, &value))?);
                continue;
            }
            let Some(attribute) = self.lexer.eat_word_with(ParameterAttribute::called) else {
                break;
            };
            let value = self.fact(attribute).map_err(|problem| self.lexer.place(start, problem))?;
            match value.downcast_ref::<StringAttr>() {
                Some(text) if attribute.name == parameter::CAPTURES && text.as_str() == "none" => {
                    facts.insert(parameter::NO_CAPTURE, UnitAttr);
                }
                _ => facts.insert(attribute.name, value),
            }
        }
        if !strings.is_empty() {
            facts.insert(parameter::STRINGS, VecAttr(strings));
        }
        Ok(facts)
    }

    fn fact(&mut self, attribute: &ParameterAttribute) -> Result<AttrObj> {
        let word = attribute.word();
        Ok(match attribute.form {
            Form::Flag => UnitAttr.into(),
            Form::Number => {
                let number: u64 = match word == "align" && !self.lexer.at("(") {
                    true => self.lexer.integer()?,
                    false => self
                        .lexer
                        .parenthesized()?
                        .parse()
                        .map_err(|_| error!("`{word}` needs a number"))?,
                };
                integer_attr(self.ctx, integer_type(self.ctx, 64), number.into())
            }
            Form::Type => {
                let ty = self.lexer.expect("(").and_then(|()| self.ty())?;
                self.lexer.expect(")").map(|()| TypeAttr::new(ty).into())?
            }
            Form::Range => {
                let ty = self.lexer.expect("(").and_then(|()| self.ty())?;
                let width =
                    integer_width(self.ctx, ty).ok_or_else(|| self.misfit("a range", ty))?;
                let low = self.lexer.number()?;
                let high = self.lexer.expect(",").and_then(|()| self.lexer.number())?;
                let body = format!("i{width}, {low}, {high}");
                ensure!(parameter::range_parts(&body).is_some(), "a range needs two integers");
                self.lexer
                    .expect(")")
                    .map(|()| VerbatimAttr::new(parameter::RANGE, &body).into())?
            }
            Form::Text(is_valid) => {
                let text = self.lexer.parenthesized()?;
                ensure!(is_valid(text), "`{word}` cannot have the argument {text:?}");
                string_attr(text)
            }
        })
    }

    /// Reads `"name"` or `"name"="value"`.
    fn string_attribute(&mut self) -> Result<(String, String)> {
        Ok((
            self.utf8()?,
            self.lexer.eat("=").then(|| self.utf8()).transpose()?.unwrap_or_default(),
        ))
    }

    /// Reads the attributes of a function, call or global.
    pub(super) fn function_attributes(&mut self) -> Result<Attributes> {
        let mut all = Attributes::default();
        loop {
            let start = self.lexer.offset();
            match self.lexer.rest() {
                [b'#', b'0'..=b'9', ..] => all.groups.push((self.group_number()?, start)),
                [b'"', ..] => {
                    let (name, value) = self.string_attribute()?;
                    if keyword(&name).is_some() || Valued::called(&name).is_some() {
                        return Err(self.unsupported(
                            start,
                            format_args!("a string attribute called {name:?}"),
                        ));
                    }
                    match STRINGS.iter().find(|row| row.1 == name) {
                        Some(row) => all.named.insert(row.0, StringAttr::new(value)),
                        None => all.passthrough.push(entry(&name, &value)),
                    }
                }
                _ if self
                    .word_attribute(&mut all)
                    .map_err(|problem| self.lexer.place(start, problem))? => {}
                _ => return Ok(all),
            }
        }
    }

    fn word_attribute(&mut self, all: &mut Attributes) -> Result<bool> {
        let known = |word| keyword(word).or(Valued::called(word).map(|valued| valued.word));
        let Some(word) = self.lexer.eat_word_with(known) else { return Ok(false) };
        match Valued::called(word).filter(|_| keyword(word).is_none() || self.lexer.at("(")) {
            Some(valued) => {
                let text = if self.lexer.eat("=") {
                    self.lexer.number()?
                } else {
                    self.lexer.parenthesized()?
                };
                // A bare number in `passthrough` would be LLVM's encoding.
                let value = (valued.encode)(text).filter(|&bits| (valued.decode)(bits).is_some());
                let value =
                    value.ok_or_else(|| error!("`{word}` cannot have the argument {text:?}"))?;
                let is_number = text.parse::<u64>().is_ok();
                all.passthrough.push(entry(
                    word,
                    &if is_number { value.to_string() } else { text.to_owned() },
                ));
            }
            None => match FLAGS.iter().find(|row| row.1 == word) {
                Some(row) => all.named.insert(row.0, UnitAttr),
                None => all.passthrough.push(string_attr(word)),
            },
        }
        Ok(true)
    }

    fn group_number(&mut self) -> Result<u32> {
        match (self.lexer.offset(), self.lexer.name(b'#')?) {
            (_, Name::Number(number)) => Ok(number),
            (start, _) => {
                Err(self.lexer.error_at(start, "expected the number of an attribute group"))
            }
        }
    }

    /// Reads what follows the word `attributes`.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        let number = self.group_number()?;
        ["=", "{"].iter().try_for_each(|token| self.lexer.expect(token))?;
        let attributes = self.function_attributes()?;
        if let Some(word) = self.lexer.peek_word() {
            return Err(
                self.unsupported(self.lexer.offset(), format_args!("the attribute `{word}`"))
            );
        }
        ensure!(attributes.groups.is_empty(), "an attribute group cannot hold another");
        ensure!(
            self.groups.defined.insert(number, attributes).is_none(),
            "`#{number}` is defined twice"
        );
        self.lexer.expect("}")
    }

    /// Gives `op` its attributes. Those of groups follow at the end of the text.
    pub(super) fn give_attributes(&mut self, op: Ptr<Operation>, attributes: Attributes) {
        if !attributes.named.is_empty() || !attributes.passthrough.is_empty() {
            ir::edit_attributes(self.ctx, op, |all| attributes.add_to(all));
        }
        self.groups
            .uses
            .extend(attributes.groups.into_iter().map(|(number, offset)| (op, number, offset)));
    }

    pub(super) fn apply_groups(&mut self) {
        for (op, number, offset) in std::mem::take(&mut self.groups.uses) {
            let group = self.groups.defined.entry(number).or_insert_with(|| {
                self.errors
                    .push(self.lexer.error_at(offset, format!("`#{number}` is not defined")));
                Attributes::default()
            });
            ir::edit_attributes(self.ctx, op, |all| group.add_to(all));
        }
    }
}
