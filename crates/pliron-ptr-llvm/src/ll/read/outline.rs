//! Reads a module a few functions at a time.
//!
//! The *outline* is all of a text but its bodies and initializers. A *part* reads a run of its
//! symbols again, in full, against the outline's types, attribute groups and metadata. Nothing here
//! reports an error: the caller then reads the module whole, which does.

use std::ops::Range;

use pliron_ptr::target::TargetChoice;
use pliron_ptr_syntax::parse::Source;

use super::symbols::Symbols;
use super::{Mode, Reader};
use crate::ll::original::Original;
use crate::metadata::Store;
use crate::metadata::debug::Subprogram;
use crate::prelude::*;

/// LLVM IR text whose functions and globals are read on demand, in parts.
///
/// A part is a module of its own. [`write`](crate::write()) gives it a text that only a
/// [`Linker`](crate::Linker) reads, and which leaves out metadata that an earlier part had.
///
/// ```
/// use pliron_ptr::pliron::context::Context;
/// use pliron_ptr::syntax::parse::Source;
/// use pliron_ptr::{pass::Env, text::SpaceNames};
/// use pliron_ptr_llvm::{Linker, Outline};
///
/// let text = "\ndefine void @f() {\n  call void @g()\n  ret void\n}\n\ndeclare void @g()\n";
/// let (ctx, mut env) = (&mut Context::new(), Env::new(Default::default()));
/// let mut outline = Outline::new(ctx, Source::new("f.ll", text), &Default::default()).unwrap();
/// let mut linker = Linker::default();
/// for part in outline.parts(1).unwrap() {
///     let (module, outside) = outline.read_part(part).unwrap();
///     env.set_outside(outline.context(), &outside);
///     assert!(linker.add(&pliron_ptr_llvm::write(outline.context(), module, &env, SpaceNames::Number)?));
/// }
/// assert_eq!(linker.finish(), text);
/// # Ok::<(), pliron_ptr::syntax::Diagnostics>(())
/// ```
pub struct Outline<'a> {
    reader: Reader<'a, 'a>,
    module: ModuleOp,
    symbols: Symbols<'a>,
    /// The text of each function, global and comdat.
    entries: Vec<Range<usize>>,
    /// The symbols that any part may need without naming them.
    shared: Vec<usize>,
}

impl std::fmt::Debug for Outline<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Outline").field("entries", &self.entries.len()).finish_non_exhaustive()
    }
}

impl<'a> Outline<'a> {
    /// Reads the triple and the layout, unless they are wrong.
    pub fn new(ctx: &'a mut Context, source: Source<'a>, choice: &TargetChoice) -> Option<Self> {
        let mut reader = Reader::new(ctx, source, Mode::Outline);
        reader.header(choice).ok()?;
        let (symbols, entries, shared) = Default::default();
        Some(Self { module: reader.module, reader, symbols, entries, shared })
    }

    /// The context that holds the module and its parts.
    pub fn context(&mut self) -> &mut Context {
        self.reader.ctx
    }

    /// The module, for its attributes.
    pub fn module(&self) -> ModuleOp {
        self.module
    }

    /// Reads the outline, and gives the positions of its symbols in runs of about `length` bytes.
    /// None if the text has an error, or functions that are tied by more than their names.
    pub fn parts(&mut self, length: usize) -> Option<Vec<Range<usize>>> {
        if self.reader.mode == Mode::Outline {
            self.read()?;
        }
        let (mut parts, mut first) = (Vec::new(), 0);
        while let Some(head) = self.entries.get(first) {
            let is_near = |entry: &Range<usize>| entry.start - head.start < length;
            let end = first + self.entries[first..].partition_point(is_near).max(1);
            parts.push(std::mem::replace(&mut first, end)..end);
        }
        Some(parts)
    }

    fn read(&mut self) -> Option<()> {
        let reader = &mut self.reader;
        if memchr::memmem::find(reader.lexer.rest(), b"blockaddress(").is_some() {
            return None;
        }
        while !reader.lexer.at_end() {
            let start = reader.lexer.offset();
            let is_entry = matches!(reader.lexer.peek(), b'@' | b'$' | b'd');
            reader.symbols.is_in_metadata = reader.lexer.peek() == b'!';
            reader.entity().ok()?;
            self.entries.extend(is_entry.then(|| start..reader.lexer.offset()));
        }
        reader.finish().then_some(())?;
        self.symbols = std::mem::take(&mut reader.symbols);
        self.shared = self.symbols.needed_by_parts()?;
        // The writer gives a second function a copy of the subprogram, if it sees both.
        let (ctx, mut seen) = (&*reader.ctx, FxHashSet::default());
        let functions =
            self.symbols.definitions().filter(|&op| Operation::is_op::<FuncOp>(op, ctx));
        for Subprogram { node, .. } in functions.filter_map(|op| Subprogram::of(ctx, op)) {
            let store = Store::of(ctx);
            (!store.is_distinct(node) || seen.insert(store.canonical(node))).then_some(())?;
        }
        reader.original.end_outline();
        reader.mode = Mode::Part;
        Some(())
    }

    /// Frees the last part, and reads the symbols at these positions. It gives a module with the
    /// attributes of the whole, and the ops of other parts that it names, without their bodies.
    pub fn read_part(&mut self, part: Range<usize>) -> Option<(ModuleOp, Vec<Ptr<Operation>>)> {
        let (reader, entries) = (&mut self.reader, self.entries.get(part)?);
        if reader.module != self.module {
            reader.original = Original::take(reader.ctx, reader.module)?;
            Operation::erase(reader.module.get_operation(), reader.ctx);
        }
        let (module, whole) = (ModuleOp::new(reader.ctx, symbol::escape("")), self.module);
        let mut op = module.get_operation().deref_mut(reader.ctx);
        op.attributes = whole.get_operation().deref(reader.ctx).attributes.clone();
        op.set_loc(whole.get_operation().deref(reader.ctx).loc().clone());
        drop(op);

        (reader.module, reader.symbols) = (module, Symbols::default());
        reader.nodes.start_part(reader.ctx);
        reader.original.start_part();
        let length = entries.last()?.end - entries[0].start;
        (reader.spare_lanes, reader.spare_bytes) =
            (super::spare_lanes(length), limits::shorthand(length));
        for entry in entries {
            reader.lexer.seek(entry.start);
            reader.entity().ok()?;
            // The outline only guessed where a body or an initializer ends.
            (reader.lexer.offset() == entry.end).then_some(())?;
        }
        let outside = reader.symbols.borrow_from(&self.symbols, &self.shared);
        reader.finish().then_some(())?;
        let mut original = std::mem::take(&mut reader.original);
        original.part_items = Some(ir::children(reader.ctx, module.get_operation()).len());
        original.save(reader.ctx, module);
        Some((module, outside))
    }
}

impl Reader<'_, '_> {
    /// Goes past the next `end`, which ends a body or an initializer as LLVM lays them out.
    pub(super) fn skip_past(&mut self, end: &str) -> Result<()> {
        let length = memchr::memmem::find(self.lexer.rest(), end.as_bytes());
        let length = length.ok_or_else(|| self.lexer.expected("the end of a definition"))?;
        self.lexer.advance(length + end.len());
        Ok(())
    }
}
