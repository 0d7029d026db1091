//! The file formats that a tool reads and writes.

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron::location::Source as File;
use pliron_ptr::pass::{Env, Pass};
use pliron_ptr::target::TargetChoice;
use pliron_ptr::text::SpaceNames;
use pliron_ptr_syntax::parse::Source;
use pliron_ptr_syntax::{Diagnostics, Result, error, location};

use crate::outline::Outline;

type Reader = fn(&mut Context, Input<'_>, &Settings) -> Result<ModuleOp, Diagnostics>;
type Writer = fn(&mut Context, ModuleOp, &Env, &Settings) -> Result<Vec<u8>, Diagnostics>;

type TargetDefault = fn(&Context, ModuleOp) -> Option<&'static str>;
type Outliner = for<'a> fn(&'a mut Context, Input<'a>, &Settings) -> Option<Box<dyn Outline + 'a>>;

/// Makes one file of the texts that a format's writer gives for the parts of a module.
pub trait Linker: Send {
    /// Adds the next part, or declines to, in which case the module is compiled whole.
    fn add(&mut self, part: &str) -> bool;

    /// The whole file.
    fn finish(self: Box<Self>) -> Vec<u8>;
}

/// A kind of file.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub(crate) name: &'static str,
    pub(crate) extension: &'static str,
    pub(crate) comment: Option<&'static str>,
    pub(crate) reader: Option<Reader>,
    pub(crate) preparation: &'static [Pass],
    pub(crate) lowering: &'static [Pass],
    pub(crate) default_target: Option<TargetDefault>,
    pub(crate) writer: Writer,
    pub(crate) outliner: Option<Outliner>,
    /// Whether only its own writer can take the parts of its outline.
    pub(crate) keeps_its_parts: bool,
    pub(crate) linker: Option<fn() -> Box<dyn Linker>>,
}

impl Format {
    /// The binary format that `--emit name` and `-o file.extension` ask for.
    pub const fn new(name: &'static str, extension: &'static str, writer: Writer) -> Self {
        Self {
            name,
            extension,
            comment: None,
            reader: None,
            preparation: &[],
            lowering: &[],
            default_target: None,
            writer,
            outliner: None,
            keeps_its_parts: false,
            linker: None,
        }
    }

    /// Makes it a text format, in which `comment` starts a comment.
    #[must_use]
    pub const fn text(mut self, comment: &'static str) -> Self {
        self.comment = Some(comment);
        self
    }

    /// Makes it an input format too.
    #[must_use]
    pub const fn read_by(mut self, reader: Reader) -> Self {
        self.reader = Some(reader);
        self
    }

    /// Runs these passes before those of the command line, to note what those may change.
    #[must_use]
    pub const fn prepared_by(mut self, passes: &'static [Pass]) -> Self {
        self.preparation = passes;
        self
    }

    /// Runs these passes before the writer.
    #[must_use]
    pub const fn lowered_by(mut self, passes: &'static [Pass]) -> Self {
        self.lowering = passes;
        self
    }

    /// Lets `triple` choose the target of a module that has none. The file is then read
    /// again, as with `--target`.
    #[must_use]
    pub const fn with_default_target(mut self, triple: TargetDefault) -> Self {
        self.default_target = Some(triple);
        self
    }

    /// Lets a large module be written in parts, which a new `linker` joins.
    #[must_use]
    pub const fn linked_by(mut self, linker: fn() -> Box<dyn Linker>) -> Self {
        self.linker = Some(linker);
        self
    }
}

/// What the command line says to readers and writers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// `--target` and `--data-layout`
    pub target: TargetChoice,
    /// `--space-names`; without it, each format has its own default.
    pub space_names: Option<SpaceNames>,
    /// `--allow-unregistered-dialect`
    pub allow_unregistered: bool,
    /// `--mlir-print-op-generic`
    pub print_generic: bool,
    /// `--mlir-print-debuginfo`
    pub print_locations: bool,
}

/// A file, or a part of one, to be read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Input<'a> {
    /// The file's name.
    pub name: &'a str,
    /// The bytes.
    pub bytes: &'a [u8],
    /// The line of the file on which they start.
    pub first_line: u32,
}

impl<'a> Input<'a> {
    /// The input as text, which must be UTF-8.
    pub fn source(self, ctx: &mut Context) -> Result<Source<'a>> {
        let text = str::from_utf8(self.bytes).map_err(|problem| {
            let lines = self.bytes[..problem.valid_up_to()].split(|&byte| byte == b'\n');
            let (line, before) = (self.first_line..).zip(lines).last().unwrap_or_default();
            let (file, column) = (File::new_from_file(ctx, self.name), before.len() as u32 + 1);
            error!("the input is not UTF-8 text").at(&location::in_file(file, line, column))
        })?;
        Ok(Source::new(self.name, text).starting_at_line(self.first_line))
    }
}
