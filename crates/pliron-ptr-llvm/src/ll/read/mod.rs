//! Reads LLVM IR text, in one pass.
//!
//! What a text uses before it defines it gets a placeholder, or waits in a list until the function or
//! the module ends. The reader checks names and the types of operands; the rest is the verifier's.

mod attributes;
mod body;
mod branch;
mod call;
mod constant;
mod expression;
mod float;
mod function;
mod global;
mod instruction;
mod lexer;
mod memory;
mod metadata;
mod metadata_fields;
mod metadata_kernels;
mod module;
mod original;
pub(crate) mod outline;
mod symbols;
mod types;
mod upgrade;

use std::fmt::Display;

use pliron_ptr::target::TargetChoice;
use pliron_ptr::verify::{self, TRUST_SPACES};
use pliron_ptr_syntax::parse::Source;

use lexer::Lexer;
use metadata::Nodes;

use crate::ll::original::Original;
use crate::prelude::*;

/// Reads LLVM IR text as a module of `llvm` ops, which is not verified yet.
///
/// The names of address spaces are those of the target that `choice` makes of the module's own.
/// Each function or global reports its first error.
///
/// ```
/// use pliron_ptr::pliron::context::Context;
/// use pliron_ptr::syntax::{parse::Source, print};
///
/// let ctx = &mut Context::new();
/// let source = Source::new("f.ll", "declare void @f(ptr addrspace(1) noalias)");
/// let module = pliron_ptr_llvm::read(ctx, source, &Default::default())?;
/// let text = print::module(ctx, module, Default::default());
/// assert!(text.contains("llvm.func @f(!llvm.ptr<1> {llvm.noalias})"));
/// # Ok::<(), pliron_ptr::syntax::Diagnostics>(())
/// ```
pub fn read(
    ctx: &mut Context,
    source: Source<'_>,
    choice: &TargetChoice,
) -> Result<ModuleOp, Diagnostics> {
    let mut reader = Reader::new(ctx, source, Mode::Whole);
    reader.header(choice).map_err(|problem| problem.of_kind(ErrorKind::Syntax))?;
    let is_whole = reader.entities() && reader.finish();
    let Reader { ctx, module, target, mut errors, original, .. } = reader;
    if errors.is_empty() {
        original.save(ctx, module);
        return Ok(module);
    }
    if is_whole {
        // Only some bodies are missing, so the other functions can still be verified.
        let mut env = Env::new(target);
        env.turn_on(TRUST_SPACES);
        errors.extend(verify::module(ctx, module, &env).err().into_iter().flatten());
    }
    Err(Diagnostics::from(errors).of_kind(ErrorKind::Syntax))
}

/// Refuses a module from [`read`] whose types are too long to be written out at each use, as MLIR's
/// text and pliron's have them. LLVM IR names them, so a small file can stand for gigabytes.
pub fn check_inline_types(ctx: &Context, module: ModuleOp) -> Result<()> {
    let Some(original) = Original::of(ctx, module) else { return Ok(()) };
    let limit = (32 << 20) + 128 * original.length;
    if original.inline_types <= limit {
        return Ok(());
    }
    let excess = "written out at each use, the module's structs have more bytes";
    let problem = limits::exceeded(excess, limit);
    Err(module.get_operation().locate(ctx, problem.with_help("write LLVM IR, which names them")))
}

/// How many lanes the masks in `length` bytes of text may have that it does not spell out.
fn spare_lanes(length: usize) -> u64 {
    16 * length as u64
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Whole,
    /// All but bodies and initializers.
    Outline,
    /// Some symbols, after the outline.
    Part,
}

struct Reader<'a, 'c> {
    mode: Mode,
    ctx: &'c mut Context,
    lexer: Lexer<'a>,
    module: ModuleOp,
    target: Target,
    nodes: Nodes,
    types: types::Named<'a>,
    symbols: symbols::Symbols<'a>,
    groups: attributes::Groups,
    body: body::Body<'a>,
    /// The lines of `module asm`.
    assembly: Vec<AttrObj>,
    /// How many more lanes masks may have.
    spare_lanes: u64,
    /// What is left of [`limits::shorthand`].
    spare_bytes: usize,
    original: Original,
    errors: Vec<Diagnostic>,
}

impl<'a, 'c> Reader<'a, 'c> {
    fn new(ctx: &'c mut Context, source: Source<'a>, mode: Mode) -> Self {
        let mut reader = Reader {
            mode,
            lexer: Lexer::new(ctx, source),
            module: ModuleOp::new(ctx, symbol::escape("")),
            nodes: Nodes::new(ctx),
            ctx,
            target: Target::default(),
            types: Default::default(),
            symbols: Default::default(),
            groups: Default::default(),
            body: Default::default(),
            assembly: Vec::new(),
            spare_lanes: limits::CONSTANT_LENGTH + spare_lanes(source.text().len()),
            spare_bytes: limits::SPARE_SHORTHAND + limits::shorthand(source.text().len()),
            original: Original::default(),
            errors: Vec::new(),
        };
        reader.note_comments();
        reader
    }

    /// Counts memory that a few bytes of text stand for.
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spare_bytes = self.spare_bytes.checked_sub(bytes).ok_or_else(|| {
            let excess = "the module's attribute groups and wide integers stand for more bytes";
            limits::exceeded(excess, limits::SPARE_SHORTHAND)
        })?;
        Ok(())
    }

    /// Builds an op whose text starts at `start`.
    fn build(&mut self, op: &mut OpBuilder, start: usize) -> Ptr<Operation> {
        let op = op.build(self.ctx);
        op.deref_mut(self.ctx).set_loc(self.lexer.location_at(start));
        op
    }

    /// Reads items with commas between, and then `close`.
    fn items(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut more = !self.lexer.at(close);
        while more {
            item(self)?;
            more = self.lexer.eat(",");
        }
        self.lexer.expect(close)
    }

    /// Reads and collects [`items`](Self::items) between `open` and `close`.
    fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.lexer.expect(open)?;
        self.items(close, |r| item(r).map(|one| all.push(one))).map(|()| all)
    }

    /// Reads a type and a constant, such as `ptr @kernel`.
    fn typed_constant(&mut self) -> Result<AttrObj> {
        let ty = self.ty()?;
        Ok(self.constant(ty)? as AttrObj)
    }

    /// Reads a type and a value of the current function, which may be a constant or come later.
    fn typed_value(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// Reads a comma, unless an attachment follows it.
    fn more(&mut self) -> bool {
        let start = self.lexer.offset();
        if self.lexer.eat(",") && self.lexer.peek() == b'!' {
            self.lexer.seek(start);
        }
        self.lexer.offset() != start
    }

    fn utf8(&mut self) -> Result<String> {
        let (start, bytes) = (self.lexer.offset(), self.lexer.string()?);
        String::from_utf8(bytes.into_owned())
            .map_err(|_| self.unsupported(start, "a string that is not UTF-8 here"))
    }

    #[cold]
    fn unsupported(&self, offset: usize, what: impl Display) -> Diagnostic {
        self.lexer
            .error_at(offset, format!("{what} is not supported"))
            .of_kind(ErrorKind::Unsupported)
    }

    #[cold]
    fn undefined(&self, offset: usize, name: impl Display) -> Diagnostic {
        self.lexer.place(offset, ErrorKind::Undefined(name.to_string()))
    }

    #[cold]
    fn redefined(&self, offset: usize, name: impl Display) -> Diagnostic {
        self.lexer.place(offset, ErrorKind::Redefined(name.to_string()))
    }
}
