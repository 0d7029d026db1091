//! Reads MLIR text.
//!
//! The [`Parser`] works on the text itself, with no token stream between: a dialect asks for what
//! it expects next. Each method skips the white space and comments after what it reads.

mod alias;
mod attrs;
mod body;
mod dense;
mod format;
mod generic;
mod lexer;
mod location;
mod number;
mod op;
mod outline;
mod region;
mod scope;
mod ties;
mod types;

use pliron::attribute::AttrObj;
use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::location::{Location, Source as File};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;

#[cfg(feature = "std")]
pub(crate) use alias::leading_aliases;
pub use location::LineCursor;
pub use op::{Argument, Signature};
pub use outline::{Outline, Part};
pub use scope::Operand;
pub use ties::Nominal;

use crate::prelude::*;
use crate::{Diagnostic, Diagnostics, Extensions, Result, limits};

/// A text and where it came from.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
    pub(crate) first_line: u32,
}

impl<'a> Source<'a> {
    /// The whole of the file called `name`.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text: text.strip_prefix('\u{feff}').unwrap_or(text), first_line: 1 }
    }

    /// Marks the text as a part of its file that starts at `line`.
    #[must_use]
    pub fn starting_at_line(self, line: u32) -> Self {
        Self { first_line: line.max(1), ..self }
    }

    /// The file's name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The text.
    pub fn text(&self) -> &'a str {
        self.text
    }
}

/// How to read.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Keep the ops, types and attributes of unknown dialects instead of refusing them.
    pub allow_unregistered: bool,
    /// Settings and state of the dialects.
    pub extensions: Extensions,
}

/// Reads a module. Ops outside a `module` are put into one. The result is not verified.
///
/// An error in the body of one function does not hide that of another.
pub fn module(
    ctx: &mut Context,
    source: Source<'_>,
    options: Options,
) -> Result<ModuleOp, Diagnostics> {
    let file = File::new_from_file(ctx, source.name);
    Parser::new(ctx, source, file, options).file()
}

/// Reads a type.
pub fn ty(ctx: &mut Context, text: &str) -> Result<TypeHandle> {
    whole(ctx, text, |p| p.ty())
}

/// Reads an attribute.
pub fn attribute(ctx: &mut Context, text: &str) -> Result<AttrObj> {
    whole(ctx, text, |p| p.attribute())
}

fn whole<T>(
    ctx: &mut Context,
    text: &str,
    read: impl FnOnce(&mut Parser<'_>) -> Result<T>,
) -> Result<T> {
    crate::spec::check_names()?;
    let options = Options { allow_unregistered: true, ..Options::default() };
    let mut p = Parser::new(ctx, Source::new("", text), File::InMemory, options);
    let value = p.in_document(read)?;
    if p.at_end() { Ok(value) } else { Err(p.expected("the end")) }
}

/// A position in a text that is being read.
pub struct Parser<'a> {
    /// The context that receives the IR.
    pub ctx: &'a mut Context,
    /// The options, with the dialects' state.
    pub options: Options,
    text: &'a str,
    /// The start of the next token.
    position: usize,
    /// The end of the previous token.
    previous_end: usize,
    file: File,
    lines: LineCursor,
    depth: usize,
    aliases: alias::Aliases<'a>,
    /// Types by their text: most of a file is the same few types again.
    known_types: FxHashMap<&'a str, TypeHandle>,
    /// Whether the text of a type may mean something else here than elsewhere.
    in_type_or_alias: bool,
    scope: scope::Scope<'a>,
    default_dialect: &'static str,
    /// Owns each region from when it is read until its op is built.
    region_holder: Option<Ptr<Operation>>,
    /// The errors that reading went on after.
    problems: Vec<Diagnostic>,
    /// While an [`Outline`] is read, each op so far and where it starts.
    index: Option<outline::Index>,
}

impl core::fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Parser").field("offset", &self.position).finish_non_exhaustive()
    }
}

impl<'a> Parser<'a> {
    fn new(ctx: &'a mut Context, source: Source<'a>, file: File, options: Options) -> Self {
        let mut parser = Self {
            ctx,
            options,
            text: source.text,
            position: 0,
            previous_end: 0,
            file,
            lines: LineCursor::new(source),
            depth: 0,
            aliases: Default::default(),
            known_types: Default::default(),
            in_type_or_alias: false,
            scope: Default::default(),
            default_dialect: "builtin",
            region_holder: None,
            problems: Vec::new(),
            index: None,
        };
        parser.advance(0);
        parser
    }

    /// Where the next token starts, for a later [`error_at`](Self::error_at).
    pub fn offset(&self) -> usize {
        self.position
    }

    /// The location of an [`offset`](Self::offset).
    pub fn location_at(&self, offset: usize) -> Location {
        let (line, column) = self.lines.seek(self.text, offset);
        crate::location::in_file(self.file, line, column)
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
    pub fn expected(&self, what: impl core::fmt::Display) -> Diagnostic {
        let rest = &self.text[self.position..];
        let Some(first) = rest.chars().next() else {
            return self.error_at(
                self.previous_end,
                format!("expected {what}, found the end of the input"),
            );
        };
        let word = rest[first.len_utf8()..]
            .bytes()
            .take(40)
            .take_while(|&byte| lexer::is_word_byte(byte))
            .count();
        let length = first.len_utf8()
            + if first.is_alphanumeric() || "%@^#!_".contains(first) { word } else { 0 };
        self.error_at(
            self.position,
            format!(
                "expected {what}, found `{}`",
                rest[..length].escape_debug().to_string().replace("\\\"", "\"")
            ),
        )
    }

    /// Runs `read` one level deeper. Whatever recurses in reading must go through here.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach(1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Notes that the IR goes `levels` deeper than here.
    fn reach(&mut self, levels: usize) -> Result<()> {
        self.aliases.deepest = self.aliases.deepest.max(self.depth + levels);
        if self.depth + levels > limits::NESTING {
            return Err(self.error_at(
                self.position,
                format!("nesting is deeper than the limit of {}", limits::NESTING),
            ));
        }
        Ok(())
    }

    fn within(&self, limit: usize, count: usize, what: &str, offset: usize) -> Result<()> {
        match count <= limit {
            true => Ok(()),
            false => Err(self.error_at(offset, format!("more {what} than the limit of {limit}"))),
        }
    }

    /// Reads one or more items with commas between.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads any number of items with commas between, inside `open` and `close`.
    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.enclosed(open, close, |p| if p.at(close) { Ok(Vec::new()) } else { p.separated(item) })
    }

    /// Reads something inside `open` and `close`.
    pub fn enclosed<T>(
        &mut self,
        open: &str,
        close: &str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let value = read(self)?;
        self.expect(close)?;
        Ok(value)
    }
}
