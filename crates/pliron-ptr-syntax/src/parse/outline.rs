//! Reads a module a few functions at a time.

use core::ops::Range;

use pliron::basic_block::BasicBlock;
use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::location::Source as File;
use pliron::op::Op;
use pliron::operation::Operation;

use super::{Argument, Options, Parser, Source};
use crate::ir::OpExt;
use crate::prelude::*;
use crate::spec::OpBuilder;
use crate::{Diagnostic, Result, symbol};

/// A module that was read without the bodies of its functions. They are read on demand, in parts.
///
/// ```
/// use pliron::context::Context;
/// use pliron_ptr_syntax::parse::{Outline, Source};
///
/// let (ctx, text) = (&mut Context::new(), "module @a {}\nmodule @b {}");
/// let mut outline = Outline::read(ctx, Source::new("two.mlir", text), Default::default())?;
/// let parts = outline.parts(1);
/// let second = outline.read_part(parts[1].clone())?;
/// let printed = pliron_ptr_syntax::print::module(outline.context(), second, Default::default());
/// assert!(printed.contains("@b") && !printed.contains("@a"));
/// # Ok::<(), Vec<pliron_ptr_syntax::Diagnostic>>(())
/// ```
pub struct Outline<'a> {
    parser: Parser<'a>,
    module: ModuleOp,
    /// Where each of the module's ops starts.
    starts: Vec<usize>,
}

impl<'a> Outline<'a> {
    /// Reads all of a text but the [bodies](crate::spec::OpSpec::has_body), each of which is left as
    /// one empty block.
    pub fn read(
        ctx: &'a mut Context,
        source: Source<'a>,
        options: Options,
    ) -> Result<Self, Vec<Diagnostic>> {
        let file = File::new_from_file(ctx, source.name);
        let mut parser = Parser::new(ctx, source, file, options);
        parser.outlined = Some(Vec::new());
        let module = parser.file()?;
        let is_inside = |op: Ptr<Operation>, ctx: &Context| {
            op.deref(ctx).get_parent_op(ctx) == Some(module.get_operation())
        };
        let ops = parser.outlined.take().unwrap_or_default().into_iter();
        let starts =
            ops.filter(|&(op, _)| is_inside(op, parser.ctx)).map(|(_, start)| start).collect();
        Ok(Self { parser, module, starts })
    }

    /// The context that holds the module and its parts.
    pub fn context(&mut self) -> &mut Context {
        self.parser.ctx
    }

    /// The module, without bodies.
    pub fn module(&self) -> ModuleOp {
        self.module
    }

    /// The positions of the module's ops, in runs that end once they have `length` bytes of text.
    pub fn parts(&self, length: usize) -> Vec<Range<usize>> {
        let (mut parts, mut first) = (Vec::new(), 0);
        while let Some(&start) = self.starts.get(first) {
            let end = self
                .starts
                .partition_point(|&other| other - start.min(other) < length)
                .max(first + 1);
            parts.push(core::mem::replace(&mut first, end)..end);
        }
        parts
    }

    /// A new module with the attributes of the whole, and the ops at these positions in full.
    pub fn read_part(&mut self, part: Range<usize>) -> Result<ModuleOp, Vec<Diagnostic>> {
        let (ctx, whole) = (&mut *self.parser.ctx, self.module.get_operation());
        let module = ModuleOp::new(ctx, symbol::escape(""));
        let op = module.get_operation();
        op.deref_mut(ctx).attributes = whole.deref(ctx).attributes.clone();
        op.deref_mut(ctx).set_loc(whole.deref(ctx).loc().clone());
        let body = op.entry(ctx, 0).expect("a new module has a block");
        self.parser.top_level(|p| {
            self.starts[part].iter().try_for_each(|&start| {
                p.position = start;
                p.operation(body)
            })
        })?;
        Ok(module)
    }
}

impl<'a> Parser<'a> {
    /// Reads a function's body, or steps over it for an [`Outline`]. After an error in one, reading
    /// goes on behind it, so that one run reports the errors of every function.
    pub(super) fn body(&mut self, op: &mut OpBuilder, arguments: &[Argument<'a>]) -> Result<()> {
        let (start, regions) = (self.position, op.regions.len());
        // A declaration's empty region in the generic form is no body.
        let is_empty = self.eat("{") && self.at("}");
        self.position = start;
        if self.outlined.is_none() || is_empty {
            let (scope, dialect) = (core::mem::take(&mut self.scope), self.default_dialect);
            let read = self.plain_region(op, arguments);
            (self.scope, self.default_dialect, self.in_type_or_alias) = (scope, dialect, false);
            let Err(problem) = read else { return Ok(()) };
            if braced_length(&self.text.as_bytes()[start..]).is_none() {
                return Err(problem);
            }
            self.problems.push(self.place(start, problem));
            op.regions.truncate(regions);
        }
        self.position = start;
        self.advance(braced_length(self.rest()).ok_or_else(|| self.expected("a body in braces"))?);
        let region = self.empty_region(op);
        BasicBlock::new(self.ctx, None, Vec::new()).insert_at_back(region, self.ctx);
        Ok(())
    }
}

/// The length of the `{ ... }` that `text` starts with.
fn braced_length(text: &[u8]) -> Option<usize> {
    let is_special = |byte: &u8| matches!(byte, b'{' | b'}' | b'"' | b'/');
    let (mut length, mut depth) = (0, 0usize);
    text.first().filter(|&&first| first == b'{')?;
    loop {
        // Most of a body is none of these, and testing a whole chunk at once vectorizes.
        let chunks = text[length..].as_chunks::<32>().0.iter();
        length += 32
            * chunks
                .take_while(|chunk| {
                    !chunk.iter().fold(false, |found, byte| found | is_special(byte))
                })
                .count();
        length += text[length..].iter().position(is_special)?;
        length += match &text[length..] {
            [b'}', ..] if depth == 1 => return Some(length + 1),
            [brace @ (b'{' | b'}'), ..] => {
                depth = if *brace == b'{' { depth + 1 } else { depth - 1 };
                1
            }
            rest @ [b'"', ..] => super::lexer::string_length(rest)?,
            rest @ [b'/', b'/', ..] => rest.iter().position(|&byte| byte == b'\n')?,
            _ => 1,
        };
    }
}
