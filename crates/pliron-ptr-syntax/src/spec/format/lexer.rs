//! Splits a format into tokens, and resolves the names in it.

use super::Item;
use crate::spec::OpSpec;
use crate::spec::fault::{position, same, starts_with};

#[derive(Clone, Copy)]
pub(super) enum Token {
    Item(Item),
    Open,
    Or,
    CloseOptional,
    CloseAnyOrder,
    End,
    /// A name that the op does not have.
    Unknown(&'static str),
    Malformed,
}

pub(super) struct Lexer<'s> {
    spec: &'s OpSpec,
    pub(super) rest: &'static str,
    pub(super) successors: usize,
}

impl<'s> Lexer<'s> {
    pub(super) const fn new(spec: &'s OpSpec, text: &'static str) -> Self {
        Self { spec, rest: text, successors: 0 }
    }

    /// Says whether there was any.
    pub(super) const fn skip_space(&mut self) -> bool {
        let before = self.rest.len();
        self.rest = self.rest.trim_ascii_start();
        self.rest.len() < before
    }

    pub(super) const fn token(&mut self) -> Token {
        match self.rest.as_bytes() {
            [] => Token::End,
            [b'{', ..] => self.skip(1, Token::Open),
            [b'|', ..] => self.skip(1, Token::Or),
            [b'}', b'?', ..] => self.skip(2, Token::CloseOptional),
            [b'}', b'*', ..] => self.skip(2, Token::CloseAnyOrder),
            [b'}' | 0x80.., ..] => Token::Malformed,
            [b'^', ..] => {
                self.successors += 1;
                self.skip(1, Token::Item(Item::Successor(self.successors - 1)))
            }
            [b'-', b'>', ..] => Token::Item(Item::Punctuation(self.take(2))),
            _ if self.eat("$") => self.variable(),
            _ if self.eat("type($") => self.types(false),
            _ if self.eat("signature($") => self.types(true),
            _ if self.eat("attr-dict-with-keyword") => Token::Item(Item::AttrDictWithKeyword),
            _ if self.eat("attr-dict") => Token::Item(Item::AttrDict),
            _ => match self.word() {
                word if word.is_empty() => Token::Item(Item::Punctuation(self.take(1))),
                word => Token::Item(Item::Keyword(word)),
            },
        }
    }

    const fn variable(&mut self) -> Token {
        let (name, spec) = (self.word(), self.spec);
        if let Some(at) = position!(spec.props, |prop| same(prop.name(), name)) {
            Token::Item(Item::Prop(&spec.props[at]))
        } else if let Some(group) = spec.group_named(name) {
            Token::Item(Item::Operands(group))
        } else if let Some(at) = position!(spec.region_names, |own| same(own, name)) {
            Token::Item(Item::Region(at))
        } else {
            Token::Unknown(name)
        }
    }

    const fn types(&mut self, is_signature: bool) -> Token {
        let name = self.word();
        if !self.eat(")") {
            return Token::Malformed;
        }
        let result = position!(self.spec.results.as_slice(), |own| same(own.name, name));
        match (self.spec.group_named(name), result, is_signature) {
            (Some(group), _, true) => Token::Item(Item::Signature(group)),
            (Some(group), _, false) => Token::Item(Item::OperandTypes(group)),
            (None, Some(group), false) => Token::Item(Item::ResultTypes(group)),
            _ => Token::Unknown(name),
        }
    }

    const fn take(&mut self, length: usize) -> &'static str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    const fn skip(&mut self, length: usize, token: Token) -> Token {
        self.take(length);
        token
    }

    const fn eat(&mut self, prefix: &str) -> bool {
        let is_next = starts_with(self.rest, prefix);
        if is_next {
            self.take(prefix.len());
        }
        is_next
    }

    const fn word(&mut self) -> &'static str {
        let bytes = self.rest.as_bytes();
        match position!(bytes, |byte| !byte.is_ascii_alphanumeric() && *byte != b'_') {
            Some(end) => self.take(end),
            None => self.take(bytes.len()),
        }
    }
}
