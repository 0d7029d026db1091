//! A function's regions as a flat list of blocks, with phis for their arguments.

mod branch;

use tracel_rspirv::spirv::Op;

use super::structure::Structure;
use super::{Id, Section, Writer, in_op};
use crate::binary::block_order;
use crate::dialect::decoration::{self, complete_aliasing};
use crate::dialect::flow::{self, LabelOp, LoopMergeOp, LoopOp, MergeOp, SelectionMergeOp};
use crate::dialect::function::{CONTROL, FuncOp, LINKAGE, ReturnOp, ReturnValueOp, UnreachableOp};
use crate::dialect::words::{word, words};
use crate::prelude::*;

type Block = Ptr<BasicBlock>;

/// One basic block of the binary form.
struct FlatBlock {
    label: Id,
    /// The types and ids of its phis.
    phis: Vec<[Id; 2]>,
    code: Section,
}

/// A merge instruction, and the blocks that it names.
#[derive(Clone)]
struct Merge {
    op: Op,
    blocks: Vec<Block>,
    control: Vec<u32>,
}

impl Merge {
    /// `blocks` are the merge block and, for a loop, the continue target.
    fn new(ctx: &Context, op: Ptr<Operation>, blocks: Vec<Block>) -> Self {
        let (code, control) = if blocks.len() == 2 {
            (Op::LoopMerge, &flow::LOOP_CONTROL)
        } else {
            (Op::SelectionMerge, &flow::SELECTION_CONTROL)
        };
        let control = [vec![word(ctx, op, control)], words(ctx, op, &flow::LOOP_PARAMETERS)];
        Self { op: code, blocks, control: control.concat() }
    }
}

pub(super) struct Body<'w, 'a> {
    pub writer: &'w mut Writer<'a>,
    pub values: FxHashMap<Value, Id>,
    /// They all go to the start of the first block.
    pub variables: Section,
    pub variable_count: usize,
    /// None for OpenCL, whose control flow is free.
    structure: Option<Structure>,
    blocks: Vec<FlatBlock>,
    labels: FxHashMap<Block, Id>,
    /// For each label, where it is reached from and with which arguments.
    edges: FxHashMap<Id, Vec<(Id, Vec<Id>)>>,
}

impl Writer<'_> {
    pub(super) fn function(&mut self, op: Ptr<Operation>, into: &mut Section) -> Result<()> {
        let (ctx, function) = (self.ctx, FuncOp::function(self.ctx, op));
        let id =
            self.symbol(&symbol::defined_by(ctx, op).expect("a verified function has a name"))?;
        let mut types = vec![self.result_type(function.results(ctx).first().copied())?];
        function.inputs(ctx).into_iter().try_for_each(|ty| self.ty(ty).map(|ty| types.push(ty)))?;
        let ty = self.unique(Op::TypeFunction, None, &types, &[])?;
        into.add(Op::Function, &[&[types[0], id, word(ctx, op, &CONTROL), ty]])?;

        let mut parameters = Vec::new();
        for (parameter, &ty) in function.parameters(ctx).iter().zip(&types[1..]) {
            let (id, mut decorations) = (self.id(), decoration::of_argument(&parameter.facts)?);
            complete_aliasing(ctx, parameter.ty, &mut decorations, parameter.facts.is_no_alias());
            self.decorate(id, &decorations)?;
            for (name, _) in parameter.facts.attributes().iter() {
                if ![decoration::ARGUMENT_KEY, "llvm.noalias"].contains(&name) {
                    self.env.dropped(op.deref(ctx).loc(), name);
                }
            }
            into.add(Op::FunctionParameter, &[&[ty, id]])?;
            parameters.push(id);
        }
        match function.entry(ctx) {
            Some(entry) => {
                let values = ir::arguments(ctx, entry).into_iter().zip(parameters).collect();
                let structure = self.is_shader.then(Structure::default);
                let mut body = Body {
                    writer: self,
                    values,
                    variables: Section::default(),
                    variable_count: 0,
                    structure,
                    blocks: Vec::new(),
                    labels: FxHashMap::default(),
                    edges: FxHashMap::default(),
                };
                let label = body.writer.id();
                body.start(label, Vec::new())?;
                body.region(op)?;
                body.finish(into)?;
            }
            None => ensure!(
                LINKAGE.is_set(ctx, op),
                "has no body, so it needs `linkage_attributes` that import it"
            ),
        }
        into.add(Op::FunctionEnd, &[])
    }
}

/// The opcode of a terminator.
pub(super) fn opcode_of(ctx: &Context, op: Ptr<Operation>) -> Option<Op> {
    let all = [
        (Operation::is_op::<flow::BranchOp>(op, ctx), Op::Branch),
        (Operation::is_op::<flow::ConditionalOp>(op, ctx), Op::BranchConditional),
        (Operation::is_op::<flow::SwitchOp>(op, ctx), Op::Switch),
        (Operation::is_op::<ReturnOp>(op, ctx), Op::Return),
        (Operation::is_op::<ReturnValueOp>(op, ctx), Op::ReturnValue),
        (Operation::is_op::<UnreachableOp>(op, ctx), Op::Unreachable),
    ];
    all.into_iter().find_map(|(is, code)| is.then_some(code))
}

/// The merge instruction of each of a region's blocks that has one.
fn merges(ctx: &Context, owner: Ptr<Operation>, blocks: &[Block]) -> Result<Vec<Option<Merge>>> {
    let mut labelled = FxHashMap::default();
    for &block in blocks {
        for label in block.iter(ctx).filter(|&op| Operation::is_op::<LabelOp>(op, ctx)) {
            if labelled.insert(word(ctx, label, &flow::LABEL), block).is_some() {
                return Err(label.blame(ctx, error!("has a number that its region has already")));
            }
        }
    }
    let stated = |block: &Block| {
        let Some(op) = block.deref(ctx).get_tail().and_then(|last| last.deref(ctx).get_prev())
        else {
            return Ok(None);
        };
        let is_loop = Operation::is_op::<LoopMergeOp>(op, ctx);
        if !is_loop && !Operation::is_op::<SelectionMergeOp>(op, ctx) {
            return Ok(None);
        }
        let props = [flow::LABEL, flow::CONTINUE].into_iter().take(1 + usize::from(is_loop));
        let named: Option<_> =
            props.map(|prop| labelled.get(&word(ctx, op, &prop)).copied()).collect();
        let named = named
            .ok_or_else(|| op.blame(ctx, error!("names a `spirv.Label` that its region lacks")))?;
        Ok(Some(Merge::new(ctx, op, named)))
    };
    let mut merges = blocks.iter().map(stated).collect::<Result<Vec<_>>>()?;
    if flow::is_construct(ctx, owner) {
        let is_loop = Operation::is_op::<LoopOp>(owner, ctx);
        let named = blocks.iter().rev().take(1 + usize::from(is_loop)).copied().collect();
        ensure!(
            merges[usize::from(is_loop)].replace(Merge::new(ctx, owner, named)).is_none(),
            "has a second merge in its header"
        );
    }
    Ok(merges)
}

impl Body<'_, '_> {
    pub(super) fn code(&mut self) -> &mut Section {
        &mut self.current().code
    }

    fn current(&mut self) -> &mut FlatBlock {
        self.blocks.last_mut().expect("a function starts with a block")
    }

    fn start(&mut self, label: Id, phis: Vec<[Id; 2]>) -> Result<()> {
        self.blocks.push(FlatBlock { label, phis, code: Section::default() });
        self.structure.as_mut().map_or(Ok(()), |structure| structure.label(label))
    }

    /// Goes on in a new block.
    fn split(&mut self) -> Result<()> {
        let rest = self.writer.id();
        self.code().add(Op::Branch, &[&[rest]]).and_then(|()| self.start(rest, Vec::new()))
    }

    fn label(&mut self, block: Block) -> Id {
        *self.labels.entry(block).or_insert_with(|| self.writer.id())
    }

    pub(super) fn value(&mut self, value: Value) -> Result<Id> {
        if let Some(&id) = self.values.get(&value) {
            return Ok(id);
        }
        // Only a block that never runs can use a value before it is defined.
        let ty = self.writer.ty(value.get_type(self.writer.ctx))?;
        self.writer.unique(Op::Undef, Some(ty), &[], &[])
    }

    pub(super) fn all(&mut self, values: &[Value]) -> Result<Vec<Id>> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// The first block of a region goes on in the current one, and what follows it in its last.
    fn region(&mut self, owner: Ptr<Operation>) -> Result<()> {
        let ctx = self.writer.ctx;
        let blocks = ir::blocks(ctx, owner);
        if blocks.is_empty() {
            return Ok(());
        }
        let (merges, places) = (
            merges(ctx, owner, &blocks)?,
            blocks.iter().copied().zip(0..).collect::<FxHashMap<_, usize>>(),
        );
        let successors = blocks.iter().zip(&merges).map(|(block, merge)| {
            let (named, targets) =
                (merge.iter().flat_map(|merge| merge.blocks.clone()), block.deref(ctx).succs(ctx));
            named.chain(targets.into_iter().rev()).map(|block| places[&block]).collect()
        });
        for at in block_order(&successors.collect::<Vec<_>>()) {
            if at > 0 {
                let mut phis = Vec::new();
                for argument in ir::arguments(ctx, blocks[at]) {
                    let (ty, id) = (self.writer.ty(argument.get_type(ctx))?, self.writer.id());
                    self.values.insert(argument, id);
                    phis.push([ty, id]);
                }
                let label = self.label(blocks[at]);
                self.start(label, phis)?;
            }
            self.block(blocks[at], merges[at].clone())?;
        }
        Ok(())
    }

    fn block(&mut self, block: Block, mut merge: Option<Merge>) -> Result<()> {
        let ctx = self.writer.ctx;
        // A loop's merge must be in the block that its back edge reaches, and not before a switch.
        let splits =
            |op| flow::is_construct(ctx, op) || Operation::is_op::<flow::SwitchOp>(op, ctx);
        if let Some(early) =
            merge.take_if(|merge| merge.op == Op::LoopMerge && block.iter(ctx).any(splits))
        {
            self.merge(&early)?;
            self.split()?;
        }
        // MLIR's reader crashes on a header that is its function's first block.
        if merge.is_some() && self.blocks.len() == 1 {
            self.split()?;
        }
        for op in block.iter(ctx) {
            let is_marker = Operation::is_op::<LabelOp>(op, ctx)
                || Operation::is_op::<LoopMergeOp>(op, ctx)
                || Operation::is_op::<SelectionMergeOp>(op, ctx);
            let written = if op.deref(ctx).get_num_successors() > 0 {
                self.branch(op, merge.as_ref())
            } else if flow::is_construct(ctx, op) {
                self.region(op)
            } else if Operation::is_op::<MergeOp>(op, ctx) {
                let construct = block
                    .deref(ctx)
                    .get_parent_op(ctx)
                    .expect("a verified merge is in a construct");
                self.all(&op.operands(ctx))
                    .map(|ids| self.values.extend(construct.results(ctx).into_iter().zip(ids)))
            } else if is_marker {
                Ok(())
            } else {
                self.op(op).map_err(in_op(ctx, op))?;
                continue;
            };
            written.and_then(|()| self.writer.attributes(op, None)).map_err(in_op(ctx, op))?;
        }
        ensure!(
            merge.is_none() || block.deref(ctx).has_succ(ctx),
            "must end its header in a branch"
        );
        Ok(())
    }

    fn finish(mut self, into: &mut Section) -> Result<()> {
        for FlatBlock { label, phis, code } in self.blocks {
            into.add(Op::Label, &[&[label]])?;
            into.0.append(&mut self.variables.0);
            let edges = self.edges.remove(&label).unwrap_or_default();
            for (position, phi) in phis.iter().enumerate() {
                let incoming: Vec<_> =
                    edges.iter().flat_map(|(from, passed)| [passed[position], *from]).collect();
                into.add(if incoming.is_empty() { Op::Undef } else { Op::Phi }, &[phi, &incoming])?;
            }
            into.0.extend(code.0);
        }
        Ok(())
    }
}
