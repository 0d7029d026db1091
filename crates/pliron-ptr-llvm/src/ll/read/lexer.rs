//! The tokens of LLVM IR text.
//!
//! There is no token stream: the reader asks for what it expects next, and each method skips the
//! white space and comments after what it reads. Names and strings borrow from the text unless
//! they hold escapes.

use std::borrow::Cow;
use std::fmt::Display;

use pliron::context::Context;
use pliron::location::{Location, Source as File};
use pliron_ptr_syntax::location::in_file;
use pliron_ptr_syntax::parse::{LineCursor, Source};
use pliron_ptr_syntax::{Diagnostic, Result, limits};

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

/// A position in a text that is being read.
pub(crate) struct Lexer<'a> {
    text: &'a str,
    /// The start of the next token.
    position: usize,
    previous_end: usize,
    file: File,
    lines: LineCursor,
    depth: usize,
}

/// Which bytes are letters, digits or among the `others`.
const fn alphanumeric_or(others: &[u8]) -> [bool; 256] {
    let (mut table, mut at) = ([false; 256], 0);
    while at < table.len() {
        table[at] |= (at as u8).is_ascii_alphanumeric();
        if at < others.len() {
            table[others[at] as usize] = true;
        }
        at += 1;
    }
    table
}

fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = alphanumeric_or(b"_");
    TABLE[usize::from(byte)]
}

fn is_name_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = alphanumeric_or(b"_.-$");
    TABLE[usize::from(byte)]
}

fn run(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !test(byte)).unwrap_or(bytes.len())
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(ctx: &Context, source: Source<'a>) -> Self {
        let (file, lines) = (File::new_from_file(ctx, source.name()), LineCursor::new(source));
        let mut lexer =
            Self { text: source.text(), position: 0, previous_end: 0, file, lines, depth: 0 };
        lexer.advance(0);
        lexer
    }

    /// Where the next token starts.
    pub(crate) fn offset(&self) -> usize {
        self.position
    }

    /// Goes to an [`offset`](Self::offset).
    pub(crate) fn seek(&mut self, offset: usize) {
        self.position = offset;
        self.advance(0);
    }

    /// The text from the next token on.
    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    /// Moves past `length` bytes and whatever is no token after them.
    #[inline]
    fn advance(&mut self, length: usize) {
        self.position += length;
        self.previous_end = self.position;
        self.position += usize::from(self.peek() == b' ');
        if matches!(self.peek(), 0..=b' ' | b';' | b'/') {
            self.skip_blanks();
        }
    }

    fn skip_blanks(&mut self) {
        let (bytes, mut position) = (self.text.as_bytes(), self.position);
        loop {
            position += match bytes.get(position) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => 1,
                Some(b';') => run(&bytes[position..], |byte| !matches!(byte, b'\n' | b'\r')),
                // A comment that is never closed stays, as a token that nothing accepts.
                Some(b'/') if bytes.get(position + 1) == Some(&b'*') => {
                    let Some(length) = self.text[position + 2..].find("*/") else { break };
                    length + 4
                }
                _ => break,
            };
        }
        self.position = position;
    }

    fn take(&mut self, length: usize) -> &'a str {
        let token = &self.text[self.position..self.position + length];
        self.advance(length);
        token
    }

    /// The first byte of the next token; 0 at the end.
    #[inline]
    pub(crate) fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.position).copied().unwrap_or(0)
    }

    pub(crate) fn at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Whether the text goes on with exactly these bytes.
    #[inline]
    pub(crate) fn at(&self, punctuation: &str) -> bool {
        self.rest().starts_with(punctuation.as_bytes())
    }

    #[inline]
    pub(crate) fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    #[inline]
    pub(crate) fn expect(&mut self, punctuation: &str) -> Result<()> {
        match self.eat(punctuation) {
            true => Ok(()),
            false => Err(self.expected(format_args!("`{punctuation}`"))),
        }
    }

    /// The next token, if it is a bare word such as `load`, `i32` or the `c` of `c"text"`.
    #[inline]
    pub(crate) fn peek_word(&self) -> Option<&'a str> {
        let length = run(self.rest(), is_word_byte);
        (length > 0 && !self.peek().is_ascii_digit())
            .then(|| &self.text[self.position..self.position + length])
    }

    pub(crate) fn word(&mut self) -> Result<&'a str> {
        self.eat_word_with(Some).ok_or_else(|| self.expected("a word"))
    }

    /// Reads the next word if `lookup` knows it.
    pub(crate) fn eat_word_with<T>(
        &mut self,
        lookup: impl FnOnce(&'a str) -> Option<T>,
    ) -> Option<T> {
        let word = self.peek_word()?;
        lookup(word).inspect(|_| self.advance(word.len()))
    }

    #[inline]
    pub(crate) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at(keyword)
            && !self.rest().get(keyword.len()).is_some_and(|&byte| is_word_byte(byte))
            && self.eat(keyword)
    }

    pub(crate) fn expect_keyword(&mut self, keyword: &str) -> Result<()> {
        match self.eat_keyword(keyword) {
            true => Ok(()),
            false => Err(self.expected(format_args!("`{keyword}`"))),
        }
    }

    /// Reads `sigil` (one of `%@$#!^`) and the name or number after it.
    pub(crate) fn name(&mut self, sigil: u8) -> Result<Name<'a>> {
        let (start, after) = (self.position, self.rest().get(1..).unwrap_or_default());
        // Only the names of metadata have escapes outside quotes.
        let length = run(after, |byte| is_name_byte(byte) || byte == b'\\' && sigil == b'!');
        if self.peek() != sigil || length == 0 && after.first() != Some(&b'"') {
            return Err(self.expected(format_args!("a name after `{}`", char::from(sigil))));
        }
        self.position += 1;
        match after[0] {
            b'"' => self.string().map(Name::Text),
            b'0'..=b'9' => (self.take(length).parse().map(Name::Number)).map_err(|_| {
                self.error_at(start, "this is neither a name nor a number of 32 bits")
            }),
            _ => Ok(Name::Text(unescape(self.take(length).as_bytes()))),
        }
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
        Some(self.text[self.position + 1..].find('"')? + 2)
    }

    /// Reads a string in quotes, which may hold any bytes.
    pub(crate) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let length = self
            .string_length()
            .ok_or_else(|| self.error_at(self.position, "this string is never closed"))?;
        Ok(unescape(&self.take(length).as_bytes()[1..length - 1]))
    }

    /// Reads the text of a number of any kind: `-12`, `1.5e+00`, `0x3FF0`, `0xH3C00` or `u0xFF`.
    pub(crate) fn number(&mut self) -> Result<&'a str> {
        let rest = self.rest();
        let sign = usize::from(matches!(rest, [b'-' | b'+', ..] | [b'u' | b's', b'0', b'x', ..]));
        let digits_from = |start: usize| start + run(&rest[start..], |byte| byte.is_ascii_digit());
        let mut length = digits_from(sign);
        match rest[length..] {
            _ if length == sign => return Err(self.expected("a number")),
            [b'x', ..] => length += run(&rest[length..], is_word_byte),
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
        let (start, text) = (self.position, self.number()?);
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
        let start = self.position;
        let is_number = self.peek().is_ascii_digit();
        match self.integer() {
            Ok(count) if count <= limit => Ok(count),
            Err(problem) if !is_number => Err(problem),
            _ => {
                Err(self.error_at(start, format!("this is more {what} than the limit of {limit}")))
            }
        }
    }

    /// Moves past one word, string or other character.
    pub(crate) fn skip_token(&mut self) {
        let length = match self.peek() {
            b'"' => self.string_length(),
            _ => Some(run(self.rest(), is_name_byte)).filter(|&length| length > 0),
        };
        let character = self.text[self.position..].chars().next().map(char::len_utf8);
        self.advance(length.or(character).unwrap_or(0));
    }

    /// The text from `start` to the end of the last token.
    pub(crate) fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.previous_end.max(start)]
    }

    /// The next token, if it is all of a constant: a plain number, symbol or word.
    pub(crate) fn peek_atom(&self) -> &'a str {
        let length = run(self.rest(), |byte| is_name_byte(byte) || matches!(byte, b'@' | b'+'));
        &self.text[self.position..self.position + length]
    }

    /// Reads `(...)`, and gives what is inside.
    pub(crate) fn parenthesized(&mut self) -> Result<&'a str> {
        self.expect("(")?;
        let (start, mut depth) = (self.position, 0usize);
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
        let mut lines = self.text[start..].split_inclusive('\n');
        let first = lines.next().unwrap_or_default().len();
        let skipped: usize = lines.take_while(|line| !resumes(line)).map(str::len).sum();
        self.depth = 0;
        self.seek(start + first + skipped);
    }

    /// Goes one level deeper. Whatever recurses calls this first and [`leave`](Self::leave) last.
    pub(crate) fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let message = format!("nesting is deeper than the limit of {}", limits::NESTING);
            return Err(self.error_at(self.position, message));
        }
        Ok(())
    }

    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The location of an offset. It costs as much as the text since the last one asked for.
    pub(crate) fn location_at(&self, offset: usize) -> Location {
        let (line, column) = self.lines.seek(self.text, offset);
        in_file(self.file, line, column)
    }

    /// `problem`, placed at an offset unless it has a place.
    pub(crate) fn place(&self, offset: usize, problem: impl Into<Diagnostic>) -> Diagnostic {
        problem.into().at(&self.location_at(offset))
    }

    pub(crate) fn error_at(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        self.place(offset, Diagnostic::error(message))
    }

    /// The error "expected `what`, found ..." at the next token.
    #[cold]
    pub(crate) fn expected(&self, what: impl Display) -> Diagnostic {
        let rest = &self.text[self.position..];
        let Some(first) = rest.chars().next() else {
            let message = format!("expected {what}, found the end of the input");
            return self.error_at(self.previous_end, message);
        };
        if rest.starts_with("/*") {
            return self.error_at(self.position, "this comment is never closed");
        }
        let is_name = first.is_ascii_alphanumeric() || "%@$#!_".contains(first);
        let more = if is_name { run(&rest.as_bytes()[1..], is_name_byte).min(40) } else { 0 };
        let found =
            rest[..first.len_utf8() + more].escape_debug().to_string().replace("\\\"", "\"");
        self.error_at(self.position, format!("expected {what}, found `{found}`"))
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
