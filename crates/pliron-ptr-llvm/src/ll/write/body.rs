//! The blocks of a function. Their arguments become phis.

use pliron_llvm::ops::BlockTagOp;
use pliron_llvm::types::VoidType;

use super::Writer;
use super::names::Owner;
use crate::ir::assembly::AsmGotoOp;
use crate::ir::control::PhiOp;
use crate::ir::expression::WAS_CONSTANT;
use crate::ir::flags::PHI_OR_ASSEMBLY;
use crate::ir::modifiers::WIDEST_ALIGNMENT;
use crate::ir::opaque::{METADATA_VALUE, MetadataOp};
use crate::ir::opcode::{Opcode, Syntax};
use crate::ir::{attributes, fold, label};
use crate::prelude::*;

enum Name {
    Number(u32),
    Text(Box<str>),
}

/// The name of a block. One whose address is taken needs a name that is known outside its function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Label {
    Number(u32),
    Tag(u64),
}

impl Default for Label {
    fn default() -> Self {
        Self::Number(0)
    }
}

/// An op with a longer operand is written as an instruction, since shared operands could make the
/// text of an expression exponentially long.
const LONGEST_OPERAND: usize = 1 << 16;

/// A branch's place among the successors of a block.
type Edge = (Label, usize);

#[derive(Default)]
struct Block {
    label: Label,
    /// What each edge passes, and whether it goes through a block of its own.
    incoming: Vec<(Edge, Values, bool)>,
}

/// The names in the function that is being written.
#[derive(Default)]
pub(super) struct Body {
    values: FxHashMap<Value, Name>,
    blocks: FxHashMap<Ptr<BasicBlock>, Block>,
    /// A phi has one value for each predecessor, so a second edge with others needs its own block.
    split_edges: FxHashMap<Edge, Ptr<BasicBlock>>,
    current: Label,
}

impl Writer<'_> {
    pub(super) fn value(&mut self, value: Value) -> &mut Self {
        match self.body.values.get(&value) {
            Some(&Name::Number(number)) => self.text("%").local(number),
            Some(Name::Text(text)) => {
                self.out.push_str(text);
                self
            }
            None => self.cannot_spell(error!("LLVM IR has no name for this operand")),
        }
    }

    /// Whether `value` is written out wherever it is used.
    pub(super) fn is_constant(&self, value: Value) -> bool {
        matches!(self.body.values.get(&value), Some(Name::Text(_)))
    }

    pub(super) fn typed(&mut self, value: Value) -> &mut Self {
        self.ty(ir::type_of(self.ctx, value)).text(" ").value(value)
    }

    /// `label %N` for a successor of the terminator that is being written.
    pub(super) fn successor(&mut self, op: Ptr<Operation>, position: usize) -> &mut Self {
        let (edge, block) =
            ((self.body.current, position), op.deref(self.ctx).get_successor(position));
        self.text("label %");
        if self.body.split_edges.contains_key(&edge) {
            self.edge_block(edge)
        } else {
            self.block_label(block)
        }
    }

    pub(super) fn label(&mut self, label: Label) -> &mut Self {
        match label {
            Label::Number(number) => self.local(number),
            Label::Tag(tag) => self.text("tag.").number(tag),
        }
    }

    pub(super) fn block_label(&mut self, block: Ptr<BasicBlock>) -> &mut Self {
        self.label(self.body.blocks[&block].label)
    }

    fn edge_block(&mut self, (from, position): Edge) -> &mut Self {
        match from {
            Label::Number(number) => self.text("edge.").number(number),
            Label::Tag(_) => self.text("edge.").label(from),
        }
        .text(".")
        .number(position)
    }

    /// Names the arguments, blocks and values of a function, in the order in which LLVM numbers them.
    pub(super) fn name_all(&mut self, blocks: &[Ptr<BasicBlock>]) -> Result<()> {
        let (ctx, mut numbers) = (self.ctx, 0..);
        // A table that one large function has grown would make every small one after it slow to clear.
        if self.body.values.capacity() > 1024 {
            self.body = Body::default();
        }
        self.body.values.clear();
        self.body.blocks.clear();
        self.body.split_edges.clear();
        self.locals.restart();
        let mut fresh = |w: &mut Self, owner| {
            w.locals.note(owner);
            numbers.next().unwrap_or_default()
        };
        let mut has_tags = false;
        for (position, &block) in blocks.iter().enumerate() {
            let tag = label::tag_of(ctx, block);
            has_tags |= tag.is_some();
            let label = tag.map(Label::Tag).or_else(|| {
                (position > 0).then(|| Label::Number(fresh(self, Owner::Block(block))))
            });
            for (at, argument) in ir::arguments(ctx, block).into_iter().enumerate() {
                // LLVM has no phi without a predecessor.
                let name = if position == 0 || block.has_pred(ctx) {
                    Name::Number(fresh(self, Owner::Argument(block, argument, at)))
                } else {
                    Name::Text(self.poison().into())
                };
                self.body.values.insert(argument, name);
            }
            let label = label.unwrap_or_else(|| Label::Number(fresh(self, Owner::Block(block))));
            self.body.blocks.entry(block).or_default().label = label;
            for op in block.iter(ctx) {
                let Some(result) = op.deref(ctx).results().next() else { continue };
                if let Some(text) = self.constant_text(op)? {
                    self.body.values.insert(result, Name::Text(text.into()));
                } else if !ir::is::<VoidType>(ctx, op.result_type(ctx)) {
                    let number = fresh(self, Owner::Result(op));
                    self.body.values.insert(result, Name::Number(number));
                }
            }
            if let Some(last) =
                block.deref(ctx).get_tail().filter(|last| last.deref(ctx).get_num_successors() > 0)
            {
                self.note_edges(last, label);
            }
        }
        self.restore_names(has_tags || !self.body.split_edges.is_empty());
        Ok(())
    }

    /// The text of an op that is written where it is used.
    fn constant_text(&mut self, op: Ptr<Operation>) -> Result<Option<String>> {
        let (ctx, start) = (self.ctx, self.out.len());
        let is_short = |value| matches!(self.body.values.get(&value), Some(Name::Text(text)) if text.len() < LONGEST_OPERAND);
        if let Some(literal) = fold::literal(ctx, op) {
            self.guarded(op, |w| literal.map(|value| _ = w.constant(&*value)))?;
        } else if Operation::is_op::<MetadataOp>(op, ctx)
            && let Some(value) = METADATA_VALUE.get_any(ctx, op)
        {
            self.guarded(op, |w| w.metadata_operand(&*value))?;
        } else if ir::attribute(ctx, op, WAS_CONSTANT).is_some()
            && op.operands(ctx).into_iter().all(is_short)
            && let Some(opcode) = Opcode::of(ctx, op).filter(|opcode| opcode.is_expression)
        {
            self.guarded(op, |w| Ok(_ = w.constant_operation(op, opcode)))?;
        } else {
            return Ok(None);
        }
        self.leftovers(op, |name| name == WAS_CONSTANT)?;
        Ok(Some(self.out.split_off(start)))
    }

    fn note_edges(&mut self, terminator: Ptr<Operation>, from: Label) {
        let ctx = self.ctx;
        for (position, (block, passed)) in terminator
            .deref(ctx)
            .successors()
            .zip(ir::successor_operands(ctx, terminator))
            .enumerate()
        {
            if passed.is_empty() {
                continue;
            }
            let (passed, incoming) = (
                terminator.operands_in(ctx, passed),
                &mut self.body.blocks.entry(block).or_default().incoming,
            );
            let differs = incoming.last().is_some_and(|(edge, earlier, is_split)| {
                edge.0 == from && (*is_split || *earlier != passed)
            });
            incoming.push(((from, position), passed, differs));
            self.body.split_edges.extend(differs.then_some(((from, position), block)));
        }
    }

    pub(super) fn blocks(&mut self, blocks: &[Ptr<BasicBlock>]) -> Result<()> {
        let ctx = self.ctx;
        for (position, &block) in blocks.iter().enumerate() {
            let Block { label, incoming } =
                self.body.blocks.get_mut(&block).expect("every block was named");
            let (label, incoming) = (*label, std::mem::take(incoming));
            self.body.current = label;
            if position > 0 || self.locals.labels_entry {
                let start = self.text(if position > 0 { "\n" } else { "" }).out.len();
                self.label(label).text(":").predecessors(label, block, start);
                self.text("\n");
            }
            self.place_casts(self.out.len());
            let mut details = FxHashMap::default();
            if !incoming.is_empty() {
                let ops = block.iter(ctx).filter(|&op| Operation::is_op::<PhiOp>(op, ctx));
                details.extend(ops.map(|op| (op.operand(ctx, 0), op)));
            }
            for (at, argument) in
                ir::arguments(ctx, block).into_iter().enumerate().filter(|_| !incoming.is_empty())
            {
                let (ty, details) = (argument.get_type(ctx), details.get(&argument).copied());
                self.text("  ").value(argument).text(" = phi");
                if let Some(op) = details {
                    self.flags(op, &PHI_OR_ASSEMBLY);
                }
                self.text(" ").ty(ty).text(" ");
                let order = match self.body.values.get(&argument) {
                    Some(&Name::Number(number)) => self.locals.phi_order(number, incoming.len()),
                    _ => None,
                };
                self.separated(0..incoming.len(), |w, input| {
                    let (edge, passed, is_split) =
                        &incoming[order.map_or(input, |order| order[input] as usize)];
                    w.text("[ ").value(passed[at]).text(", %");
                    if *is_split { w.edge_block(*edge) } else { w.label(edge.0) }.text(" ]")
                });
                self.phi_location(block, at);
                if let Some(op) = details {
                    self.attachments(op, ", ")?;
                }
                self.text("\n");
            }
            for op in block.iter(ctx) {
                self.guarded(op, |w| w.instruction(op))?;
            }
            let successors =
                block.deref(ctx).get_tail().map_or(0, |last| last.deref(ctx).get_num_successors());
            for edge in (0..successors).map(|position| (label, position)) {
                if let Some(next) =
                    self.body.split_edges.get(&edge).map(|next| self.body.blocks[next].label)
                {
                    self.text("\n").edge_block(edge).text(":\n  br label %").label(next).text("\n");
                }
            }
        }
        Ok(())
    }

    fn instruction(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        let name = op.deref(ctx).results().next().and_then(|result| self.body.values.get(&result));
        let has_name = match name {
            Some(Name::Text(_)) => return Ok(()),
            name => name.is_some(),
        };
        let Some(opcode) = Opcode::of(ctx, op) else {
            // These are written as a part of a label, a phi or a `callbr`.
            let parts = [
                Operation::is_op::<BlockTagOp>,
                Operation::is_op::<PhiOp>,
                Operation::is_op::<AsmGotoOp>,
            ];
            return if parts.iter().any(|is| is(op, ctx)) {
                Ok(())
            } else if let Some(record) = crate::ir::debug_record::Record::of(ctx, op) {
                self.record(op, &record)
            } else {
                Err(op.blame(ctx, error!("is no LLVM instruction")))
            };
        };
        let start = self.out.len();
        self.text("  ");
        if has_name {
            self.definition(op.result(ctx), self.result_pointee(op, opcode.syntax)).text(" = ");
        }
        let is_call = matches!(opcode.syntax, Syntax::Call);
        if is_call {
            self.call(op)?;
        } else {
            self.operation(op, opcode);
        }
        self.attachments(op, ", ")?;
        if ir::attributes(ctx, op).is_some() {
            self.leftovers(op, |name| {
                [WAS_CONSTANT, WIDEST_ALIGNMENT].contains(&name)
                    || is_call && attributes::is_stored_under(name)
            })?;
        }
        self.text("\n").place_casts(start);
        Ok(())
    }
}
