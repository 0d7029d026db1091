//! MLIR's names and strings.

use alloc::borrow::Cow;

use super::{Lexicon, Parser, alphanumeric_or};
use crate::prelude::*;

/// The [`Lexicon`] of MLIR's text.
#[derive(Debug)]
pub struct Mlir;

impl Lexicon for Mlir {
    const WORD: &[bool; 256] = &alphanumeric_or(b"_$.");

    fn comment(text: &str) -> Option<usize> {
        let end = || memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        text.starts_with("//").then(end)
    }
}

/// A table, since [`angled_length`] tests most bytes of some files.
static AFFECTS_NESTING: [bool; 256] = {
    let (mut set, mut byte) = ([false; 256], 0);
    while byte < set.len() {
        set[byte] = matches!(
            byte as u8,
            b'<' | b'>' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'-' | b'"'
        );
        byte += 1;
    }
    set
};

pub(super) fn is_word_byte(byte: u8) -> bool {
    Mlir::WORD[usize::from(byte)]
}

impl<'a> Parser<'a> {
    /// Reads the next word, bare or in quotes, if `lookup` knows it.
    pub fn eat_word_with<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let length = match self.peek() {
            b'"' => string_length(self.rest())?,
            _ => self.peek_word()?.len(),
        };
        let value = lookup(self.text[self.position..self.position + length].trim_matches('"'))?;
        self.advance(length);
        Some(value)
    }

    /// Reads a name that starts with `sigil`, as values, blocks and aliases have, and gives it whole.
    pub(super) fn sigil_name(&mut self, sigil: u8, what: &str) -> Result<&'a str> {
        let after = self.rest().get(1..).unwrap_or_default();
        let length = match after.first() {
            Some(b'0'..=b'9') => after.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            _ => after.iter().take_while(|&&byte| is_word_byte(byte) || byte == b'-').count(),
        };
        if self.peek() != sigil || length == 0 {
            return Err(self.expected(what));
        }
        // The `-` of a following `->` is not part of the name.
        Ok(self.take(1 + length - usize::from(after[length - 1..].starts_with(b"->"))))
    }

    /// Reads a string in quotes, which may hold any bytes.
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let start = self.position;
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let length = string_length(self.rest())
            .ok_or_else(|| self.error_at(start, "this string does not end on its line"))?;
        let mut body = &self.take(length).as_bytes()[1..length - 1];
        if !body.contains(&b'\\') {
            return Ok(Cow::Borrowed(body));
        }
        let mut bytes = Vec::with_capacity(body.len());
        while let Some(&first) = body.first() {
            let (byte, used) = match body {
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', escaped @ (b'\\' | b'"'), ..] => (*escaped, 2),
                [b'\\', digits @ ..] => {
                    let unknown = || {
                        self.error_at(start + length - 1 - body.len(), "unknown escape in a string")
                    };
                    (digits.get(..2).and_then(hex_byte).ok_or_else(unknown)?, 3)
                }
                _ => (first, 1),
            };
            bytes.push(byte);
            body = &body[used..];
        }
        Ok(Cow::Owned(bytes))
    }

    /// Reads a string in quotes that is UTF-8.
    pub fn text_string(&mut self) -> Result<String> {
        let start = self.position;
        String::from_utf8(self.string()?.into_owned())
            .map_err(|_| self.error_at(start, "this string must be UTF-8"))
    }

    /// Reads `@name` or `@"any name"`.
    pub fn symbol(&mut self) -> Result<Identifier> {
        if self.peek() != b'@' {
            return Err(self.expected("a symbol, such as `@name`"));
        }
        self.position += 1;
        let name = if self.peek() == b'"' {
            symbol::escape(self.string()?)
        } else {
            symbol::escape(self.word()?)
        };
        self.index.iter_mut().for_each(|index| index.note_use(&name));
        Ok(name)
    }

    /// Moves past one token, or past one byte of a token that only a dialect knows.
    pub(super) fn skip_token(&mut self) {
        let length = match self.peek() {
            b'"' => string_length(self.rest()),
            _ => self.peek_word().map(str::len),
        };
        self.skip(length);
    }

    /// Reads `<...>` without looking at what is in it.
    pub(super) fn angled_text(&mut self) -> Result<&'a str> {
        let length = angled_length(self.rest())
            .ok_or_else(|| self.error_at(self.position, "this `<` is never closed"))?;
        Ok(self.take(length))
    }
}

pub(super) fn hex_byte(digits: &[u8]) -> Option<u8> {
    digits
        .iter()
        .try_fold(0, |byte, &digit| Some(byte << 4 | char::from(digit).to_digit(16)? as u8))
}

/// The length of the string that `text` starts with, quotes included.
pub(super) fn string_length(text: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        length += memchr::memchr3(b'"', b'\n', b'\\', text.get(length..)?)?;
        match text[length] {
            b'"' => return Some(length + 1),
            b'\n' => return None,
            _ => length += 2,
        }
    }
}

/// The length of the `<...>` that `text` starts with.
pub(super) fn angled_length(text: &[u8]) -> Option<usize> {
    let (mut length, mut depth) = (0, 0usize);
    loop {
        length +=
            text.get(length..)?.iter().position(|&byte| AFFECTS_NESTING[usize::from(byte)])?;
        length += match &text[length..] {
            [b'>', b'=', ..] if depth > 1 => 2,
            [b'-', b'>', ..] | [b'<', b'=', ..] => 2,
            [b'<' | b'(' | b'[' | b'{', ..] => {
                depth += 1;
                1
            }
            [b'>' | b')' | b']' | b'}', ..] if depth <= 1 => return Some(length + 1),
            [b'>' | b')' | b']' | b'}', ..] => {
                depth -= 1;
                1
            }
            rest @ [b'"', ..] => string_length(rest)?,
            _ => 1,
        };
    }
}
