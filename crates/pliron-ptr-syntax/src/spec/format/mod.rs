//! Compiles a format string into the elements that the parser and the printer follow.

mod check;
mod lexer;

pub(super) use check::fault;
use lexer::{Lexer, Token};

use super::{OpSpec, Prop};
use crate::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    Punctuation(&'static str),
    Keyword(&'static str),
    Operands(usize),
    Prop(&'static Prop),
    OperandTypes(usize),
    ResultTypes(usize),
    Signature(usize),
    Successor(usize),
    Region(usize),
    AttrDict,
    AttrDictWithKeyword,
    Optional(&'static [Element]),
    AnyOrder(&'static [&'static [Element]]),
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

impl Format {
    /// Panics on a malformed format, which is a fault of the dialect and never of the input.
    pub(crate) fn compile(spec: &'static OpSpec, text: &'static str) -> Self {
        if !spec.is_checked {
            _ = spec.checked();
        }
        let mut inline = Vec::new();
        let (mut elements, _) = sequence(&mut Lexer::new(spec, text), &mut inline);
        elements[0].space_before = !text.starts_with('(');
        Self { elements, inline }
    }
}

/// The elements up to the end of a group or of the format, and the token that ends them.
fn sequence(lexer: &mut Lexer<'_>, inline: &mut Vec<&'static Prop>) -> (Vec<Element>, Token) {
    let mut elements = Vec::new();
    loop {
        let space_before = lexer.skip_space();
        let item = match lexer.token() {
            Token::Item(item) => item,
            Token::Open => group(lexer, inline),
            end => return (elements, end),
        };
        if let Item::Prop(prop) = item {
            inline.push(prop);
        }
        elements.push(Element { space_before, item });
    }
}

/// A format lives as long as the program, so its groups are leaked.
fn group(lexer: &mut Lexer<'_>, inline: &mut Vec<&'static Prop>) -> Item {
    let mut choices: Vec<&'static [Element]> = Vec::new();
    loop {
        let (elements, end) = sequence(lexer, inline);
        choices.push(elements.leak());
        match end {
            Token::Or => {}
            Token::CloseOptional => return Item::Optional(choices[0]),
            _ => return Item::AnyOrder(choices.leak()),
        }
    }
}
