//! LLVM IR as text.
//!
//! The writer checks no rule of LLVM's: the verifier has those. It fails only for what has no
//! spelling in LLVM IR, such as an op, type or attribute that was not lowered.

mod attributes;
mod body;
mod call;
mod constant;
mod float;
mod groups;
mod instruction;
mod metadata;
mod mlir;
mod names;
mod older;
mod packed;
mod symbol;
mod typed;
mod types;

use std::collections::BTreeMap;

use pliron_ptr::symbols::SymbolTable;
use pliron_ptr::text::SpaceNames;
use pliron_ptr_syntax::builtin::string_bytes;

use super::original::Original;
use crate::ir::alias::{AliasOp, IFuncOp};
use crate::ir::comdat::ComdatOp;
use crate::ir::link::Definitions;
use crate::ir::{ASSEMBLY, SOURCE_FILE};
use crate::prelude::*;
use crate::version::feature::*;
use crate::version::{Consumer, Version};

/// Writes a verified module of `llvm` ops as the text of LLVM 22, for the target of `env`.
///
/// An op, type or attribute that LLVM IR cannot hold is an error, and each function or global reports its first.
pub fn write(
    ctx: &Context,
    module: ModuleOp,
    env: &Env,
    names: SpaceNames,
) -> Result<String, Diagnostics> {
    text(ctx, module, env, names, &Consumer::new(Version::LATEST, env))
}

/// Like [`write()`], for any [`Version`].
///
/// What the consumer cannot say is rewritten into what it can, so the module may change. A hint is
/// left out with a warning, and anything else is an error at its op.
///
/// ```
/// use pliron_ptr::pliron::context::Context;
/// use pliron_ptr::syntax::parse::Source;
/// use pliron_ptr::{pass, target::TargetChoice, text};
/// use pliron_ptr_llvm::{LOWERING, Version, write_for};
///
/// let kernel = "func.func @k(%p: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel} {
///     gpu.barrier
///     return
/// }";
/// let (ctx, choice) = (&mut Context::new(), TargetChoice::triple("nvptx64-nvidia-cuda"));
/// let module = text::read(ctx, Source::new("k.mlir", kernel), &choice, Default::default())?;
/// let env = pass::Env::new(choice.apply(ctx, module)?);
/// pass::run(ctx, module, LOWERING, &env)?;
/// let ir = write_for(ctx, module, &env, text::SpaceNames::Number, Version::NVVM7)?;
/// assert!(ir.contains("define void @k(i8 addrspace(1)*") && ir.contains("@llvm.nvvm.barrier0()"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_for(
    ctx: &mut Context,
    module: ModuleOp,
    env: &Env,
    names: SpaceNames,
    version: Version,
) -> Result<String, Diagnostics> {
    let consumer = Consumer::new(version, env);
    if !consumer.is_latest() {
        crate::downgrade::run(ctx, module, env, &consumer)?;
    }
    let lacks_comments = names == SpaceNames::Comment && !consumer.has(COMMENTS);
    text(ctx, module, env, if lacks_comments { SpaceNames::Number } else { names }, &consumer)
}

fn text(
    ctx: &Context,
    module: ModuleOp,
    env: &Env,
    names: SpaceNames,
    consumer: &Consumer<'_>,
) -> Result<String, Diagnostics> {
    let original = Original::of(ctx, module);
    let (original, mut metadata) =
        (original.as_deref(), super::metadata::Writer::new(ctx, &env.target, consumer, module)?);
    if let Some(original) = original {
        metadata.keep_numbers(original);
    }
    let (module, mut errors) = (module.get_operation(), Vec::new());
    let mut items: Vec<_> =
        module.entry(ctx, 0).into_iter().flat_map(|body| body.iter(ctx)).collect();
    let is_function = |op| Operation::is_op::<FuncOp>(op, ctx);
    items.sort_by_cached_key(|&op| (is_function(op), !Operation::is_op::<ComdatOp>(op, ctx)));
    // Lowering adds symbols, whose names may be taken.
    let mut symbols = SymbolTable::default();
    errors.extend(items.iter().filter_map(|&op| symbols.insert(ctx, op).err()));
    let mut writer = Writer {
        ctx,
        env,
        names,
        consumer,
        spared: Vec::new(),
        hidden: FxHashSet::default(),
        casts: Default::default(),
        out: String::new(),
        unspelled: None,
        repeated: 0,
        definitions: Definitions::new(ctx, env, symbols),
        unnamed: FxHashMap::default(),
        types: Default::default(),
        body: Default::default(),
        original,
        locals: names::Names::new(original),
        groups: Default::default(),
        metadata: Some(metadata),
        intrinsics: BTreeMap::new(),
        debug_intrinsics: BTreeMap::new(),
    };
    writer.locals.allows_gaps = consumer.has(NUMBER_GAPS);
    writer.locals.quotes_numbers = !consumer.has(NUMBERED_NAMES);
    writer.find_hidden_declarations(&items)?;
    items.retain(|&op| !writer.is_hidden(op));
    writer.number_unnamed(&items);
    writer.spell_groups();
    writer.start_part(&items)?;
    errors.extend(writer.guarded(module, |writer| writer.header(module)).err());
    let header_end = writer.section().out.len();
    writer.section();
    writer.text(if items.first().is_none_or(|&op| is_function(op)) { "" } else { "\n" });
    errors.extend(writer.structors(&items).err());
    let (globals, functions) = items.split_at(items.partition_point(|&op| !is_function(op)));
    for section in [globals, functions] {
        for &op in section {
            errors.extend(writer.guarded(op, |writer| writer.item(op)).err());
        }
        writer.section();
    }
    writer.declare_intrinsics();
    writer.section().define_groups();
    writer.section();
    errors.extend(writer.guarded(module, Writer::metadata_nodes).err());
    if !errors.is_empty() {
        return Err(Diagnostics::from(errors).of_kind(ErrorKind::Unsupported));
    }
    // A struct must be defined before a constant of it, but is found only while the rest is written.
    writer.out.insert_str(header_end, &writer.types.definitions(original));
    Ok(writer.out)
}

struct Writer<'a> {
    ctx: &'a Context,
    env: &'a Env,
    names: SpaceNames,
    consumer: &'a Consumer<'a>,
    /// The hints in the current op that the consumer lacks.
    spared: Vec<String>,
    /// The intrinsics whose declarations are not written.
    hidden: FxHashSet<Identifier>,
    casts: typed::Casts,
    out: String,
    /// The first type, constant or name in the current op that LLVM IR has no spelling for.
    unspelled: Option<Diagnostic>,
    /// How many bytes of the output repeat what the input says once.
    repeated: u64,
    definitions: Definitions<'a>,
    /// The number of each symbol that has no name.
    unnamed: FxHashMap<Identifier, usize>,
    types: types::Spellings,
    body: body::Body,
    /// What the text said, if the module was read from LLVM IR.
    original: Option<&'a Original>,
    locals: names::Names<'a>,
    groups: groups::Groups,
    metadata: Option<super::metadata::Writer<'a>>,
    /// The type of each intrinsic that is called; none if it is called with several.
    intrinsics: BTreeMap<String, Option<TypeHandle>>,
    /// The intrinsics that stand for debug records, with their numbers of parameters.
    debug_intrinsics: BTreeMap<String, usize>,
}

impl Writer<'_> {
    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// A space and `word`, if there is one.
    fn keyword(&mut self, word: Option<&str>) -> &mut Self {
        let Some(word) = word else { return self };
        self.text(" ").text(word)
    }

    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    fn string(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.out.push('"');
        for &byte in bytes.as_ref() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => self.out.push(byte.into()),
                b'\\' if self.original.is_some() => self.out.push_str("\\\\"),
                _ => _ = self.text("\\").hexadecimal(byte.into(), 2),
            }
        }
        self.text("\"")
    }

    /// The name of a symbol or a type, after its sigil.
    fn name(&mut self, name: &[u8]) -> &mut Self {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
        // LLVM reads a bare `$`, but writes it in quotes.
        let is_plain = |byte: &u8| is_plain(byte) || *byte == b'$' && self.original.is_none();
        match str::from_utf8(name) {
            Ok(text)
                if name.iter().all(is_plain)
                    && name.first().is_some_and(|it| !it.is_ascii_digit()) =>
            {
                self.text(text)
            }
            _ => self.string(name),
        }
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            write(self.text(if position > 0 { ", " } else { "" }), item);
        }
        self
    }

    /// What `write` writes, kept out of the output.
    fn aside(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let start = self.out.len();
        write(self);
        self.out.split_off(start)
    }

    fn cannot_spell(&mut self, problem: Diagnostic) -> &mut Self {
        self.unspelled.get_or_insert(problem);
        self
    }

    /// Runs `write`, and gives its first problem the location of `op`.
    fn guarded(
        &mut self,
        op: Ptr<Operation>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let written = write(self);
        while let Some(hint) = self.spared.pop() {
            self.consumer.spare(hint, op.deref(self.ctx).loc());
        }
        self.unspelled.take().map_or(written, Err).map_err(|problem| op.locate(self.ctx, problem))
    }

    /// Starts the text of a part of an original, which has sections for its linker.
    fn start_part(&mut self, items: &[Ptr<Operation>]) -> Result<()> {
        let Some((original, count)) = self.original.and_then(|it| Some((it, it.part_items?)))
        else {
            return Ok(());
        };
        // A new symbol may have the name of another part's.
        let stands_alone = items.len() == count && self.consumer.is_latest();
        ensure!(stands_alone, "this part of a module cannot be written apart from the others");
        self.section().number(original.first_new_node).section();
        Ok(())
    }

    fn section(&mut self) -> &mut Self {
        if self.original.is_some_and(|original| original.part_items.is_some()) {
            self.out.push(super::link::original::SECTION);
        }
        self
    }

    fn header(&mut self, module: Ptr<Operation>) -> Result<()> {
        let (consumer, layout) = (self.consumer, self.consumer.layout());
        if let Some(id) = self.original.and_then(|it| Some(it.text(it.module_id?))) {
            self.text(id).text("\n");
        }
        if let Some(name) = ir::attribute(self.ctx, module, SOURCE_FILE) {
            self.text("source_filename = ")
                .string(string_bytes(&**name).unwrap_or_default())
                .text("\n");
        }
        if !layout.is_empty() {
            self.text("target datalayout = ").string(layout).text("\n");
        }
        if let Some(triple) = consumer.triple() {
            self.text("target triple = ").string(triple).text("\n");
        }
        if let Some(lines) = ir::attribute(self.ctx, module, ASSEMBLY) {
            for line in crate::ir::constant::parts(&**lines).filter_map(string_bytes) {
                self.text("module asm ").string(line).text("\n");
            }
        }
        self.string_lists(module)?;
        self.leftovers(module, |name| {
            mlir::takes_attribute(name)
                || [
                    SOURCE_FILE,
                    ASSEMBLY,
                    "llvm.target_triple",
                    "llvm.data_layout",
                    "dlti.dl_spec",
                    pliron_ptr::target::KEEPS_LAYOUT,
                ]
                .contains(&name)
        })
    }

    fn item(&mut self, op: Ptr<Operation>) -> Result<()> {
        self.metadata().0.enter(op)?;
        let ctx = self.ctx;
        if Operation::is_op::<FuncOp>(op, ctx) {
            self.function(op)
        } else if Operation::is_op::<GlobalOp>(op, ctx) {
            self.global(op)
        } else if Operation::is_op::<AliasOp>(op, ctx) {
            self.alias(op)
        } else if Operation::is_op::<IFuncOp>(op, ctx) {
            self.indirect_function(op)
        } else if Operation::is_op::<ComdatOp>(op, ctx) {
            self.comdats(op);
            Ok(())
        } else if self.mlir_item(op)? {
            Ok(())
        } else {
            let problem =
                "cannot stand at the top level of LLVM IR, which has only functions and globals";
            Err(op.blame(ctx, error!("{problem}")))
        }
    }
}
