//! Writes MLIR text.

mod alias;
mod attrs;
mod format;
mod op;
mod types;

use core::fmt::Write;

pub use alias::Handle;
pub(crate) use op::visible_results;

use crate::Extensions;
use crate::document::Document;
use crate::prelude::*;

/// How to write.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Write every op in the generic form. An op that fails its checks needs this.
    pub generic: bool,
    /// Write locations.
    pub locations: bool,
    /// Settings and state of the dialects.
    pub extensions: Extensions,
}

/// Writes a module, which must verify unless the form is [generic](Options::generic).
pub fn module(ctx: &Context, module: ModuleOp, options: Options) -> String {
    let mut printer = Printer::new(ctx, options);
    printer.definitions = Some(String::new());
    printer.operation(module.get_operation());
    printer.out.insert_str(0, &printer.definitions.unwrap_or_default());
    printer.out + "\n"
}

fn shown(ctx: &Context, write: impl FnOnce(&mut Printer<'_>)) -> String {
    let mut printer = Printer::new(ctx, Options::default());
    write(&mut printer);
    printer.out
}

/// The text of an attribute that is quoted in pliron's syntax.
#[doc(hidden)]
pub fn show_quoted_attr(ctx: &Context, attr: &dyn Attribute) -> String {
    Document::lend(|document| {
        let Some(document) = document else { return show_attr(ctx, attr) };
        shown(ctx, |p| {
            p.options.extensions = core::mem::take(&mut document.extensions);
            p.definitions = Some(core::mem::take(&mut document.definitions));
            p.is_quoted = true;
            p.attribute(attr);
            document.extensions = core::mem::take(&mut p.options.extensions);
            document.definitions = p.definitions.take().unwrap_or_default();
        })
    })
}

/// The text of a type.
pub fn show(ctx: &Context, ty: TypeHandle) -> String {
    show_all(ctx, &[ty])
}

/// The text of some types, with commas between.
pub fn show_all(ctx: &Context, types: &[TypeHandle]) -> String {
    shown(ctx, |p| _ = p.types(types))
}

/// The text of an attribute.
pub fn show_attr(ctx: &Context, attr: &dyn Attribute) -> String {
    shown(ctx, |p| _ = p.attribute(attr))
}

pub(crate) fn show_location(ctx: &Context, location: &Location) -> String {
    shown(ctx, |p| _ = p.text("loc(").location(location).text(")"))
}

/// The names inside one op that is isolated from above. Each is given at its first mention.
#[derive(Default)]
struct Names {
    /// Arguments of entry blocks count down from -1, and other values up from 0.
    values: FxHashMap<Value, i64>,
    arguments: i64,
    blocks: FxHashMap<Ptr<BasicBlock>, usize>,
}

/// A text that is being written. Its methods chain.
pub struct Printer<'a> {
    /// The context that holds the IR.
    pub ctx: &'a Context,
    /// The options, with the dialects' state.
    pub options: Options,
    out: String,
    /// The definitions of aliases, if the text has a place for them.
    definitions: Option<String>,
    indent: usize,
    names: Names,
    /// Where each type was first written in `out`.
    known_types: FxHashMap<TypeHandle, core::ops::Range<usize>>,
    in_type: bool,
    /// Whether the text is a part of one in pliron's syntax, where each type must come back as itself.
    is_quoted: bool,
}

impl core::fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Printer").field("options", &self.options).finish_non_exhaustive()
    }
}

impl<'a> Printer<'a> {
    fn new(ctx: &'a Context, options: Options) -> Self {
        Self {
            ctx,
            options,
            out: String::new(),
            definitions: None,
            indent: 0,
            names: Names::default(),
            known_types: FxHashMap::default(),
            in_type: false,
            is_quoted: false,
        }
    }

    /// Writes `text` as it is.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Writes an integer.
    pub fn number(&mut self, number: impl Into<i128>) -> &mut Self {
        self.text(itoa::Buffer::new().format(number.into()))
    }

    /// Writes a string in quotes, with escapes.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        write_string(&mut self.out, bytes.as_ref());
        self
    }

    /// Writes `@name`.
    pub fn symbol(&mut self, name: &Identifier) -> &mut Self {
        write_symbol(&mut self.out, &symbol::unescape(name));
        self
    }

    /// Starts a new line, `extra` levels deeper than the op.
    pub fn newline(&mut self, extra: usize) -> &mut Self {
        self.out.push('\n');
        self.out.extend(core::iter::repeat_n("  ", self.indent + extra));
        self
    }

    /// Writes items with commas between.
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            write(self.text(if position > 0 { ", " } else { "" }), item);
        }
        self
    }

    /// Writes the name of a value.
    pub fn value(&mut self, value: Value) -> &mut Self {
        let next = self.names.values.len() as i64 - self.names.arguments;
        match *self.names.values.entry(value).or_insert(next) {
            number @ 0.. => self.text("%").number(number),
            argument => self.text("%arg").number(-argument - 1),
        }
    }

    /// Writes the names of values, with commas between.
    pub fn values(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values, |p, &value| p.value(value))
    }

    /// Writes the name of an argument of an entry block, where it is declared.
    pub fn argument(&mut self, argument: Value) -> &mut Self {
        let arguments = &mut self.names.arguments;
        self.names.values.entry(argument).or_insert_with(|| {
            *arguments += 1;
            -*arguments
        });
        self.value(argument)
    }
}

fn write_string(out: &mut String, bytes: &[u8]) {
    out.push('"');
    for &byte in bytes {
        match byte {
            b'\\' => out.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte.into()),
            _ => _ = write!(out, "\\{byte:02X}"),
        }
    }
    out.push('"');
}

/// Writes a name bare if the reader takes it so, and in quotes if not.
fn write_name(out: &mut String, name: &[u8]) {
    let starts_well =
        name.first().is_some_and(|first| first.is_ascii_alphabetic() || *first == b'_');
    if starts_well && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(byte))
    {
        out.extend(name.iter().map(|&byte| char::from(byte)));
    } else {
        write_string(out, name);
    }
}

pub(crate) fn write_symbol(out: &mut String, name: &[u8]) {
    out.push('@');
    write_name(out, name);
}
