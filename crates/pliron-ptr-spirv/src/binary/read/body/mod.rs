//! A function: its parameters, its blocks and the regions that they form.

mod branch;
mod values;

use pliron_ptr::function::{ArgFacts, set_argument_facts};
use tracel_rspirv::spirv::Op;

use super::Reader;
use super::plan::Plan;
use super::stream::{Id, Instruction, at_word};
use crate::dialect::decoration::{ARGUMENT_KEY, argument_attr};
use crate::dialect::flow::{self, BranchOp, LoopOp, MergeOp, SelectionOp};
use crate::dialect::function::{CONTROL, FuncOp};
use crate::dialect::words::{Word, Words};
use crate::prelude::*;

type Block = Ptr<BasicBlock>;

/// A selection or loop that has become an op.
struct Construct {
    op: Ptr<Operation>,
    /// Its `spirv.mlir.merge`, once all its blocks are read.
    merge: Option<Ptr<Operation>>,
}

pub(super) struct Body<'b, 'r, 'a> {
    pub reader: &'b mut Reader<'r, 'a>,
    function: Ptr<Operation>,
    plan: &'b Plan<'b, 'a>,
    /// What a branch to each block goes to.
    starts: Vec<Block>,
    /// The headers of the loop regions, which only their back edges go to.
    headers: FxHashMap<usize, Block>,
    constructs: FxHashMap<usize, Construct>,
    /// The number of each block that has a `spirv.Label`.
    labels: FxHashMap<usize, u32>,
    /// The value of each phi, by its id and its predecessor's.
    incoming: FxHashMap<(Id, Id), Id>,
    /// Each value, and the header of the region that it is in.
    values: FxHashMap<Id, (Value, Option<usize>)>,
    /// The last of the constants at the function's start.
    last_constant: Option<Ptr<Operation>>,
    current: Block,
    scope: Option<usize>,
    pub offset: usize,
}

impl<'a> Reader<'_, 'a> {
    /// `all` goes from `OpFunction` to `OpFunctionEnd`.
    pub(super) fn function(&mut self, all: &[Instruction<'a>]) -> Result<()> {
        let (mut start, inner) = (all[0], &all[1..all.len() - 1]);
        let inner: Vec<_> = inner.iter().copied().filter(|&each| !self.is_debug(each)).collect();
        let (parameters, body) = inner
            .split_at(inner.iter().take_while(|each| each.op == Op::FunctionParameter).count());
        let inputs = parameters.iter().map(|each| self.ty(each.ty)).collect::<Result<Vec<_>>>()?;
        let (name, result) = (self.symbol(start.id), self.result_type(start.ty)?);
        let function = FuncOp::declare(self.ctx, name, inputs.clone(), result);
        CONTROL.set(self.ctx, function, Word(start.word()?));
        let facts = parameters.iter().map(|parameter| {
            let mut facts = ArgFacts::default();
            if let Some(attr) = argument_attr(&self.notes.take(parameter.id, None)) {
                facts.attributes_mut().insert(ARGUMENT_KEY, attr);
            }
            facts
        });
        let facts: Vec<_> = facts.collect();
        set_argument_facts(self.ctx, function, facts);
        self.add(function, start)?;
        let Some(first) = body.first() else { return Ok(()) };
        ensure!(first.op == Op::Label, "a function's body must start with OpLabel");

        let plan = Plan::new(self.stream, body)?;
        ensure!(plan.blocks[0].phis.is_empty(), "a function's first block has a phi");
        let current = BasicBlock::new(self.ctx, None, inputs);
        current.insert_at_back(function.deref(self.ctx).get_region(0), self.ctx);
        let values = parameters.iter().zip(ir::arguments(self.ctx, current));
        let values = values.map(|(each, value)| (each.id, (value, None))).collect();
        let (headers, constructs, labels, incoming) = Default::default();
        let starts = vec![current; plan.blocks.len()];
        let (last_constant, scope, offset) = (None, None, start.offset);
        Body {
            reader: self,
            function,
            plan: &plan,
            starts,
            headers,
            constructs,
            labels,
            incoming,
            values,
            last_constant,
            current,
            scope,
            offset,
        }
        .read()
    }
}

impl<'a> Body<'_, '_, 'a> {
    fn read(mut self) -> Result<()> {
        let plan = self.plan;
        let mut is_fused = vec![false; plan.blocks.len()];
        for &at in &plan.order {
            let block = &plan.blocks[at];
            // A loop's op can stand in the block that leads to it, in place of that branch.
            if let ([target], None) = (&block.targets[..], block.merge) {
                let next = &plan.blocks[*target];
                is_fused[*target] |= next.is_loop_region()
                    && next.entries() == 1
                    && next.owners.is_empty()
                    && block.parent == next.parent;
            }
        }
        for &at in &plan.order[1..] {
            let block = &plan.blocks[at];
            let ty =
                |phi: &Instruction<'_>| self.reader.ty(phi.ty).map_err(|error| phi.place(error));
            let types = block.phis.iter().map(ty).collect::<Result<Vec<_>>>()?;
            for phi in block.phis {
                self.incoming.extend(
                    phi.rest.as_chunks().0.iter().map(|&[value, from]| ((phi.id, from), value)),
                );
            }
            self.starts[at] = BasicBlock::new(self.reader.ctx, None, types.clone());
            if block.is_loop_region() {
                let mut new = || BasicBlock::new(self.reader.ctx, None, types.clone());
                self.headers.insert(at, if is_fused[at] { self.starts[at] } else { new() });
            }
        }
        plan.order.iter().try_for_each(|&at| {
            self.block(at, &is_fused).map_err(|problem| problem.at(&at_word(self.offset)))
        })?;
        ensure!(
            self.constructs.values().all(|construct| construct.merge.is_some()),
            "a function's control flow is not structured"
        );
        Ok(())
    }

    fn block(&mut self, at: usize, is_fused: &[bool]) -> Result<()> {
        let (block, start) = (&self.plan.blocks[at], self.starts[at]);
        self.offset = block.label.offset;
        let closed = self.plan.closed_by(at);
        self.enter(start, closed.or(if is_fused[at] { Some(at) } else { block.parent }))?;
        if block.is_loop_region() && !is_fused[at] {
            self.label(at);
            self.open_loop(at, &ir::arguments(self.reader.ctx, start))?;
            self.enter(self.headers[&at], Some(at))?;
        }
        for (phi, value) in block.phis.iter().zip(ir::arguments(self.reader.ctx, self.current)) {
            self.define(phi.id, value);
        }
        if let Some(header) = closed {
            self.close(header)?;
        } else if !block.is_loop_region() {
            self.label(at);
        }
        for &each in block.code {
            self.offset = each.offset;
            self.instruction(each)?;
        }

        if let Some(merge) = block.merge {
            self.offset = merge.offset;
            match (block.height, merge.op) {
                (Some(_), Op::LoopMerge) => {}
                (Some(_), _) => self.open(at, OpBuilder::new::<SelectionOp>())?,
                (None, _) => self.flat_merge(at, merge)?,
            }
        }
        self.offset = block.terminator.offset;
        match block.targets[..] {
            [] => self.instruction(block.terminator),
            [target] if is_fused[target] && self.scope == self.plan.blocks[target].parent => {
                let passed = self.passed(at, target)?;
                self.open_loop(target, &passed)
            }
            _ => self.branch(at),
        }
    }

    /// Goes on in `block`, at the end of the region of `scope`.
    fn enter(&mut self, block: Block, scope: Option<usize>) -> Result<()> {
        let owner = match scope.map(|header| self.constructs.get(&header)) {
            None => self.function,
            Some(Some(&Construct { op, merge: None })) => op,
            Some(_) => bail!("a function's control flow is not structured"),
        };
        let ctx = &*self.reader.ctx;
        if block.deref(ctx).get_parent_region().is_none() {
            let region = owner.deref(ctx).get_region(0);
            block.insert_at_back(region, ctx);
        }
        block.deref_mut(ctx).set_loc(at_word(self.offset));
        (self.current, self.scope) = (block, scope);
        Ok(())
    }

    fn control(&self, op: &mut OpBuilder, mut merge: Instruction<'a>) -> Result<()> {
        let (ctx, control) = (&*self.reader.ctx, Word(merge.word()?));
        if merge.op != Op::LoopMerge {
            op.set(ctx, &flow::SELECTION_CONTROL, control);
            return merge.end();
        }
        let parameters = (!merge.rest.is_empty()).then(|| Words(merge.rest.to_vec()));
        op.set(ctx, &flow::LOOP_CONTROL, control).set_some(ctx, &flow::LOOP_PARAMETERS, parameters);
        Ok(())
    }

    /// Adds the op for the construct of `header`, and goes on in its first block.
    fn open(&mut self, header: usize, mut op: OpBuilder) -> Result<()> {
        self.control(&mut op, self.plan.blocks[header].merge.expect("a header has a merge"))?;
        let op = self.add(&mut op);
        self.constructs.insert(header, Construct { op, merge: None });
        let first = BasicBlock::new(self.reader.ctx, None, Vec::new());
        self.enter(first, Some(header))
    }

    fn open_loop(&mut self, header: usize, passed: &[Value]) -> Result<()> {
        self.open(header, OpBuilder::new::<LoopOp>())?;
        let target = self.headers[&header];
        self.add(OpBuilder::new::<BranchOp>().successor(target, passed));
        Ok(())
    }

    /// Ends the region of `header` in the current block, and goes on after its op.
    fn close(&mut self, header: usize) -> Result<()> {
        let merge = self.add(&mut OpBuilder::new::<MergeOp>());
        let construct = self.constructs.get_mut(&header).expect("its region was just entered");
        construct.merge = Some(merge);
        let outside = construct.op.deref(self.reader.ctx).get_parent_block();
        let outside = outside.expect("it was added to a block");
        self.enter(outside, self.plan.blocks[header].parent)
    }

    pub(super) fn add(&mut self, op: &mut OpBuilder) -> Ptr<Operation> {
        let op = op.build(self.reader.ctx);
        op.deref_mut(self.reader.ctx).set_loc(at_word(self.offset));
        op.insert_at_back(self.current, self.reader.ctx);
        op
    }
}
