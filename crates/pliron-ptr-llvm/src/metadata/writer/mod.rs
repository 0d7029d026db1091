//! Metadata in LLVM's text. Nodes are numbered in the order of their first mention.

mod node;
mod units;

use pliron::attribute::Attribute;
use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::location::Location;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::value::Value;
use pliron_ptr_syntax::Result;
use pliron_ptr_syntax::ir::OpExt;

use super::foreign::Table;
use super::{Kind, Node, Store, attachments, named, verify};
use crate::debug::{self, Argument, Record};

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
    noalias.addrspace kernel_arg_addr_space kernel_arg_access_qual kernel_arg_type \
    kernel_arg_base_type kernel_arg_type_qual kernel_arg_name";

/// The numbers of the nodes that a text has mentioned.
#[derive(Default)]
struct Numbers {
    /// By a node's index; 0 if it has none, or else one more than its number.
    of_node: Vec<u32>,
    nodes: Vec<Node>,
}

/// The metadata of a module that is being written.
pub(crate) struct Writer<'a> {
    ctx: &'a Context,
    module: ModuleOp,
    foreign: Table,
    numbers: Numbers,
    lists: Vec<(String, Vec<Node>)>,
    /// The `DIGlobalVariableExpression`s of the globals so far.
    globals: Vec<Node>,
    function: Option<(Ptr<Operation>, Option<debug::Subprogram>)>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(ctx: &'a Context, module: ModuleOp) -> Result<Self> {
        let foreign = Table::of(ctx, module)?;
        let lists = named(ctx, module).and_then(|ours| Ok([foreign.named(ctx, module)?, ours]));
        let [theirs, lists] =
            lists.map_err(|problem| module.get_operation().locate(ctx, problem))?;
        let (numbers, globals) = Default::default();
        let mut writer = Self { ctx, module, foreign, numbers, lists, globals, function: None };
        theirs.iter().for_each(|(name, nodes)| writer.add_named(name, nodes));
        Ok(writer)
    }

    /// Appends nodes to the list `!name` of the text.
    pub(crate) fn add_named(&mut self, name: &str, nodes: &[Node]) {
        match self.lists.iter_mut().find(|(known, _)| known == name) {
            Some((_, list)) => list.extend(nodes),
            None => self.lists.push((name.to_owned(), nodes.to_vec())),
        }
    }

    /// Makes `function` the one whose signature and instructions come next.
    pub(crate) fn enter_function(&mut self, function: Ptr<Operation>) {
        self.function = Some((function, debug::Subprogram::of(self.ctx, function)));
    }

    /// The `DILocation` of a location in the current function, if it has one.
    pub(crate) fn location(&self, location: &Location) -> Option<Node> {
        self.function?.1?.location(self.ctx, location)
    }

    /// Writes `!7`.
    pub(crate) fn reference(&mut self, out: &mut String, node: Node) {
        self.numbers.reference(out, &Store::of(self.ctx), node);
    }

    /// Writes what follows the type `metadata` in a call: a node, a string or a constant.
    pub(crate) fn operand(
        &mut self,
        out: &mut String,
        attr: &dyn Attribute,
        constant: &mut WriteConstant<'_>,
    ) -> Result<()> {
        let operand = Store::of_mut(self.ctx).operand(self.ctx, attr)?;
        self.numbers.operand(out, &Store::of(self.ctx), operand, constant)
    }

    /// Writes `!kind !7`, after `separator`, for all that is attached to `op` and for `more`.
    pub(crate) fn attachments(
        &mut self,
        out: &mut String,
        separator: &str,
        op: Ptr<Operation>,
        more: Vec<(String, Node)>,
    ) -> Result<()> {
        let ctx = self.ctx;
        let own = match self.function {
            Some((function, subprogram)) if function == op => subprogram.map(|found| found.node),
            Some((_, Some(_))) if op.deref(ctx).num_regions() == 0 => {
                self.location(op.deref(ctx).loc())
            }
            _ => None,
        };
        own.into_iter().for_each(|node| self.attachment(out, separator, "dbg", node));
        let mut nodes = more;
        nodes.extend(attachments(ctx, op)?);
        nodes.extend(self.foreign.attachments(ctx, op)?);
        if nodes.len() > 1 {
            let rank = |kind: &str| KIND_ORDER.split(' ').position(|known| known == kind);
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
    pub(crate) fn attachment(&mut self, out: &mut String, separator: &str, kind: &str, node: Node) {
        out.push_str(separator);
        node::name(out, kind);
        out.push(' ');
        self.reference(out, node);
    }

    /// Writes `#dbg_value(...)`. `value` writes a value with its type in front.
    pub(crate) fn record(
        &mut self,
        out: &mut String,
        record: &Record,
        location: Node,
        value: &mut dyn FnMut(&mut String, Value) -> Result<()>,
    ) -> Result<()> {
        out.extend(["#dbg_", record.kind.name(), "("]);
        for argument in &record.arguments {
            match argument {
                Argument::Value(one) => value(out, *one)?,
                Argument::Node(node) => self.reference(out, *node),
                Argument::List(values) => {
                    out.push_str("!DIArgList(");
                    for (position, &one) in values.iter().enumerate() {
                        out.push_str(if position > 0 { ", " } else { "" });
                        value(out, one)?;
                    }
                    out.push(')');
                }
            }
            out.push_str(", ");
        }
        self.reference(out, location);
        out.push(')');
        Ok(())
    }

    /// Writes the named lists and every node that was mentioned.
    pub(crate) fn finish(
        mut self,
        out: &mut String,
        constant: &mut WriteConstant<'_>,
    ) -> Result<()> {
        let mut definitions = String::new();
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
        out.extend([if definitions.is_empty() { "" } else { "\n" }, &definitions]);
        Ok(())
    }

    fn definitions(&mut self, out: &mut String, constant: &mut WriteConstant<'_>) -> Result<()> {
        let (ctx, module) = (self.ctx, self.module);
        let (mut units, mut next) = (units::Unlisted::new(&Store::of(ctx), &self.lists), 0);
        // A unit that no list names waits until all are known, and may then mention more nodes.
        let mut completed = Vec::new();
        loop {
            let borrowed = Store::of(ctx);
            let store = &*borrowed;
            for &node in self.lists.iter().flat_map(|(_, nodes)| nodes) {
                self.numbers.number(store, node);
            }
            for (unit, content) in completed.drain(..) {
                self.numbers.definition(out, store, unit, content, constant)?;
            }
            while let Some(&node) = self.numbers.nodes.get(next) {
                next += 1;
                if store.kind(node).is_none() || store.check(node).is_err() {
                    verify(ctx, module)?;
                    store.check(node).map_err(|e| module.get_operation().locate(ctx, e))?;
                }
                if !units.holds_back(store, node) {
                    self.numbers.definition(out, store, node, node, constant)?;
                }
            }
            drop(borrowed);
            match &units.take()[..] {
                [] => return Ok(()),
                unlisted => completed = self.complete(unlisted),
            }
        }
    }
}
