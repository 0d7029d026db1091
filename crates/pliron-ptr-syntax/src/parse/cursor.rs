//! What readers of MLIR and of LLVM IR share: a position in a text, punctuation, words and errors.

use core::fmt::Display;
use core::marker::PhantomData;

use pliron::location::Source as File;

use super::Source;
use super::location::LineCursor;
use crate::prelude::*;

/// What the words and comments of a language are.
pub trait Lexicon {
    /// The bytes that a bare word may have, from [`alphanumeric_or`].
    const WORD: &[bool; 256];
    /// The bytes that a name after a sigil may have.
    const NAME: &[bool; 256] = Self::WORD;

    /// The length of the comment that `text` starts with, if any. A comment starts with `/` or `;`.
    fn comment(text: &str) -> Option<usize>;
}

/// Which bytes are letters, digits or among the `others`. A table is quicker than comparisons.
pub const fn alphanumeric_or(others: &[u8]) -> [bool; 256] {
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

/// A position in a text of the language `L`.
///
/// There is no token stream: a reader asks for what it expects next, and each method skips the
/// white space and comments after what it reads.
#[derive(Debug)]
pub struct Cursor<'a, L> {
    pub(super) text: &'a str,
    /// The start of the next token.
    pub(super) position: usize,
    /// The end of the previous token.
    pub(super) previous_end: usize,
    pub(super) lines: LineCursor,
    file: File,
    lexicon: PhantomData<L>,
}

impl<'a, L: Lexicon> Cursor<'a, L> {
    /// A cursor at the first token of `source`, whose locations are in `file`.
    pub fn new(source: Source<'a>, file: File) -> Self {
        let (text, lines) = (source.text, LineCursor::new(source));
        let mut cursor =
            Self { text, position: 0, previous_end: 0, lines, file, lexicon: PhantomData };
        cursor.advance(0);
        cursor
    }

    /// Where the next token starts, for a later [`error_at`](Self::error_at).
    pub fn offset(&self) -> usize {
        self.position
    }

    /// Goes to the first token at or after `offset`.
    pub fn seek(&mut self, offset: usize) {
        self.position = offset;
        self.advance(0);
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    /// The text from `offset` on.
    pub fn text_from(&self, offset: usize) -> &'a str {
        &self.text[offset..]
    }

    /// The text from `start` to the end of the last token that was read.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.previous_end.max(start)]
    }

    /// Moves past `length` bytes, and the white space and comments after them.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.position += length;
        self.previous_end = self.position;
        self.position += usize::from(self.peek() == b' ');
        if matches!(self.peek(), 0..=b' ' | b';' | b'/') {
            self.skip_blanks();
        }
    }

    fn skip_blanks(&mut self) {
        let mut position = self.position;
        while let Some(length) = match self.text.as_bytes().get(position) {
            Some(b' ' | b'\n' | b'\t' | b'\r') => Some(1),
            Some(b';' | b'/') => L::comment(&self.text[position..]),
            _ => None,
        } {
            position += length;
        }
        self.position = position;
    }

    /// Reads the next `length` bytes as a token.
    pub fn take(&mut self, length: usize) -> &'a str {
        let token = &self.text[self.position..self.position + length];
        self.advance(length);
        token
    }

    /// The first byte of the next token; 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.position).copied().unwrap_or(0)
    }

    /// Whether no token is left.
    pub fn at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Whether this punctuation comes next.
    #[inline]
    pub fn at(&self, punctuation: &str) -> bool {
        let (rest, wanted) = (self.rest(), punctuation.as_bytes());
        // A loop beats a call to memcmp for the few bytes that this is given.
        rest.len() >= wanted.len() && rest.iter().zip(wanted).all(|(a, b)| a == b)
    }

    /// Reads this punctuation if it comes next.
    #[inline]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    /// Reads this punctuation.
    #[inline]
    pub fn expect(&mut self, punctuation: &str) -> Result<()> {
        if self.eat(punctuation) {
            Ok(())
        } else {
            Err(self.expected(format_args!("`{punctuation}`")))
        }
    }

    /// The next token, if it is a bare word.
    #[inline]
    pub fn peek_word(&self) -> Option<&'a str> {
        let length = || self.rest().iter().take_while(|&&byte| L::WORD[usize::from(byte)]).count();
        (self.peek().is_ascii_alphabetic() || self.peek() == b'_')
            .then(|| &self.text[self.position..self.position + length()])
    }

    /// Reads a bare word.
    pub fn word(&mut self) -> Result<&'a str> {
        let word = self.peek_word().ok_or_else(|| self.expected("a word"))?;
        Ok(self.take(word.len()))
    }

    /// Reads this word if it comes next.
    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at(keyword)
            && !self.rest().get(keyword.len()).is_some_and(|&byte| L::WORD[usize::from(byte)])
            && self.eat(keyword)
    }

    /// Reads this word.
    pub fn expect_keyword(&mut self, keyword: &str) -> Result<()> {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(self.expected(format_args!("`{keyword}`")))
        }
    }

    /// Moves past a token of this length, or else past one character.
    pub fn skip(&mut self, length: Option<usize>) {
        let character = || self.text[self.position..].chars().next().map(char::len_utf8);
        self.advance(length.or_else(character).unwrap_or(0));
    }

    /// The location of an [`offset`](Self::offset). It costs as much as the text since the last one.
    pub fn location_at(&self, offset: usize) -> Location {
        let mark = self.lines.mark(self.text, offset);
        crate::location::in_file(self.file, mark.line, mark.column)
    }

    /// An error at an [`offset`](Self::offset).
    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        self.place(offset, Diagnostic::error(message))
    }

    /// `problem`, placed at an [`offset`](Self::offset) unless it has a place.
    pub fn place(&self, offset: usize, problem: impl Into<Diagnostic>) -> Diagnostic {
        problem.into().at(&self.location_at(offset))
    }

    /// The error "expected `what`, found ..." at the next token.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Diagnostic {
        let rest = &self.text[self.position..];
        let Some(first) = rest.chars().next() else {
            let message = format!("expected {what}, found the end of the input");
            return self.error_at(self.previous_end, message);
        };
        if rest.starts_with("/*") && L::comment("/**/").is_some() {
            return self.error_at(self.position, "this comment is never closed");
        }
        let is_name = first.is_alphanumeric() || "%@^$#!_".contains(first);
        let more = rest[first.len_utf8()..].bytes().take(40);
        let more = more.take_while(|&byte| is_name && L::NAME[usize::from(byte)]).count();
        let found =
            rest[..first.len_utf8() + more].escape_debug().to_string().replace("\\\"", "\"");
        self.error_at(self.position, format!("expected {what}, found `{found}`"))
    }
}
