//! Legalizes a module for MLIR 22: its debug info, constant expressions and attributes.

mod constants;
mod fields;
mod graph;
mod passthrough;
mod scopes;

use pliron::location::Source;
use pliron_llvm::ops::PoisonOp;
use pliron_ptr::Rewriter;
use pliron_ptr::function::{METADATA, PASSTHROUGH};
use pliron_ptr_syntax::builtin::{bool_type, string_attr};
use pliron_ptr_syntax::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr, in_file, stated};

use crate::ir::debug_record::{Argument, DbgRecordOp, Record, RecordKind};
use crate::metadata::debug::location::{fused, restate};
use crate::metadata::debug::{Subprogram, UNITS, position};
use crate::metadata::schema::names;
use crate::metadata::{Kind, NAMED_METADATA, Node, NodeAttr, Operand, RecordAttr, Store, named};
use crate::prelude::*;

pub use graph::MOST_COPIES;

/// Makes each cycle of types a tree, as MLIR 22 wants it, and leaves out, with one warning for each
/// kind, what MLIR 22 cannot spell. The module can then be printed, but no longer written as LLVM IR.
pub const UNROLL: Pass = Pass::new(
    "unroll-debug-info",
    "Write debug info in the form that mlir-opt and mlir-translate 22 read",
    Work::Module(unroll),
);

/// What was left out, in the order in which it was met.
#[derive(Default)]
struct Losses {
    seen: FxHashSet<String>,
    unreported: Vec<String>,
}

impl Losses {
    fn add(&mut self, what: String) {
        if self.seen.insert(what.clone()) {
            self.unreported.push(what);
        }
    }
}

struct Unroller<'a> {
    ctx: &'a Context,
    env: &'a Env,
    graph: graph::Graph,
}

fn unroll(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let (root, mut graph) = (module.get_operation(), graph::Graph::default());
    ir::rewrite(ctx, root, &mut |ctx, op| {
        let is_record = Operation::is_op::<DbgRecordOp>(op, ctx);
        let rewriter = &mut Rewriter::before(ctx, env, op);
        if is_record {
            return mark_as_unknown(rewriter, &mut graph.losses);
        }
        constants::compute(rewriter);
        Ok(())
    })?;
    scopes::erase_declarations(ctx, root);
    let mut unroller = Unroller { ctx, env, graph };
    unroller.named_metadata(module).map_err(|problem| root.locate(ctx, problem))?;
    unroller.op(root, true)
}

/// Replaces a record that MLIR has no op for by one that says that the value is not known.
fn mark_as_unknown(rewriter: &mut Rewriter<'_>, losses: &mut Losses) -> Result<()> {
    let record = Record::of(rewriter.ctx, rewriter.op).expect("the op was verified");
    let rebuilt = record.build(rewriter.ctx);
    rewriter.insert(rebuilt);
    Operation::erase(std::mem::replace(&mut rewriter.op, rebuilt), rewriter.ctx);
    let (true, [_, variable, Argument::Node(expression), ..]) =
        (Operation::is_op::<DbgRecordOp>(rebuilt, rewriter.ctx), &record.arguments[..])
    else {
        return Ok(());
    };
    let mut store = Store::of_mut(rewriter.ctx);
    let operations = names::operations(store.operands(*expression))?;
    let fragment = operations.last().filter(|(_, name, _)| *name == "LLVM_fragment");
    let fragment = fragment.map(|&(number, _, bits)| [&[Operand::Number(number)], bits].concat());
    let expression = store.unique(Kind::Expression, &fragment.unwrap_or_default());
    drop(store);
    let poison = rewriter.value(|ctx| PoisonOp::new(ctx, bool_type(ctx)));
    let arguments = vec![Argument::Value(poison), variable.clone(), Argument::Node(expression)];
    let rebuilt = Record { kind: RecordKind::Value, arguments }.build(rewriter.ctx);
    rewriter.insert(rebuilt);
    if losses.seen.insert(record.kind.name().into()) {
        let warning = error!(
            "MLIR 22 has no op for such a `#dbg_{}`, so the values that they give are unknown",
            record.kind.name()
        );
        rewriter.env.warn(warning.at(rewriter.location()));
    }
    Operation::erase(rewriter.op, rewriter.ctx);
    Ok(())
}

impl Unroller<'_> {
    /// `has_positions`: whether plain positions here are those of the source.
    fn op(&mut self, op: Ptr<Operation>, has_positions: bool) -> Result<()> {
        let ctx = self.ctx;
        let subprogram = Subprogram::of(ctx, op).filter(|_| op.deref(ctx).num_regions() > 0);
        let inside = subprogram.map_or(has_positions, |subprogram| subprogram.has_positions);
        let done = self.own_parts(op, has_positions, inside);
        for what in self.graph.losses.unreported.drain(..) {
            let warning = error!("MLIR 22 has no {what}, so that is left out wherever it stands");
            self.env.warn(op.locate(ctx, warning));
        }
        done.map_err(|problem| op.locate(ctx, problem))?;
        let children = ir::blocks(ctx, op).into_iter().flat_map(|block| block.iter(ctx));
        children.into_iter().try_for_each(|child| self.op(child, inside))
    }

    fn own_parts(&mut self, op: Ptr<Operation>, has_positions: bool, inside: bool) -> Result<()> {
        let ctx = self.ctx;
        let location = self.location(stated(op.deref(ctx).loc()), has_positions)?;
        restate(ctx, op, |_| location);
        for block in ir::blocks(ctx, op) {
            let own = block.deref(ctx).attributes.get(&ARGUMENT_LOCATIONS_KEY).cloned();
            let Some(ArgumentLocationsAttr(all)) = own else { continue };
            let all = all.iter().map(|location| self.location(stated(location), inside));
            let all = ArgumentLocationsAttr(all.collect::<Result<_>>()?);
            block.deref_mut(ctx).attributes.set(ARGUMENT_LOCATIONS_KEY.clone(), all);
        }
        let Some(own) = ir::attributes(ctx, op).map(|own| own.clone()) else { return Ok(()) };
        let own = self.dictionary(&own)?;
        ir::edit_attributes(ctx, op, |all| *all = own);
        Ok(())
    }

    fn dictionary(&mut self, entries: &DictionaryAttr) -> Result<DictionaryAttr> {
        let mut kept = DictionaryAttr::default();
        for (name, attr) in entries.iter() {
            match self.attribute(attr)? {
                Some(attr)
                    if name == METADATA
                        && attr.downcast_ref().is_some_and(DictionaryAttr::is_empty) => {}
                Some(attr) if name == PASSTHROUGH => {
                    kept.insert(PASSTHROUGH, passthrough::encoded(self.ctx, attr))
                }
                Some(attr) => kept.insert(name.to_owned(), attr),
                None => self.graph.losses.add(format!("spelling for this `{name}`")),
            }
        }
        Ok(kept)
    }

    fn attribute(&mut self, attr: &AttrObj) -> Result<Option<AttrObj>> {
        Ok(if let Some(node) = NodeAttr::node_of(&**attr) {
            let flat = Store::of(self.ctx).flat_tuple(self.ctx, node);
            match flat {
                Some(array) => Some(array.into()),
                None => self.node(node)?.map(|node| NodeAttr(node).into()),
            }
        } else if let Some(VecAttr(elements)) = attr.downcast_ref() {
            let elements = elements.iter().map(|element| self.attribute(element));
            elements.collect::<Result<Option<_>>>()?.map(|elements| VecAttr(elements).into())
        } else if let Some(record) = attr.downcast_ref::<RecordAttr>() {
            Some(record.map_locations(&mut |location| self.location(location, false))?.into())
        } else if let Some(entries) = attr.downcast_ref() {
            Some(self.dictionary(entries)?.into())
        } else {
            Some(attr.clone())
        })
    }

    fn node(&mut self, node: Node) -> Result<Option<Node>> {
        self.graph.unroll(self.ctx, &self.env.target, node)
    }

    /// Keeps the lists of plain tuples. MLIR finds the units by itself.
    fn named_metadata(&mut self, module: ModuleOp) -> Result<()> {
        let (ctx, mut kept) = (self.ctx, Vec::new());
        for (name, nodes) in named(ctx, module)?.into_iter().filter(|(name, _)| name != UNITS) {
            let tuples = nodes.iter().filter_map(|&node| Store::of(ctx).flat_tuple(ctx, node));
            let list: Vec<_> =
                [string_attr(&*name)].into_iter().chain(tuples.map(Into::into)).collect();
            if list.len() <= nodes.len() {
                self.graph.losses.add(format!("spelling for a node of `!{name}`"));
            }
            kept.push(VecAttr(list).into());
        }
        ir::edit_attributes(ctx, module.get_operation(), |all| {
            all.remove(NAMED_METADATA);
            if !kept.is_empty() {
                all.insert(NAMED_METADATA, VecAttr(kept));
            }
        });
        Ok(())
    }

    fn location(&mut self, location: &Location, has_positions: bool) -> Result<Location> {
        let mut inner = |inner: &Location| self.location(inner, has_positions).map(Box::new);
        Ok(match location {
            Location::SrcPos { .. } if has_positions => location.clone(),
            Location::SrcPos { .. } | Location::Unknown => Location::Unknown,
            Location::CallSite { callee, caller } => {
                Location::CallSite { callee: inner(callee)?, caller: inner(caller)? }
            }
            Location::Named { name, child_loc } => {
                Location::Named { name: name.clone(), child_loc: inner(child_loc)? }
            }
            Location::Fused { metadata, locations } => {
                let node = metadata.as_ref().and_then(|attr| NodeAttr::node_of(&**attr));
                let kind = node.and_then(|node| Store::of(self.ctx).kind(node));
                match node {
                    Some(node) if kind == Some(Kind::Location) => return self.call_sites(node),
                    Some(node) if locations.is_empty() => return self.position(node, node),
                    _ => {}
                }
                let metadata = if let Some(attr) = metadata { self.attribute(attr)? } else { None };
                let has_positions = has_positions || node.is_some();
                let parts = locations.iter().map(|part| self.location(part, has_positions));
                Location::Fused { metadata, locations: parts.collect::<Result<_>>()? }
            }
        })
    }

    /// A `DILocation` as MLIR's tree.
    fn call_sites(&mut self, location: Node) -> Result<Location> {
        let store = Store::of(self.ctx);
        let chain =
            std::iter::successors(Some(location), |&at| store.field(at, "inlinedAt").node());
        let most = limits::NESTING / 2;
        let scoped = |at| Some((at, store.field(at, "scope").node()?));
        let chain: Vec<_> = chain.filter_map(scoped).take(most + 1).collect();
        if chain.len() > most {
            return Err(limits::exceeded("this op is inlined through more calls", most));
        }
        // MLIR has the first four fields.
        let extras = Kind::Location.fields().iter().zip(store.operands(location)).skip(4);
        for (field, _) in extras.filter(|(_, set)| **set != Operand::Null) {
            self.graph.losses.add(format!("`{}` in a {}", field.name, Kind::Location));
        }
        drop(store);
        let places = chain.into_iter().rev().map(|(at, scope)| self.position(at, scope));
        let places = places.collect::<Result<Vec<_>>>()?.into_iter();
        let call = |caller: Location, callee: Location| Location::CallSite {
            callee: callee.into(),
            caller: caller.into(),
        };
        Ok(places.reduce(call).unwrap_or(Location::Unknown))
    }

    fn position(&mut self, of: Node, scope: Node) -> Result<Location> {
        let store = Store::of(self.ctx);
        let (file, line, column) = position(&store, of);
        let file = Source::new_from_file(self.ctx, &*String::from_utf8_lossy(file));
        let position = in_file(file, line as u32, column as u32);
        drop(store);
        Ok(self.node(scope)?.map_or(Location::Unknown, |scope| fused(scope, vec![position])))
    }
}
