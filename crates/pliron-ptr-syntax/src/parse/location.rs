//! `loc(...)`, and the lines and columns of the text itself.

use core::cell::Cell;

use memchr::{memchr_iter, memrchr};
use pliron::location::Source;

use super::Parser;
use super::alias::Meaning;
use crate::location::{Pair, in_file};
use crate::prelude::*;

/// An offset with its line and column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub(super) offset: usize,
    pub(super) line: u32,
    pub(super) column: u32,
}

/// Turns offsets into lines by counting from the offset that it was last asked for.
#[derive(Debug)]
pub(super) struct LineCursor(Cell<Mark>);

impl LineCursor {
    /// A cursor at the start of `source`.
    pub(super) fn new(source: super::Source<'_>) -> Self {
        Self(Cell::new(Mark { offset: 0, line: source.first_line, column: 1 }))
    }

    pub(super) fn mark(&self, text: &str, offset: usize) -> Mark {
        let (text, last) = (text.as_bytes(), self.0.get());
        let mut mark = Mark { offset, ..last };
        let mut line_start = last.offset + 1 - last.column as usize;
        if offset < line_start {
            mark.line -= memchr_iter(b'\n', &text[offset..line_start]).count() as u32;
            line_start = memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1);
        }
        for newline in memchr_iter(b'\n', &text[last.offset.min(offset)..offset]) {
            (mark.line, line_start) = (mark.line + 1, last.offset + newline + 1);
        }
        mark.column = (offset - line_start) as u32 + 1;
        self.0.set(mark);
        mark
    }

    pub(super) fn restore(&self, mark: Mark) {
        self.0.set(mark);
    }
}

impl Parser<'_> {
    /// `here`, joined with the `loc(...)` that comes next if one does.
    pub(super) fn trailing_location(&mut self, here: Location) -> Result<Location> {
        Ok(match self.stated_location()? {
            Some(stated) => Pair::Read.of(here, stated),
            None => here,
        })
    }

    /// Reads `loc(...)`, if it comes next.
    pub fn stated_location(&mut self) -> Result<Option<Location>> {
        if self.eat_keyword("loc") {
            self.enclosed("(", ")", Self::location).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Reads what stands inside `loc(...)`.
    pub fn location(&mut self) -> Result<Location> {
        self.nested(|p| match p.peek() {
            b'#' => p.location_alias(),
            b'"' => p.file_or_name(),
            _ if p.eat_keyword("unknown") => Ok(Location::Unknown),
            _ if p.eat_keyword("callsite") => p.enclosed("(", ")", |p| {
                let callee = Box::new(p.location()?);
                p.expect_keyword("at")?;
                Ok(Location::CallSite { callee, caller: Box::new(p.location()?) })
            }),
            _ if p.eat_keyword("fused") => {
                let metadata = p.if_enclosed("<", ">", Self::attribute)?;
                Ok(Location::Fused { metadata, locations: p.list("[", "]", Self::location)? })
            }
            _ => Err(p.expected("a location")),
        })
    }

    fn location_alias(&mut self) -> Result<Location> {
        let start = self.position;
        let name = self.sigil_name(b'#', "an alias")?;
        self.define_ahead(name)?;
        match self.alias(name, start)? {
            Meaning::Location(location) => Ok(location),
            _ => Err(self.error_at(start, format!("`{name}` is no location"))),
        }
    }

    fn file_or_name(&mut self) -> Result<Location> {
        let name = self.text_string()?;
        if !self.eat(":") {
            let child = self.if_enclosed("(", ")", Self::location)?;
            return Ok(Location::Named {
                name,
                child_loc: Box::new(child.unwrap_or(Location::Unknown)),
            });
        }
        let (file, line) = (Source::new_from_file(self.ctx, name), self.integer()?);
        let start = in_file(file, line, if self.eat(":") { self.integer()? } else { 0 });
        if !self.eat_keyword("to") {
            return Ok(start);
        }
        let last_line = if self.at(":") { line } else { self.integer()? };
        self.expect(":")?;
        Ok(Pair::Range.of(start, in_file(file, last_line, self.integer()?)))
    }
}
