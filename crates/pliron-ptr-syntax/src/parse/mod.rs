//! Reads MLIR text.

mod alias;
mod attrs;
mod body;
mod cursor;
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
mod unknown;

use pliron::location::Source as File;

#[cfg(feature = "std")]
pub(crate) use alias::leading_aliases;
pub use cursor::{Cursor, Lexicon, alphanumeric_or};
pub use lexer::Mlir;
pub use op::{Argument, Signature};
pub use outline::{Outline, Part};
pub use scope::Operand;
pub use ties::Nominal;

use crate::Extensions;
use crate::prelude::*;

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

/// The reader of MLIR's text. It is a [`Cursor`], whose methods read punctuation and words.
pub struct Parser<'a> {
    /// The context that receives the IR.
    pub ctx: &'a mut Context,
    /// The options, with the dialects' state.
    pub options: Options,
    cursor: Cursor<'a, Mlir>,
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

impl<'a> core::ops::Deref for Parser<'a> {
    type Target = Cursor<'a, Mlir>;

    fn deref(&self) -> &Self::Target {
        &self.cursor
    }
}

impl core::ops::DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

impl<'a> Parser<'a> {
    fn new(ctx: &'a mut Context, source: Source<'a>, file: File, options: Options) -> Self {
        Self {
            ctx,
            options,
            cursor: Cursor::new(source, file),
            depth: 0,
            aliases: Default::default(),
            known_types: Default::default(),
            in_type_or_alias: false,
            scope: Default::default(),
            default_dialect: "builtin",
            region_holder: None,
            problems: Vec::new(),
            index: None,
        }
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
            return Err(
                self.place(self.position, limits::exceeded("nesting is deeper", limits::NESTING))
            );
        }
        Ok(())
    }

    fn within(&self, limit: usize, count: usize, what: &str, offset: usize) -> Result<()> {
        if count > limit {
            return Err(self.place(offset, limits::exceeded(format_args!("more {what}"), limit)));
        }
        Ok(())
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
