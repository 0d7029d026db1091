//! The names, strings and numbers of LLVM IR. They borrow from the text unless they hold escapes.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::{Deref, DerefMut};

use pliron::location::Source as File;
use pliron_ptr_syntax::parse::{Cursor, Lexicon, Source, alphanumeric_or};

use crate::prelude::*;

/// What follows a sigil, or stands before a label's colon. `%1` and `%"1"` differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => String::from_utf8_lossy(text).escape_debug().fmt(f),
        }
    }
}

pub(crate) struct Llvm;

impl Lexicon for Llvm {
    const WORD: &[bool; 256] = &alphanumeric_or(b"_");
    const NAME: &[bool; 256] = &alphanumeric_or(b"_.-$");

    /// A comment that is never closed stays, as a token that nothing accepts.
    fn comment(text: &str) -> Option<usize> {
        if text.starts_with(';') {
            return Some(memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len()));
        }
        Some(text.strip_prefix("/*")?.find("*/")? + 4)
    }
}

/// A [`Cursor`] that also reads LLVM's tokens.
pub(crate) struct Lexer<'a> {
    cursor: Cursor<'a, Llvm>,
    pub(super) depth: usize,
}

impl<'a> Deref for Lexer<'a> {
    type Target = Cursor<'a, Llvm>;

    fn deref(&self) -> &Self::Target {
        &self.cursor
    }
}

impl DerefMut for Lexer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

fn is_name_byte(byte: u8) -> bool {
    Llvm::NAME[usize::from(byte)]
}

fn run(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !test(byte)).unwrap_or(bytes.len())
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(ctx: &Context, source: Source<'a>) -> Self {
        Self { cursor: Cursor::new(source, File::new_from_file(ctx, source.name())), depth: 0 }
    }

    /// Reads the next word if `lookup` knows it.
    pub(crate) fn eat_word_with<T>(
        &mut self,
        lookup: impl FnOnce(&'a str) -> Option<T>,
    ) -> Option<T> {
        let word = self.peek_word()?;
        lookup(word).inspect(|_| self.advance(word.len()))
    }

    /// Reads `sigil` (one of `%@$#!^`) and the name or number after it.
    pub(crate) fn name(&mut self, sigil: u8) -> Result<Name<'a>> {
        let (start, after) = (self.offset(), self.rest().get(1..).unwrap_or_default());
        // Only the names of metadata have escapes outside quotes.
        let length = run(after, |byte| is_name_byte(byte) || byte == b'\\' && sigil == b'!');
        if self.peek() != sigil || length == 0 && after.first() != Some(&b'"') {
            return Err(self.expected(format_args!("a name after `{}`", char::from(sigil))));
        }
        if after[0] == b'"' {
            self.advance(1);
            return self.string().map(Name::Text);
        }
        let name = &self.take(1 + length)[1..];
        if !after[0].is_ascii_digit() {
            return Ok(Name::Text(unescape(name.as_bytes())));
        }
        let wrong = |_| self.error_at(start, "this is neither a name nor a number of 32 bits");
        name.parse().map(Name::Number).map_err(wrong)
    }

    /// Reads `name:`, `"name":` or `7:` if that comes next.
    pub(crate) fn label(&mut self) -> Option<Name<'a>> {
        let (rest, is_quoted) = (self.rest(), self.peek() == b'"');
        let length = if is_quoted { self.string_length()? } else { run(rest, is_name_byte) };
        if length == 0 || rest.get(length) != Some(&b':') {
            return None;
        }
        let name = &self.take(length + 1)[..length];
        Some(match name.parse() {
            Ok(number) => Name::Number(number),
            _ if is_quoted => Name::Text(unescape(&name.as_bytes()[1..length - 1])),
            _ => Name::Text(name.as_bytes().into()),
        })
    }

    fn string_length(&self) -> Option<usize> {
        Some(memchr::memchr(b'"', self.rest().get(1..)?)? + 2)
    }

    /// Reads a string in quotes, which may hold any bytes.
    pub(crate) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let length = self
            .string_length()
            .ok_or_else(|| self.error_at(self.offset(), "this string is never closed"))?;
        Ok(unescape(&self.take(length).as_bytes()[1..length - 1]))
    }

    /// Reads the text of a number of any kind: `-12`, `1.5e+00`, `0x3FF0`, `0xH3C00`, `u0xFF`,
    /// `0x1.8p3` or `+nan(0x5)`.
    pub(crate) fn number(&mut self) -> Result<&'a str> {
        let rest = self.rest();
        let has_sign = matches!(rest, [b'-' | b'+', ..] | [b'u' | b's' | b'f', b'0', b'x', ..]);
        let sign = usize::from(has_sign);
        let word_from =
            |start: usize| start + run(&rest[start..], |byte| Llvm::WORD[usize::from(byte)]);
        let digits_from = |start: usize| start + run(&rest[start..], |byte| byte.is_ascii_digit());
        let mut length = digits_from(sign);
        match rest[length..] {
            [b'i' | b'n' | b'q' | b's', ..] if length == 1 && has_sign => {
                length = word_from(length);
                if rest.get(length) == Some(&b'(') {
                    length = word_from(length + 1);
                    length += usize::from(rest.get(length) == Some(&b')'));
                }
            }
            _ if length == sign => return Err(self.expected("a number")),
            [b'x', ..] => {
                length = word_from(length);
                if rest.get(length) == Some(&b'.') {
                    length = word_from(length + 1);
                    if let [b'p' | b'P', b'+' | b'-', ..] = rest[length - 1..] {
                        length = digits_from(length + 1);
                    }
                }
            }
            [b'.', ..] => {
                length = digits_from(length + 1);
                if let [b'e' | b'E', b'+' | b'-' | b'0'..=b'9', ..] = rest[length..] {
                    length = digits_from(length + 2);
                }
            }
            _ => {}
        }
        Ok(self.take(length))
    }

    /// Reads an integer that fits `T`.
    pub(crate) fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let (start, text) = (self.offset(), self.number()?);
        let value = match text.strip_prefix("u0x") {
            Some(digits) => i128::from_str_radix(digits, 16).ok(),
            None => text.parse::<u64>().map(i128::from).or_else(|_| text.parse()).ok(),
        };
        value
            .and_then(|value| value.try_into().ok())
            .ok_or_else(|| self.error_at(start, "expected an integer that is in range"))
    }

    /// Reads a number of `what` that is at most `limit`.
    pub(crate) fn count(&mut self, what: &str, limit: u64) -> Result<u64> {
        let start = self.offset();
        let is_number = self.peek().is_ascii_digit();
        match self.integer() {
            Ok(count) if count <= limit => Ok(count),
            Err(problem) if !is_number => Err(problem),
            _ => Err(self.place(start, limits::exceeded(format!("this is more {what}"), limit))),
        }
    }

    /// Moves past one word, string or other character.
    pub(crate) fn skip_token(&mut self) {
        let length = match self.peek() {
            b'"' => self.string_length(),
            _ => Some(run(self.rest(), is_name_byte)).filter(|&length| length > 0),
        };
        self.skip(length);
    }

    /// The next token, if it is all of a constant: a plain number, symbol or word.
    pub(crate) fn peek_atom(&self) -> &'a str {
        let length = run(self.rest(), |byte| is_name_byte(byte) || matches!(byte, b'@' | b'+'));
        &self.text_from(self.offset())[..length]
    }

    /// Reads `(...)`, and gives what is inside.
    pub(crate) fn parenthesized(&mut self) -> Result<&'a str> {
        self.expect("(")?;
        let (start, mut depth) = (self.offset(), 0usize);
        while depth > 0 || !self.at(")") {
            match self.peek() {
                b'(' => depth += 1,
                b')' => depth -= 1,
                b'{' | b'}' | b'%' | b'@' | 0 => return Err(self.expected("`)`")),
                _ => {}
            }
            self.skip_token();
        }
        let inside = self.since(start);
        self.expect(")").map(|()| inside)
    }

    /// After an error, goes to the first line after `start` that `resumes`.
    pub(crate) fn recover(&mut self, start: usize, resumes: impl Fn(&str) -> bool) {
        let mut lines = self.text_from(start).split_inclusive('\n');
        let first = lines.next().unwrap_or_default().len();
        let skipped: usize = lines.take_while(|line| !resumes(line)).map(str::len).sum();
        self.depth = 0;
        self.seek(start + first + skipped);
    }

    /// Goes one level deeper. Whatever recurses calls this first and [`leave`](Self::leave) last.
    pub(crate) fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(
                self.place(self.offset(), limits::exceeded("nesting is deeper", limits::NESTING))
            );
        }
        Ok(())
    }

    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }
}

/// As in LLVM, a backslash that starts no escape stands for itself.
fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return text.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(&first) = text.first() {
        let (byte, used) = match *text {
            [b'\\', b'\\', ..] => (first, 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((first, 1), |(high, low)| (high << 4 | low, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        text = &text[used..];
    }
    bytes.into()
}
