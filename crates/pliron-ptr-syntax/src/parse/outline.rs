//! Reads a module a few functions at a time.

use core::ops::Range;

use pliron::location::Source as File;

use super::location::Mark;
use super::{Options, Parser, Source, ties};
use crate::builtin::module_kind;
use crate::prelude::*;
use crate::spec;

/// A symbol with less text than this, its body aside, is read again by each part that names it.
const SHORT: usize = 512;

/// Where each op of a module's text starts. The ops are read on demand, in parts.
///
/// ```
/// use pliron::context::Context;
/// use pliron_ptr_syntax::parse::{Outline, Source};
///
/// let (ctx, text) = (&mut Context::new(), "module @a {}\nmodule @b {}");
/// let mut outline = Outline::read(ctx, Source::new("two.mlir", text), Default::default())?;
/// let parts = outline.parts(1);
/// let second = outline.read_part(parts[1].clone())?.module;
/// let printed = pliron_ptr_syntax::print::module(outline.context(), second, Default::default());
/// assert!(printed.contains("@b") && !printed.contains("@a"));
/// # Ok::<(), Vec<pliron_ptr_syntax::Diagnostic>>(())
/// ```
pub struct Outline<'a> {
    parser: Parser<'a>,
    module: ModuleOp,
    /// The module's only op, if that is a module of another kind. The entries are then its ops.
    inner: Option<Ptr<Operation>>,
    entries: Vec<Entry>,
}

impl core::fmt::Debug for Outline<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Outline").field("parser", &self.parser).finish_non_exhaustive()
    }
}

/// Some ops of a module, in a module of their own.
#[non_exhaustive]
pub struct Part {
    /// It has the attributes of the whole.
    pub module: ModuleOp,
    /// The ops of other parts that it names, without their bodies.
    pub outside: Vec<Ptr<Operation>>,
    holder: ModuleOp,
}

impl core::fmt::Debug for Part {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Part").field("outside", &self.outside).finish_non_exhaustive()
    }
}

struct Entry {
    start: Mark,
    end: usize,
    kept: Option<Ptr<Operation>>,
}

/// What the parser notes for an outline.
#[derive(Default)]
pub(super) struct Index {
    /// The ops at the top of the file, and those in them. Only the end tells which are the module's.
    levels: [Vec<(Entry, Option<Identifier>)>; 3],
    /// How many modules of [another kind](OpSpec::module_kind) there are so far.
    pub(super) module_kinds: usize,
    positions: FxHashMap<Identifier, u32>,
    named: Vec<u32>,
    is_complete: bool,
    pub(super) reads_bodies: bool,
    /// The length of the bodies that were stepped over in the op being read.
    pub(super) skipped: usize,
}

impl Index {
    pub(super) fn note_use(&mut self, name: &Identifier) {
        self.named.extend(self.positions.get(name));
    }

    pub(super) fn has_one_top_op(&self) -> bool {
        self.levels[0].len() == 1
    }
}

impl Parser<'_> {
    /// The place of the op that starts here, if it may be one of the module's in an outline being read.
    pub(super) fn start_entry(&mut self) -> Option<Mark> {
        let index = self
            .index
            .as_mut()
            .filter(|index| self.depth <= 2 + index.module_kinds.min(1) && !index.is_complete)?;
        index.skipped = 0;
        Some(self.lines.mark(self.text, self.position))
    }

    pub(super) fn add_to_index(&mut self, op: Ptr<Operation>, start: Mark) {
        let (name, Some(index)) = (symbol::defined_by(self.ctx, op), &mut self.index) else {
            return;
        };
        let length = self.cursor.previous_end - start.offset - index.skipped;
        let is_kept = name.is_none()
            || length >= SHORT
            || op.deref(self.ctx).get_num_results() > 0
            || Operation::is_op::<ModuleOp>(op, self.ctx);
        let entry = Entry { start, end: self.cursor.previous_end, kept: is_kept.then_some(op) };
        index.levels[self.depth - 1].push((entry, name));
        if !is_kept {
            Operation::erase(op, self.ctx);
        }
    }
}

impl<'a> Outline<'a> {
    /// Reads all of a text but the [bodies](OpSpec::has_body). It refuses a module whose ops are
    /// tied by more than symbols, and one that has a `gpu.module` beside other ops.
    pub fn read(
        ctx: &'a mut Context,
        source: Source<'a>,
        options: Options,
    ) -> Result<Self, Diagnostics> {
        if !ties::functions_stand_alone(source.text().as_bytes()) {
            return Err(error!("the module's functions share an identity or a struct").into());
        }
        let file = File::new_from_file(ctx, source.name);
        let mut parser = Parser::new(ctx, source, file, options);
        parser.index = Some(Index::default());
        let module = parser.file()?;
        let Index { mut levels, module_kinds, .. } = parser.index.take().unwrap_or_default();
        let is_explicit =
            levels[0].first().is_some_and(|first| first.0.kept == Some(module.get_operation()));
        let level = usize::from(is_explicit);
        let inner = match &levels[level][..] {
            [(only, _)] => only.kept.filter(|&op| module_kind(parser.ctx, op).is_some()),
            _ => None,
        };
        if module_kinds != usize::from(inner.is_some()) {
            return Err(error!("a part would not show which kind of code it is").into());
        }
        let found = core::mem::take(&mut levels[level + module_kinds]);
        if let Some(late) = found.first().and_then(|first| parser.alias_after(first.0.start.offset))
        {
            return Err(parser.error_at(late, "a body above this alias could see it").into());
        }

        let mut index = Index { is_complete: true, ..Index::default() };
        index.positions.reserve(found.len());
        let mut entries = Vec::with_capacity(found.len());
        for ((entry, name), position) in found.into_iter().zip(0..) {
            if let Some(op) = entry.kept {
                check(parser.ctx, op)?;
            }
            if name.is_some_and(|name| index.positions.insert(name, position).is_some()) {
                return Err(parser
                    .error_at(entry.start.offset, "this symbol is defined twice")
                    .into());
            }
            entries.push(entry);
        }
        parser.index = Some(index);
        Ok(Self { parser, module, inner, entries })
    }

    /// The context that holds the module and its parts.
    pub fn context(&mut self) -> &mut Context {
        self.parser.ctx
    }

    /// The module, for its attributes. Most of its ops are not in it.
    pub fn module(&self) -> ModuleOp {
        self.module
    }

    /// The positions of the module's ops, in runs that end once they have `length` bytes of text.
    pub fn parts(&self, length: usize) -> Vec<Range<usize>> {
        let (mut parts, mut first) = (Vec::new(), 0);
        while let Some(head) = self.entries.get(first) {
            let is_near = |entry: &Entry| entry.start.offset - head.start.offset < length;
            let end = first + self.entries[first..].partition_point(is_near).max(1);
            parts.push(core::mem::replace(&mut first, end)..end);
        }
        parts
    }

    /// Reads the ops at these positions in full.
    ///
    /// # Panics
    /// If the module has no such positions.
    pub fn read_part(&mut self, part: Range<usize>) -> Result<Part, Diagnostics> {
        // Each part has its own share of the limit, so the order of reading makes no difference.
        let offset = |position| self.entries.get(position).map(|entry: &Entry| entry.start.offset);
        let [start, end] =
            [part.start, part.end].map(|at| offset(at).unwrap_or(self.parser.text.len()));
        self.parser.leave_aliases_for(end - start);

        let mut module = self.read_ops(part.clone(), true)?;
        if self.inner.is_some() {
            let (outer, body) = module_like(self.parser.ctx, self.module.get_operation());
            core::mem::replace(&mut module, outer)
                .get_operation()
                .insert_at_back(body, self.parser.ctx);
        }

        let named = self.parser.index.iter_mut().flat_map(|index| index.named.drain(..));
        let mut named: Vec<_> =
            named.map(|at| at as usize).filter(|at| !part.contains(at)).collect();
        named.sort_unstable();
        named.dedup();
        let mut outside: Vec<_> = named.iter().filter_map(|&at| self.entries[at].kept).collect();
        named.retain(|&at| self.entries[at].kept.is_none());
        let holder = self.read_ops(named, false)?;
        let ctx = &*self.parser.ctx;
        for op in holder.get_operation().entry(ctx, 0).into_iter().flat_map(|body| body.iter(ctx)) {
            outside.push(check(ctx, op).map(|()| op)?);
        }
        Ok(Part { module, outside, holder })
    }

    /// Erases a part.
    pub fn free(&mut self, part: Part) {
        for module in [part.module, part.holder] {
            Operation::erase(module.get_operation(), self.parser.ctx);
        }
    }

    fn read_ops(
        &mut self,
        positions: impl IntoIterator<Item = usize>,
        reads_bodies: bool,
    ) -> Result<ModuleOp, Diagnostics> {
        let home = self.inner.unwrap_or(self.module.get_operation());
        let (module, body) = module_like(self.parser.ctx, home);
        if let Some(index) = &mut self.parser.index {
            index.reads_bodies = reads_bodies;
            index.named.clear();
        }
        self.parser.top_level(|p| {
            positions.into_iter().try_for_each(|position| {
                let Entry { start, end, .. } = self.entries[position];
                p.position = start.offset;
                p.lines.restore(start);
                p.operation(body)?;
                // Stepping over a body only counts braces, which a dialect's own text can mislead.
                ensure!(p.previous_end == end, "this op does not end where the outline has it end");
                Ok(())
            })
        })?;
        Ok(module)
    }
}

/// An empty module with the attributes and the location of `original`, and its block.
fn module_like(ctx: &mut Context, original: Ptr<Operation>) -> (ModuleOp, Ptr<BasicBlock>) {
    let module = ModuleOp::new(ctx, symbol::escape(""));
    let op = module.get_operation();
    op.deref_mut(ctx).attributes = original.deref(ctx).attributes.clone();
    op.deref_mut(ctx).set_loc(original.deref(ctx).loc().clone());
    (module, op.entry(ctx, 0).expect("a new module has a block"))
}

/// A use is checked against its symbol's op, which must be sound itself for that.
fn check(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let spec = OpSpec::of(ctx, op).filter(|_| op.deref(ctx).get_num_results() == 0);
    spec::verify(ctx, spec.ok_or_else(|| op.blame(ctx, error!("cannot stand in an outline")))?, op)
}
