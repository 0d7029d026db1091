//! Compiles a format string into the elements that the parser and the printer follow.

use super::{OpSpec, Prop};
use crate::prelude::*;

#[derive(Debug)]
pub(crate) enum Item {
    Punctuation(&'static str),
    Keyword(&'static str),
    Operands(usize),
    Prop(&'static Prop),
    OperandTypes(usize),
    ResultTypes(usize),
    Signature(usize),
    Successor(usize),
    AttrDict,
    Optional(Vec<Element>),
    AnyOrder(Vec<Vec<Element>>),
}

#[derive(Debug)]
pub(crate) struct Element {
    pub(crate) space_before: bool,
    pub(crate) item: Item,
}

#[derive(Debug)]
pub(crate) struct Format {
    pub(crate) elements: Vec<Element>,
    /// The properties that the format names, which `attr-dict` leaves out.
    pub(crate) inline: Vec<&'static Prop>,
}

struct Compiler {
    spec: &'static OpSpec,
    rest: &'static str,
    successors: usize,
    inline: Vec<&'static Prop>,
}

impl Format {
    /// Panics on a malformed format, which is a fault of the dialect and never of the input.
    pub(crate) fn compile(spec: &'static OpSpec, text: &'static str) -> Self {
        let mut compiler = Compiler { spec, rest: text, successors: 0, inline: Vec::new() };
        let mut elements = compiler.sequence();
        assert!(
            compiler.rest.is_empty(),
            "the format of `{}` is malformed at `{}`",
            spec.name,
            compiler.rest
        );
        assert!(text.contains("attr-dict"), "the format of `{}` lacks `attr-dict`", spec.name);
        elements[0].space_before = !text.starts_with('(');
        Self { elements, inline: compiler.inline }
    }
}

impl Compiler {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'static str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'static str {
        self.take(
            self.rest
                .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .unwrap_or(self.rest.len()),
        )
    }

    fn operand(&self, name: &str) -> Option<usize> {
        self.spec.operands.iter().position(|group| group.name == name)
    }

    fn sequence(&mut self) -> Vec<Element> {
        let mut elements = Vec::new();
        loop {
            let space_before = self.rest.starts_with(char::is_whitespace);
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with(['}', '|']) {
                return elements;
            }
            let at = self.rest;
            let item = self.item().unwrap_or_else(|| {
                panic!("the format of `{}` is malformed at `{at}`", self.spec.name)
            });
            elements.push(Element { space_before, item });
        }
    }

    fn item(&mut self) -> Option<Item> {
        if self.eat("{") {
            let mut choices = vec![self.sequence()];
            while self.eat("|") {
                choices.push(self.sequence());
            }
            return if self.eat("}?") {
                choices.pop().map(Item::Optional)
            } else {
                self.eat("}*").then_some(Item::AnyOrder(choices))
            };
        }
        if self.eat("type($") {
            let name = self.word();
            let result = || {
                self.spec
                    .results
                    .iter()
                    .position(|result| result.name == name)
                    .map(Item::ResultTypes)
            };
            return self
                .operand(name)
                .map(Item::OperandTypes)
                .or_else(result)
                .filter(|_| self.eat(")"));
        }
        if self.eat("signature($") {
            let name = self.word();
            return self.operand(name).map(Item::Signature).filter(|_| self.eat(")"));
        }
        if self.eat("$") {
            let name = self.word();
            let prop = self.spec.props.iter().find(|prop| prop.name() == name);
            self.inline.extend(prop);
            return prop.map(Item::Prop).or(self.operand(name).map(Item::Operands));
        }
        if self.eat("^") {
            self.successors += 1;
            return Some(Item::Successor(self.successors - 1));
        }
        if self.eat("attr-dict") {
            return Some(Item::AttrDict);
        }
        Some(match self.word() {
            "" => Item::Punctuation(self.take(if self.rest.starts_with("->") { 2 } else { 1 })),
            word => Item::Keyword(word),
        })
    }
}
