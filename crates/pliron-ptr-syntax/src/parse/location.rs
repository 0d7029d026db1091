//! `loc(...)`, and the lines and columns of the text itself.

use core::cell::Cell;

use pliron::location::{Location, Source};

use super::Parser;
use super::alias::Meaning;
use crate::Result;
use crate::location::{Pair, in_file};
use crate::prelude::*;

/// Turns offsets into lines by counting from the offset that it was last asked for.
#[derive(Debug)]
pub struct LineCursor {
    offset: Cell<usize>,
    line: Cell<u32>,
    line_start: Cell<usize>,
}

impl LineCursor {
    /// A cursor at the start of `source`.
    pub fn new(source: super::Source<'_>) -> Self {
        Self { offset: Cell::new(0), line: Cell::new(source.first_line), line_start: Cell::new(0) }
    }

    /// The line and column of `offset` in the source's `text`.
    pub fn seek(&self, text: &str, offset: usize) -> (u32, u32) {
        let (text, last) = (text.as_bytes(), self.offset.replace(offset));
        let newlines =
            text[last.min(offset)..last.max(offset)].iter().filter(|&&byte| byte == b'\n').count()
                as u32;
        if newlines > 0 {
            self.line.set(if offset > last {
                self.line.get() + newlines
            } else {
                self.line.get() - newlines
            });
            self.line_start.set(
                text[..offset]
                    .iter()
                    .rposition(|&byte| byte == b'\n')
                    .map_or(0, |newline| newline + 1),
            );
        }
        (self.line.get(), (offset - self.line_start.get()) as u32 + 1)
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

    pub(super) fn stated_location(&mut self) -> Result<Option<Location>> {
        self.eat_keyword("loc").then(|| self.enclosed("(", ")", Self::location)).transpose()
    }

    pub(super) fn location(&mut self) -> Result<Location> {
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
                let metadata =
                    p.at("<").then(|| p.enclosed("<", ">", Self::attribute)).transpose()?;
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
            let child =
                self.at("(").then(|| self.enclosed("(", ")", Self::location)).transpose()?;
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
