//! Metadata in LLVM's text. New nodes are numbered in the order of their first mention.

mod node;
mod older;
mod units;

use std::sync::LazyLock;

pub(crate) use older::{VARIABLES, can_say};
use pliron_ptr::symbols::Callee;

use super::original::Original;
use crate::metadata::debug::{self, LocalCopy, Subprogram};
use crate::metadata::{Kind, NativeTable, Node, Store, attachments, named, verify};
use crate::prelude::*;
use crate::version::Consumer;
use crate::version::feature::DEBUG_TYPES;

/// Writes a constant with its type in front.
pub(crate) type WriteConstant<'a> = dyn FnMut(&mut String, &dyn Attribute) -> Result<()> + 'a;

/// LLVM writes the kinds that it knows in this order, and others in the order in which it first
/// reads them. Those from `kernel_arg_addr_space` on stand as clang has them.
const KIND_ORDER: &str = "dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope \
    noalias nontemporal llvm.mem.parallel_loop_access nonnull dereferenceable \
    dereferenceable_or_null make.implicit unpredictable invariant.group align llvm.loop type \
    section_prefix absolute_symbol associated callees irr_loop llvm.access.group callback \
    llvm.preserve.access.index vcall_visibility noundef annotation nosanitize func_sanitize \
    exclude memprof callsite kcfi_type pcsections DIAssignID coro.outside.frame mmra \
    noalias.addrspace callee_type nofree captures alloc_token kernel_arg_addr_space kernel_arg_access_qual kernel_arg_type \
    kernel_arg_base_type kernel_arg_type_qual kernel_arg_name vec_type_hint \
    work_group_size_hint reqd_work_group_size intel_reqd_sub_group_size \
    amdgpu.no.fine.grained.memory amdgpu.no.remote.memory amdgpu.ignore.denormal.mode";

/// The numbers of the nodes that a text has mentioned.
#[derive(Default)]
struct Numbers<'a> {
    /// None for the latest LLVM.
    older: Option<older::Older<'a>>,
    /// By a node's index; 0 if it has none, or else one more than its number.
    of_node: Vec<u32>,
    nodes: Vec<Node>,
    /// As `of_node`, the numbers that nodes had in the text that was read.
    kept: &'a [u32],
    /// It stands in for `of_node` in a part of that text.
    part: Option<PartNumbers<'a>>,
    /// The number of the next node that has none to keep.
    next: u32,
    /// If any are kept, the number of each node that was written, and where its line is.
    lines: Vec<(Option<u32>, std::ops::Range<usize>)>,
}

/// A part takes time only for the nodes that it is the first to mention.
struct PartNumbers<'a> {
    written: std::cell::RefMut<'a, Vec<bool>>,
    new: FxHashMap<Node, u32>,
}

/// The metadata of a module that is being written.
pub(crate) struct Writer<'a> {
    ctx: &'a Context,
    target: &'a Target,
    consumer: &'a Consumer<'a>,
    module: ModuleOp,
    native: NativeTable,
    numbers: Numbers<'a>,
    lists: Vec<(String, Vec<Node>)>,
    /// The `DIGlobalVariableExpression`s of the globals so far.
    globals: Vec<Node>,
    function: Option<Ptr<Operation>>,
    subprogram: Option<Subprogram>,
    /// The subprograms that a function has taken, and the copy of one for a second function.
    defined: FxHashSet<Node>,
    copy: Option<LocalCopy>,
    noted: Vec<(String, Node)>,
    has_stray_record: bool,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        ctx: &'a Context,
        target: &'a Target,
        consumer: &'a Consumer<'a>,
        module: ModuleOp,
    ) -> Result<Self> {
        let native = NativeTable::of(ctx, module)?;
        let locate = |problem| module.get_operation().locate(ctx, problem);
        let theirs = native.named(ctx, module).map_err(locate)?;
        let lists = named(ctx, module).map_err(locate)?;
        let place = || module.get_operation().deref(ctx).loc().clone();
        let older = (!consumer.is_latest())
            .then(|| older::Older::new(consumer, &mut Store::of_mut(ctx), place()));
        let mut writer = Self {
            ctx,
            target,
            consumer,
            module,
            native,
            lists,
            numbers: Numbers { older, ..Numbers::default() },
            globals: Vec::new(),
            function: None,
            subprogram: None,
            defined: FxHashSet::default(),
            copy: None,
            noted: Vec::new(),
            has_stray_record: false,
        };
        theirs.iter().for_each(|(name, nodes)| writer.add_named(name, nodes));
        Ok(writer)
    }

    /// Gives nodes the numbers that they had in the text that was read.
    pub(super) fn keep_numbers(&mut self, original: &'a Original) {
        (self.numbers.kept, self.numbers.next) = (&original.nodes, original.first_new_node);
        self.numbers.part = original.part_items.map(|_| PartNumbers {
            written: original.written.borrow_mut(),
            new: FxHashMap::default(),
        });
    }

    /// Appends nodes to the list `!name` of the text.
    pub(crate) fn add_named(&mut self, name: &str, nodes: &[Node]) {
        match self.lists.iter_mut().find(|(known, _)| known == name) {
            Some((_, list)) => list.extend(nodes),
            None => self.lists.push((name.to_owned(), nodes.to_vec())),
        }
    }

    /// Makes a function, or any other op of the module, the one whose text comes next.
    pub(crate) fn enter(&mut self, op: Ptr<Operation>) -> Result<()> {
        let (ctx, has_body) = (self.ctx, op.entry(self.ctx, 0).is_some());
        (self.function, self.subprogram, self.copy) = (None, None, None);
        if !Operation::is_op::<FuncOp>(op, ctx) {
            return Ok(());
        }
        self.function = Some(op);
        let Some(subprogram) = Subprogram::of(ctx, op) else { return Ok(()) };
        let (store, node) = (&mut *Store::of_mut(ctx), subprogram.node);
        let is_definition = store.kind(node).is_none() || store.is_distinct(node);
        // A declaration that a pass added has the location of whatever calls it.
        self.subprogram = (is_definition == has_body
            && (has_body || self.consumer.has(DEBUG_TYPES)))
        .then_some(subprogram);
        if has_body && is_definition && !self.defined.insert(store.canonical(node)) {
            let name = symbol::defined_by(ctx, op).expect("a function has a name");
            let name = symbol::unescape(&name);
            self.copy = Some(LocalCopy::new(store, node, &name, <_>::default()));
        }
        Ok(())
    }

    /// The `DILocation` of a location in the current function, if it has one.
    pub(crate) fn location(&self, location: &Location) -> Option<Node> {
        Subprogram::location(self.subprogram, self.ctx, location)
    }

    /// The `!dbg` of the current function, or of an instruction of it.
    fn own_location(&self, op: Ptr<Operation>) -> Option<Node> {
        if op == self.function? {
            return Some(self.subprogram?.node);
        }
        // LLVM needs a location for each call that it could inline.
        let needs_one = |own: &Subprogram| own.has_positions && Callee::of(self.ctx, op).is_some();
        let location = self.location(op.deref(self.ctx).loc());
        location.or_else(|| Some(self.subprogram.filter(needs_one)?.line_zero(self.ctx)))
    }

    /// Writes `!7`.
    pub(crate) fn reference(&mut self, out: &mut String, node: Node) {
        let store = &mut *Store::of_mut(self.ctx);
        let node = self.copy.as_mut().map_or(node, |copy| copy.of(store, node));
        self.numbers.reference(out, store, node);
    }

    /// Adds to the next op's [`attachments`](Self::attachments).
    pub(crate) fn note(&mut self, kind: &str, node: Node) {
        self.noted.push((kind.to_owned(), node));
    }

    /// Counts a record that has no location, and tells whether there was none before.
    pub(crate) fn is_first_stray_record(&mut self) -> bool {
        !std::mem::replace(&mut self.has_stray_record, true)
    }

    /// Writes `!kind !7`, after `separator`, for all that is attached to `op` or noted.
    pub(crate) fn attachments(
        &mut self,
        out: &mut String,
        separator: &str,
        op: Ptr<Operation>,
    ) -> Result<()> {
        let ctx = self.ctx;
        if let Some(location) = self.own_location(op) {
            self.attachment(out, separator, "dbg", location);
        }
        if self.noted.is_empty() && self.native.is_empty() && ir::attributes(ctx, op).is_none() {
            return Ok(());
        }
        let mut nodes = std::mem::take(&mut self.noted);
        nodes.extend(attachments(ctx, op)?);
        nodes.extend(self.native.attachments(ctx, op)?);
        if !self.consumer.is_latest() {
            nodes.retain(|(kind, node)| self.takes(op, kind, *node));
        }
        if nodes.len() > 1 {
            static RANKS: LazyLock<FxHashMap<&str, usize>> =
                LazyLock::new(|| KIND_ORDER.split(' ').zip(0..).collect());
            let rank = |kind: &str| RANKS.get(kind).copied();
            nodes.sort_by_cached_key(|(kind, _)| rank(kind).unwrap_or(usize::MAX));
        }
        for (kind, node) in nodes {
            self.attachment(out, separator, &kind, node);
            if kind == "dbg" && Store::of(ctx).kind(node) == Some(Kind::GlobalVariableExpression) {
                self.globals.push(node);
            }
        }
        Ok(())
    }

    /// Writes `!kind !7` after `separator`.
    fn attachment(&mut self, out: &mut String, separator: &str, kind: &str, node: Node) {
        out.push_str(separator);
        node::name(out, kind);
        out.push(' ');
        self.reference(out, node);
    }

    /// Writes the named lists and every node that was mentioned.
    pub(crate) fn finish(
        mut self,
        out: &mut String,
        constant: &mut WriteConstant<'_>,
    ) -> Result<()> {
        let mut definitions = String::new();
        self.copy = None;
        if !self.consumer.is_latest() {
            self.adapt_lists();
        }
        self.definitions(&mut definitions, constant)?;
        out.push_str(if self.lists.is_empty() { "" } else { "\n" });
        for (name, nodes) in std::mem::take(&mut self.lists) {
            node::name(out, &name);
            out.push_str(" = !{");
            for (position, &node) in nodes.iter().enumerate() {
                out.push_str(if position > 0 { ", " } else { "" });
                self.reference(out, node);
            }
            out.push_str("}\n");
        }
        out.push_str(if definitions.is_empty() { "" } else { "\n" });
        if self.numbers.kept.is_empty() {
            out.push_str(&definitions);
        } else {
            let mut lines = std::mem::take(&mut self.numbers.lines);
            lines.sort_unstable_by_key(|line| line.0);
            out.extend(lines.into_iter().map(|line| &definitions[line.1]));
        }
        Ok(())
    }

    fn definitions(&mut self, out: &mut String, constant: &mut WriteConstant<'_>) -> Result<()> {
        let (ctx, module) = (self.ctx, self.module);
        let (mut units, mut next) = (units::Unlisted::new(&Store::of(ctx), &self.lists), 0);
        // A unit that no list names waits until all are known, and may then mention more nodes.
        let mut completed: Vec<(Node, Vec<_>)> = Vec::new();
        loop {
            let borrowed = Store::of(ctx);
            let store = &*borrowed;
            for &node in self.lists.iter().flat_map(|(_, nodes)| nodes) {
                self.numbers.number(store, node);
            }
            for (unit, content) in completed.drain(..) {
                self.numbers.definition(out, store, unit, &content, constant)?;
            }
            while let Some(&node) = self.numbers.nodes.get(next) {
                next += 1;
                if store.kind(node).is_none() {
                    // The module was not verified. The verifier can tell where the id is used.
                    drop(borrowed);
                    verify(ctx, module)?;
                    bail!("a metadata id was reserved and used, but never filled in");
                }
                if !units.holds_back(store, node) {
                    let own = debug::pointer::on_target(ctx, store, node, self.target)?;
                    let operands = own.as_deref().unwrap_or(store.operands(node));
                    self.numbers.definition(out, store, node, operands, constant)?;
                }
            }
            drop(borrowed);
            match &units.take()[..] {
                [] if self.add_nvvm_version() => {}
                [] => return Ok(()),
                _ if self.numbers.part.is_some() => bail!("only the whole module can list a unit"),
                unlisted => completed = self.complete(unlisted),
            }
        }
    }
}
