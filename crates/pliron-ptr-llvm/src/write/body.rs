//! The blocks of a function. Their arguments become phis.

use pliron::basic_block::BasicBlock;
use pliron::context::Ptr;
use pliron::linked_list::ContainsLinkedList;
use pliron::operation::Operation;
use pliron::r#type::Typed;
use pliron::value::Value;
use pliron_llvm::types::VoidType;
use pliron_ptr_syntax::ir::{self, OpExt, Values};
use pliron_ptr_syntax::{Result, error, model};
use rustc_hash::FxHashMap;

use super::Writer;
use super::constant::Literal;
use super::instruction::Instruction;

enum Name {
    Number(u32),
    Text(Box<str>),
}

/// A branch's place among the successors of the block with this number.
type Edge = (u32, usize);

#[derive(Default)]
struct Block {
    number: u32,
    /// What each edge passes, and whether it goes through a block of its own.
    incoming: Vec<(Edge, Values, bool)>,
}

/// The names in the function that is being written.
#[derive(Default)]
pub(super) struct Body {
    values: FxHashMap<Value, Name>,
    blocks: FxHashMap<Ptr<BasicBlock>, Block>,
    /// A phi has one value for each predecessor, so a second edge with others needs its own block.
    detours: FxHashMap<Edge, Ptr<BasicBlock>>,
    current: u32,
}

impl Body {
    /// Makes `value` stand for a constant.
    pub(super) fn spell(&mut self, value: Value, text: String) {
        self.values.insert(value, Name::Text(text.into()));
    }
}

impl Writer<'_> {
    pub(super) fn value(&mut self, value: Value) -> &mut Self {
        match self.body.values.get(&value) {
            Some(&Name::Number(number)) => self.text("%").number(number),
            Some(Name::Text(text)) => {
                self.out.push_str(text);
                self
            }
            None => self.fail(error!("a value from outside the function is used")),
        }
    }

    pub(super) fn typed(&mut self, value: Value) -> &mut Self {
        self.ty(value.get_type(self.ctx)).text(" ").value(value)
    }

    /// `label %N` for a successor of the terminator that is being written.
    pub(super) fn successor(&mut self, op: Ptr<Operation>, position: usize) -> &mut Self {
        let (edge, block) =
            ((self.body.current, position), op.deref(self.ctx).get_successor(position));
        self.text("label %");
        if self.body.detours.contains_key(&edge) {
            self.detour(edge)
        } else {
            self.number(self.body.blocks[&block].number)
        }
    }

    fn detour(&mut self, (from, position): Edge) -> &mut Self {
        self.text("edge.").number(from).text(".").number(position)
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
        self.body.detours.clear();
        let mut fresh = || numbers.next().unwrap_or_default();
        for (position, &block) in blocks.iter().enumerate() {
            let label = (position > 0).then(&mut fresh);
            for argument in ir::arguments(ctx, block) {
                // LLVM has no phi without a predecessor.
                let is_passed = position == 0 || block.has_pred(ctx);
                self.body.values.insert(
                    argument,
                    if is_passed { Name::Number(fresh()) } else { Name::Text("poison".into()) },
                );
            }
            let number = label.unwrap_or_else(&mut fresh);
            self.body.blocks.entry(block).or_default().number = number;
            for op in block.iter(ctx) {
                let Some(result) = op.deref(ctx).results().next() else { continue };
                if let Some(literal) = model::of_op::<Literal>(ctx, op) {
                    self.guarded(op, |w| {
                        let value = literal.of(ctx, op)?;
                        let text = w.aside(|w| _ = w.constant(&*value));
                        w.body.spell(result, text);
                        w.leftovers(op, |_| false)
                    })?;
                } else if !ir::is::<VoidType>(ctx, op.result_type(ctx)) {
                    self.body.values.insert(result, Name::Number(fresh()));
                }
            }
            if let Some(last) =
                block.deref(ctx).get_tail().filter(|last| last.deref(ctx).get_num_successors() > 0)
            {
                self.note_edges(last, number);
            }
        }
        Ok(())
    }

    fn note_edges(&mut self, terminator: Ptr<Operation>, from: u32) {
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
            let differs = incoming.last().is_some_and(|(edge, earlier, detoured)| {
                edge.0 == from && (*detoured || *earlier != passed)
            });
            incoming.push(((from, position), passed, differs));
            self.body.detours.extend(differs.then_some(((from, position), block)));
        }
    }

    pub(super) fn blocks(&mut self, blocks: &[Ptr<BasicBlock>]) -> Result<()> {
        let ctx = self.ctx;
        for (position, &block) in blocks.iter().enumerate() {
            let Block { number, incoming } =
                self.body.blocks.get_mut(&block).expect("every block was named");
            let (number, incoming) = (*number, std::mem::take(incoming));
            self.body.current = number;
            if position > 0 {
                self.text("\n").number(number).text(":\n");
            }
            for (at, argument) in
                ir::arguments(ctx, block).into_iter().enumerate().filter(|_| !incoming.is_empty())
            {
                self.text("  ")
                    .value(argument)
                    .text(" = phi ")
                    .ty(argument.get_type(ctx))
                    .text(" ");
                self.separated(&incoming, |w, (edge, passed, detoured)| {
                    w.text("[ ").value(passed[at]).text(", %");
                    if *detoured { w.detour(*edge) } else { w.number(edge.0) }.text(" ]")
                });
                self.phi_location(block, at).text("\n");
            }
            for op in block.iter(ctx) {
                self.guarded(op, |w| w.instruction(op))?;
            }
            let successors =
                block.deref(ctx).get_tail().map_or(0, |last| last.deref(ctx).get_num_successors());
            for edge in (0..successors).map(|position| (number, position)) {
                if let Some(next) =
                    self.body.detours.get(&edge).map(|next| self.body.blocks[next].number)
                {
                    self.text("\n").detour(edge).text(":\n  br label %").number(next).text("\n");
                }
            }
        }
        Ok(())
    }

    fn instruction(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.ctx;
        let Some(Instruction(write)) = model::of_op(ctx, op) else {
            let is_literal = model::of_op::<Literal>(ctx, op).is_some();
            return if is_literal {
                Ok(())
            } else if let Some(record) = crate::debug::Record::of(ctx, op) {
                self.record(op, &record)
            } else {
                Err(op.blame(ctx, error!("is no LLVM instruction")))
            };
        };
        self.text("  ");
        if let Some(&Name::Number(number)) =
            op.deref(ctx).results().next().and_then(|result| self.body.values.get(&result))
        {
            self.text("%").number(number).text(" = ");
        }
        write(self, op);
        self.attachments(op, ", ");
        if ir::attributes(ctx, op).is_some() {
            self.leftovers(op, |name| super::call::takes_attribute(ctx, op, name))?;
        }
        self.text("\n");
        Ok(())
    }
}
