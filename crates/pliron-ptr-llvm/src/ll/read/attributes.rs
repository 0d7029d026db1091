//! The attributes of parameters, results, functions and calls.

use pliron_ptr_syntax::builtin::{VerbatimAttr, string_attr};

use super::lexer::Name;
use super::upgrade::attributes::{Memory, each_target_memory};
use super::{Mode, Reader};
use crate::ir::attributes::{self, Attribute};
use crate::ir::function_attribute::{Valued, keyword};
use crate::ir::parameter_attribute::{self as parameter, Form, ParameterAttribute};
use crate::prelude::*;

/// The attributes of a function, call or global.
#[derive(Default)]
pub(super) struct Attributes {
    named: DictionaryAttr,
    /// Each `#7`, and where it stands.
    groups: SmallVec<[(u32, usize); 1]>,
    /// About how many bytes a copy takes.
    size: usize,
}

/// The groups, which a text defines after their uses.
#[derive(Default)]
pub(super) struct Groups {
    defined: FxHashMap<u32, Attributes>,
    uses: Vec<(Ptr<Operation>, u32, usize)>,
}

impl Reader<'_, '_> {
    /// Reads the attributes of a parameter, argument or result.
    pub(super) fn parameter_attributes(&mut self) -> Result<DictionaryAttr> {
        let (mut facts, mut strings) = (DictionaryAttr::default(), Vec::new());
        let pointee = self.pointee();
        loop {
            let start = self.lexer.offset();
            if self.lexer.peek() == b'"' {
                let (name, value) = self.string_attribute()?;
                strings.push(Attribute::String(&name, &value).entry());
                continue;
            }
            let Some(attribute) = self.lexer.eat_word_with(ParameterAttribute::called) else {
                break;
            };
            // With a size, LLVM 23 says less than LLVM 22 can.
            if self.lexer.at("(") && attribute.word() == "dead_on_return" {
                let (name, bytes) = self.sized_hint(attribute.word())?;
                facts.insert(name, bytes);
                continue;
            }
            let value = self
                .parameter_argument(attribute, pointee)
                .map_err(|problem| self.lexer.place(start, problem))?;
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

    fn parameter_argument(
        &mut self,
        attribute: &ParameterAttribute,
        pointee: Option<TypeHandle>,
    ) -> Result<AttrObj> {
        let word = attribute.word();
        Ok(match attribute.form {
            Form::Flag => UnitAttr.into(),
            Form::Number => {
                let number: u64 = if word == "align" && !self.lexer.at("(") {
                    self.lexer.integer()?
                } else {
                    self.lexer
                        .parenthesized()?
                        .parse()
                        .map_err(|_| error!("`{word}` needs a number"))?
                };
                integer_attr(self.ctx, integer_type(self.ctx, 64), number.into())
            }
            Form::Type => {
                // Before LLVM 12, it is that of the typed pointer.
                if let Some(pointee) = pointee.filter(|_| !self.lexer.at("(")) {
                    return Ok(TypeAttr::new(pointee).into());
                }
                let ty = self.lexer.expect("(").and_then(|()| self.ty())?;
                self.lexer.expect(")").map(|()| TypeAttr::new(ty).into())?
            }
            Form::Range => {
                let ty = self.lexer.expect("(").and_then(|()| self.ty())?;
                let width =
                    integer_width(self.ctx, ty).ok_or_else(|| self.wrong_type("a range", ty))?;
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
        Ok((self.utf8()?, if self.lexer.eat("=") { self.utf8()? } else { String::new() }))
    }

    /// Reads the attributes of a function, call or global.
    pub(super) fn function_attributes(&mut self) -> Result<Attributes> {
        let (mut all, mut memory) = (Attributes::default(), Memory::default());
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
                    let attribute = match (&*name, &*value) {
                        // LLVM 10 and before had a string for it.
                        ("null-pointer-is-valid", "true") => {
                            Attribute::Keyword("null_pointer_is_valid")
                        }
                        _ => Attribute::String(&name, &value),
                    };
                    attribute.add_to(&mut all.named);
                }
                _ => match self
                    .keyword_attribute()
                    .map_err(|problem| self.lexer.place(start, problem))?
                {
                    Some(attribute) if memory.takes(attribute) => {}
                    Some(attribute) => attribute.add_to(&mut all.named),
                    None => {
                        let is_newer = self.newer_attribute(&mut all.named);
                        if !is_newer.map_err(|problem| self.lexer.place(start, problem))? {
                            break;
                        }
                    }
                },
            }
            all.size += 64 + self.lexer.offset() - start;
        }
        if let Some(attribute) = memory.attribute() {
            attribute.add_to(&mut all.named);
        }
        Ok(all)
    }

    /// Reads one of LLVM's own attributes, if one comes next.
    fn keyword_attribute(&mut self) -> Result<Option<Attribute<'static>>> {
        let known = |word| keyword(word).or_else(|| Some(Valued::called(word)?.word));
        let Some(name) = self.lexer.eat_word_with(known) else { return Ok(None) };
        let valued = Valued::called(name).filter(|_| keyword(name).is_none() || self.lexer.at("("));
        let Some(valued) = valued else { return Ok(Some(Attribute::Keyword(name))) };
        let text =
            if self.lexer.eat("=") { self.lexer.number()? } else { self.lexer.parenthesized()? };
        let bits = (valued.encode)(text).or_else(|| (valued.encode)(&each_target_memory(text)));
        let attribute = Attribute::valued(valued, bits);
        ensure!(attribute.is_some(), "`{name}` cannot have the argument {text:?}");
        Ok(attribute)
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
        if self.groups.defined.insert(number, attributes).is_some() {
            return Err(ErrorKind::Redefined(format!("#{number}")).into());
        }
        self.lexer.expect("}")
    }

    /// Gives `op` its attributes. Those of groups follow at the end of the text.
    pub(super) fn give_attributes(&mut self, op: Ptr<Operation>, given: Attributes) {
        if !given.named.is_empty() {
            ir::edit_attributes(self.ctx, op, |all| attributes::merge(all, given.named));
        }
        self.groups.uses.extend(given.groups.into_iter().map(|(number, at)| (op, number, at)));
    }

    pub(super) fn apply_groups(&mut self) {
        for (op, number, offset) in std::mem::take(&mut self.groups.uses) {
            let group = self.groups.defined.entry(number).or_insert_with(|| {
                self.errors
                    .push(self.lexer.place(offset, ErrorKind::Undefined(format!("#{number}"))));
                Attributes::default()
            });
            ir::edit_attributes(self.ctx, op, |all| attributes::merge(all, group.named.clone()));
            let size = group.size;
            if let Err(problem) = self.spend(size) {
                return self.errors.push(self.lexer.place(offset, problem));
            }
        }
        if self.mode != Mode::Part {
            let groups = self.groups.defined.iter();
            self.original.groups.extend(groups.map(|(&number, it)| (number, it.named.clone())));
            self.original.groups.sort_unstable_by_key(|group| group.0);
        }
    }
}
