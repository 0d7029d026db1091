//! The walk that makes a module pliron-llvm's own.

use pliron_llvm::attributes::{set_data_layout, set_target_triple};
use pliron_llvm::metadata::{
    MdAttachmentsAttr, NamedMdAttr, set_attachments, set_metadata_table, set_named_metadata,
};
use pliron_ptr::function::METADATA;
use pliron_ptr::symbols::SymbolTable;
use pliron_ptr::target::KEEPS_LAYOUT;
use pliron_ptr::verify::erase_unreachable_blocks;
use pliron_ptr_std::cf::WEIGHTS;
use pliron_ptr_syntax::builtin::{DenseArrayAttr, string_bytes};

use super::nodes::Nodes;
use super::{Pending, Setting, Site, TAG, adopt, attributes, reshape};
use crate::ir::control::PhiOp;
use crate::ir::debug_record::Record;
use crate::ir::modifiers::{INVARIANT, INVARIANT_GROUP, NONTEMPORAL};
use crate::ir::opaque::MetadataOp;
use crate::ir::symbol::{link_name, reveal_name};
use crate::ir::{ASSEMBLY, SOURCE_FILE, call, constant};
use crate::metadata::debug::{GLOBAL_EXPRESSIONS, Subprogram, UNITS};
use crate::metadata::{self, NAMED_METADATA, Node, Operand, Store};
use crate::mlir::module::{self as mlir, STRING_LISTS};
use crate::prelude::*;

/// The name in the warning that debug info is left out.
const DEBUG_INFO: &str = "dbg";
/// The attributes that name a module's target.
const TARGET: [&str; 5] =
    ["llvm.target_triple", "llvm.data_layout", "llvm.target", "dlti.dl_spec", KEEPS_LAYOUT];

/// Makes a verified and [lowered](crate::LOWERING) module ready for pliron-llvm's `to_llvm_ir`, and
/// gives what the caller must set on the result. It is the inverse of [`adopt()`].
///
/// A hint or debug info that has no place is left out with a warning in `env`. Anything else that
/// has none is an error, after which the module is of no further use.
pub fn export(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<Vec<Pending>, Diagnostics> {
    adopt(ctx, module)?;
    let root = module.get_operation();
    let mut exporter = Exporter {
        env,
        symbols: SymbolTable::of(ctx, root),
        lists: metadata::named(ctx, module).map_err(|problem| root.locate(ctx, problem))?,
        nodes: Nodes::default(),
        pending: Vec::new(),
        tags: 0,
    };
    // A call needs its callee's convention, so every body goes before any function.
    let mut errors = Vec::new();
    for op in ir::children(ctx, root) {
        if Operation::is_op::<FuncOp>(op, ctx) {
            errors.extend(exporter.body(ctx, op).err());
        }
    }
    for op in ir::children(ctx, root) {
        errors.extend(exporter.item(ctx, op).err());
    }
    errors.extend(exporter.module(ctx, module).err().map(|problem| refuse(ctx, root, problem)));
    Diagnostics::check(errors).map_err(|errors| errors.of_kind(ErrorKind::Unsupported))?;
    Ok(exporter.pending)
}

fn refuse(ctx: &Context, op: Ptr<Operation>, problem: Diagnostic) -> Diagnostic {
    op.blame(ctx, problem.with_help("write the module with `pliron_ptr_llvm::write`"))
}

fn no_op() -> Diagnostic {
    error!("is not in a form that pliron-llvm has an op for")
}

fn utf8(bytes: &[u8]) -> Result<String> {
    let text = str::from_utf8(bytes).map(str::to_owned);
    text.map_err(|_| error!("has a name or text that is not UTF-8, as pliron-llvm's must be"))
}

struct Exporter<'a> {
    env: &'a Env,
    symbols: SymbolTable,
    lists: Vec<(String, Vec<Node>)>,
    nodes: Nodes,
    pending: Vec<Pending>,
    tags: u32,
}

impl Exporter<'_> {
    fn note(&mut self, site: &Site, settings: Vec<Setting>) {
        let each = settings.into_iter().map(|setting| Pending { site: site.clone(), setting });
        self.pending.extend(each);
    }

    fn body(&mut self, ctx: &mut Context, function: Ptr<Operation>) -> Result<()> {
        erase_unreachable_blocks(ctx, function);
        let keeps_scopes = self.erase_markers(ctx, function);
        for op in ir::nested(ctx, function) {
            reshape::instruction(ctx, op, self.env).map_err(|problem| refuse(ctx, op, problem))?;
        }
        for op in ir::nested(ctx, function) {
            self.instruction(ctx, op, keeps_scopes).map_err(|problem| refuse(ctx, op, problem))?;
        }
        Ok(())
    }

    /// Erases the ops that only annotate code. Tells whether the function's alias scopes still
    /// hold, which they do not without their declarations.
    fn erase_markers(&self, ctx: &mut Context, function: Ptr<Operation>) -> bool {
        let mut keeps_scopes = true;
        for op in ir::nested(ctx, function).into_iter().rev() {
            let name = if Record::of(ctx, op).is_some() {
                DEBUG_INFO
            } else if Operation::is_op::<PhiOp>(op, ctx) {
                "ptr.llvm.phi"
            } else if call::intrinsic_name(ctx, op)
                .is_some_and(|name| name.ends_with(".scope.decl"))
            {
                keeps_scopes = false;
                "alias.scope"
            } else if call::intrinsic_name(ctx, op).is_some_and(|name| name == "llvm.assume")
                && !call::bundles(ctx, op).is_empty()
            {
                "llvm.assume"
            } else {
                if Operation::is_op::<MetadataOp>(op, ctx) && !op.deref(ctx).has_use() {
                    Operation::erase(op, ctx);
                }
                continue;
            };
            self.env.dropped(op.deref(ctx).loc(), name);
            Operation::erase(op, ctx);
        }
        keeps_scopes
    }

    fn instruction(&mut self, ctx: &Context, op: Ptr<Operation>, keeps_scopes: bool) -> Result<()> {
        let id = Operation::get_opid(op, ctx);
        if AsRef::<str>::as_ref(&id.dialect) != "llvm" {
            return Err(no_op());
        }
        let mut nodes = take_attachments(ctx, op)?;
        nodes.retain(|(kind, _)| keeps_scopes || kind != "alias.scope" && kind != "noalias");
        nodes.extend(take_hints(ctx, op));
        let settings = attributes::take_settings(ctx, op, self.env, &self.symbols)?;
        if !settings.is_empty() {
            let tag = Store::of_mut(ctx).tuple(&[Operand::integer(32, self.tags.into())]);
            nodes.push((TAG.to_owned(), tag));
            self.note(&Site::Instruction(self.tags), settings);
            self.tags += 1;
        }
        // LLVM may drop any metadata of an instruction.
        self.attach(ctx, op, nodes, |_| true)?;
        attributes::drop_rest(ctx, op, self.env)
    }

    fn attach(
        &mut self,
        ctx: &Context,
        op: Ptr<Operation>,
        nodes: Vec<(String, Node)>,
        is_optional: fn(&str) -> bool,
    ) -> Result<()> {
        let mut attached = MdAttachmentsAttr::new();
        for (kind, node) in nodes {
            match self.nodes.copy(ctx, node).filter(|_| attached.get(&kind).is_none()) {
                Some(id) => attached.set(kind, id),
                None if is_optional(&kind) => self.env.dropped(op.deref(ctx).loc(), &kind),
                None => bail!("has the metadata `!{kind}`, which pliron-llvm cannot hold"),
            }
        }
        if !attached.is_empty() {
            set_attachments(ctx, op, attached);
        }
        Ok(())
    }

    fn item(&mut self, ctx: &mut Context, op: Ptr<Operation>) -> Result<()> {
        if let Some((name, nodes)) = mlir::named_nodes(ctx, op) {
            self.lists.push((name.to_owned(), nodes.map_err(|problem| op.blame(ctx, problem))?));
            Operation::erase(op, ctx);
            return Ok(());
        }
        self.symbol(ctx, op).map_err(|problem| refuse(ctx, op, problem))
    }

    fn symbol(&mut self, ctx: &mut Context, op: Ptr<Operation>) -> Result<()> {
        if Operation::is_op::<GlobalOp>(op, ctx) {
            reshape::global(ctx, op)?;
        } else if !Operation::is_op::<FuncOp>(op, ctx) {
            return Err(no_op());
        } else if Subprogram::of(ctx, op).is_some() {
            self.env.dropped(op.deref(ctx).loc(), DEBUG_INFO);
        }
        reveal_name(ctx, op);
        let site = Site::Symbol(utf8(&link_name(ctx, op))?);
        self.attach(ctx, op, take_attachments(ctx, op)?, |kind| kind == DEBUG_INFO)?;
        let settings = attributes::take_settings(ctx, op, self.env, &self.symbols)?;
        self.note(&site, settings);
        attributes::drop_rest(ctx, op, self.env)
    }

    fn module(&mut self, ctx: &Context, module: ModuleOp) -> Result<()> {
        let (root, target) = (module.get_operation(), &self.env.target);
        let take = |name: &str| ir::edit_attributes(ctx, root, |all| all.remove(name));
        if let Some(triple) = target.triple() {
            set_target_triple(ctx, module, triple.to_owned());
        }
        let layout = target.layout().without_names();
        if !layout.is_empty() {
            set_data_layout(ctx, module, layout.to_string());
        }
        let mut settings = Vec::new();
        if let Some(name) = take(SOURCE_FILE) {
            settings.push(Setting::SourceFile(utf8(string_bytes(&*name).unwrap_or_default())?));
        }
        if let Some(lines) = take(ASSEMBLY) {
            for line in constant::parts(&*lines).filter_map(string_bytes) {
                settings.push(Setting::Assembly(utf8(line)?));
            }
        }
        self.note(&Site::Module, settings);
        for (name, list) in STRING_LISTS {
            self.lists.push((list.to_owned(), mlir::strings(ctx, root, name)?));
            take(name);
        }
        let mut named = NamedMdAttr::new();
        for (name, nodes) in &self.lists {
            if name == UNITS {
                self.env.dropped(root.deref(ctx).loc(), DEBUG_INFO);
                continue;
            }
            for &node in nodes {
                let Some(id) = self.nodes.copy(ctx, node) else {
                    bail!("has the metadata `!{name}`, which pliron-llvm cannot hold")
                };
                named.push(name.as_str(), id);
            }
        }
        if !named.is_empty() {
            set_named_metadata(ctx, module, named);
        }
        set_metadata_table(ctx, module, std::mem::take(&mut self.nodes.table));
        for name in TARGET.into_iter().chain([NAMED_METADATA]) {
            take(name);
        }
        attributes::drop_rest(ctx, root, self.env)
    }
}

fn take_attachments(ctx: &Context, op: Ptr<Operation>) -> Result<Vec<(String, Node)>> {
    let nodes = metadata::attachments(ctx, op)?;
    ir::edit_attributes(ctx, op, |all| all.retain(|it| it != METADATA && it != GLOBAL_EXPRESSIONS));
    Ok(nodes)
}

/// The properties of an instruction that LLVM has as metadata.
fn take_hints(ctx: &Context, op: Ptr<Operation>) -> Vec<(String, Node)> {
    let (mut store, mut nodes) = (Store::of_mut(ctx), Vec::new());
    let hints = [
        (NONTEMPORAL, "nontemporal", &[Operand::integer(32, 1)][..]),
        (INVARIANT, "invariant.load", &[]),
        (INVARIANT_GROUP, "invariant.group", &[]),
    ];
    for (prop, kind, operands) in hints {
        if prop.is_set(ctx, op) {
            nodes.push((kind.to_owned(), store.tuple(operands)));
            prop.clear(ctx, op);
        }
    }
    if let Some(DenseArrayAttr { values, .. }) = WEIGHTS.get(ctx, op) {
        let weights = values.into_iter().map(|weight| Operand::integer(32, weight));
        let operands: Vec<_> = [store.text("branch_weights")].into_iter().chain(weights).collect();
        nodes.push(("prof".to_owned(), store.tuple(&operands)));
        WEIGHTS.clear(ctx, op);
    }
    nodes
}
