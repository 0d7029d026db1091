//! The loops of a function: each `scf.for`, and each natural loop of branches with one way in.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron::region::Region;
use pliron_ptr::effects::{DebugOnly, MemoryAccess};
use pliron_ptr::flow;
use pliron_ptr::verify::Dominators;

use super::ThreadLocal;
use super::build::Builder;
use super::calls::CallGraph;
use crate::prelude::*;
use crate::{cf, scf};

type Block = Ptr<BasicBlock>;
/// A terminator, and the position of one of its successors.
pub(super) type Edge = (Ptr<Operation>, usize);

/// How many levels of a nest count as loops. Each level reads, and may copy, all those inside it.
const MAX_HEIGHT: u8 = 8;

pub(super) struct Loop {
    /// The `scf.for`, or the branch into the header. What is done once goes in front of it.
    pub(super) start: Ptr<Operation>,
    /// The block that each turn starts in.
    pub(super) header: Block,
    /// Its blocks in the header's region.
    pub(super) own: Vec<Block>,
    /// Those of them that every turn passes, if it goes on to the next.
    pub(super) on_every_turn: FxHashSet<Block>,
    /// The only way back to the header, unless it is an `scf.for`.
    pub(super) latch: Option<Edge>,
    /// Its blocks at any depth.
    pub(super) blocks: Vec<Block>,
    members: FxHashSet<Block>,
}

impl Loop {
    fn new(
        ctx: &Context,
        start: Ptr<Operation>,
        own: Vec<Block>,
        on_every_turn: FxHashSet<Block>,
        latch: Option<Edge>,
    ) -> Self {
        let (mut blocks, mut next) = (own.clone(), 0);
        while let Some(&block) = blocks.get(next) {
            blocks.extend(block.deref(ctx).iter(ctx).flat_map(|op| ir::blocks(ctx, op)));
            next += 1;
        }
        let members = blocks.iter().copied().collect();
        Self { start, header: own[0], own, on_every_turn, latch, blocks, members }
    }

    pub(super) fn counted(&self, ctx: &Context) -> Option<scf::ForOp> {
        Operation::get_op(self.start, ctx)
    }

    pub(super) fn contains(&self, block: Block) -> bool {
        self.members.contains(&block)
    }

    pub(super) fn defines(&self, ctx: &Context, value: Value) -> bool {
        value.get_parent_block(ctx).is_some_and(|block| self.contains(block))
    }

    pub(super) fn ops(&self, ctx: &Context) -> Vec<Ptr<Operation>> {
        self.blocks.iter().flat_map(|block| block.deref(ctx).iter(ctx)).collect()
    }

    /// The edges that leave it.
    pub(super) fn exits(&self, ctx: &Context) -> Vec<Edge> {
        let all = self.own.iter().flat_map(|&block| edges_from(ctx, block));
        all.filter(|&edge| !self.contains(target(ctx, edge))).collect()
    }

    /// The values that it defines and that are used after it.
    pub(super) fn escaping(&self, ctx: &Context) -> Vec<Value> {
        let results = |block: &Block| {
            block.deref(ctx).iter(ctx).flat_map(|op| op.results(ctx)).collect::<Vec<_>>()
        };
        let values = self
            .own
            .iter()
            .flat_map(|block| ir::arguments(ctx, *block).into_iter().chain(results(block)));
        // A debug record may name a value that does not dominate it.
        let is_after =
            |op| !self.contains(block_of(ctx, op)) && model::of_op::<DebugOnly>(ctx, op).is_none();
        values
            .filter(|value| value.uses(ctx).iter().any(|place| is_after(place.user_op())))
            .collect()
    }
}

pub(super) fn block_of(ctx: &Context, op: Ptr<Operation>) -> Block {
    op.deref(ctx).get_parent_block().expect("the op is in a function")
}

pub(super) fn target(ctx: &Context, (op, successor): Edge) -> Block {
    op.deref(ctx).get_successor(successor)
}

pub(super) fn passed(ctx: &Context, (op, successor): Edge) -> ir::Values {
    op.operands_in(ctx, ir::successor_operands(ctx, op)[successor].clone())
}

fn edges_from(ctx: &Context, block: Block) -> Vec<Edge> {
    let last = block.deref(ctx).get_tail();
    last.into_iter()
        .flat_map(|op| (0..op.deref(ctx).get_num_successors()).map(move |at| (op, at)))
        .collect()
}

fn edges_to(ctx: &Context, block: Block) -> Vec<Edge> {
    block.uses(ctx).iter().map(|edge| (edge.user_op(), edge.find_index(ctx))).collect()
}

/// Puts a block of its own on an edge, and gives that block's branch.
pub(super) fn split(b: &mut Builder<'_>, edge: Edge) -> Ptr<Operation> {
    let (to, values) = (target(b.ctx, edge), passed(b.ctx, edge));
    let types = ir::types_of(b.ctx, &values);
    let block = BasicBlock::new(b.ctx, None, types);
    block.insert_before(b.ctx, to);
    Operation::replace_successor(edge.0, b.ctx, edge.1, block);
    b.before(edge.0);
    b.inside(block, |r| r.add(|ctx| cf::BranchOp::new(ctx, to, &values)))
}

/// The loops that hold one of the `wanted` blocks, each before those around it.
pub(super) fn around(
    b: &mut Builder<'_>,
    function: Ptr<Operation>,
    wanted: impl Fn(Block) -> bool,
) -> Vec<Loop> {
    let find = |ctx: &Context| {
        let mut nests = Nests::default();
        for op in ir::nested(ctx, function).into_iter().rev().chain([function]) {
            op.deref(ctx).regions().for_each(|region| natural(ctx, region, &mut nests));
            if let Some(body) = Operation::get_op::<scf::ForOp>(op, ctx).map(|it| it.body(ctx)) {
                nests.add(Loop::new(ctx, op, vec![body], [body].into_iter().collect(), None));
            }
        }
        let mut loops = nests.loops;
        loops.reverse();
        loops.retain(|one| one.blocks.iter().any(|&block| wanted(block)));
        loops.sort_by_key(|one| one.blocks.len());
        loops
    };
    let mut loops = find(b.ctx);
    let has_choice = |one: &&Loop| one.start.deref(b.ctx).get_num_successors() > 1;
    let entries = loops
        .iter()
        .filter(has_choice)
        .flat_map(|one| edges_to(b.ctx, one.header).into_iter().filter(|edge| edge.0 == one.start));
    let entries: Vec<_> = entries.collect();
    if !entries.is_empty() {
        entries.into_iter().for_each(|edge| _ = split(b, edge));
        loops = find(b.ctx);
    }
    loops
}

/// The loops that were found, from the inside out.
#[derive(Default)]
struct Nests {
    loops: Vec<Loop>,
    /// The levels of the outermost of them that holds a block.
    heights: FxHashMap<Block, u8>,
}

impl Nests {
    fn is_full(&self, block: Block) -> bool {
        self.heights.get(&block) == Some(&MAX_HEIGHT)
    }

    fn add(&mut self, one: Loop) {
        let inner = one.blocks.iter().filter_map(|block| self.heights.get(block)).max();
        let height = inner.map_or(1, |inner| inner + 1);
        if height <= MAX_HEIGHT {
            self.heights.extend(one.blocks.iter().map(|&block| (block, height)));
            self.loops.push(one);
        }
    }
}

fn natural(ctx: &Context, region: Ptr<Region>, nests: &mut Nests) {
    if region.deref(ctx).get_head() == region.deref(ctx).get_tail() {
        return;
    }
    let tree = Dominators::of(ctx, region);
    let order: FxHashMap<_, _> = tree.preorder().into_iter().zip(0usize..).collect();
    let dominates = |a, b| tree.dominates(a, b) == Some(true);
    'headers: for header in tree.preorder().into_iter().rev() {
        let (back, entries): (Vec<_>, Vec<_>) = edges_to(ctx, header)
            .into_iter()
            .partition(|edge| dominates(header, block_of(ctx, edge.0)));
        let (&[latch], &[entry]) = (&back[..], &entries[..]) else { continue };
        let last = block_of(ctx, latch.0);
        let (mut own, mut pending) = (FxHashSet::from_iter([header]), vec![last]);
        while let Some(block) = pending.pop() {
            if nests.is_full(block) {
                nests.heights.extend(own.into_iter().map(|block| (block, MAX_HEIGHT)));
                continue 'headers;
            }
            if order.contains_key(&block) && own.insert(block) {
                pending.extend(edges_to(ctx, block).into_iter().map(|edge| block_of(ctx, edge.0)));
            }
        }
        let mut own = Vec::from_iter(own);
        own.sort_unstable_by_key(|block| order[block]);
        let mut branches =
            own.iter().filter_map(|block| block.deref(ctx).get_tail()).chain([entry.0]);
        if branches.all(|op| matches!(Role::of(ctx, op), Role::Branch)) {
            let on_every_turn =
                own.iter().copied().filter(|&block| dominates(block, last)).collect();
            nests.add(Loop::new(ctx, entry.0, own, on_every_turn, Some(latch)));
        }
    }
}

/// The functions that may wait for other threads.
pub(super) fn synchronizing_functions(
    ctx: &Context,
    target: &Target,
    graph: &CallGraph,
) -> FxHashSet<usize> {
    let none = FxHashSet::default();
    let waits = |&position: &usize| {
        let node = &graph.functions[position];
        !node.is_exact
            || !ir::nested(ctx, node.op)
                .into_iter()
                .all(|op| may_copy(ctx, target, graph, &none, op))
    };
    graph
        .with_callers(&Vec::from_iter((0..graph.functions.len()).filter(waits)))
        .into_iter()
        .collect()
}

/// Whether one thread may run `op` while another runs a copy of it. That rules out a barrier
/// and a shuffle.
pub(super) fn may_copy(
    ctx: &Context,
    target: &Target,
    graph: &CallGraph,
    synchronizing: &FxHashSet<usize>,
    op: Ptr<Operation>,
) -> bool {
    match Role::of(ctx, op) {
        Role::NoClone | Role::Coroutine | Role::Barrier => false,
        _ if target.triple().is_some() && !target.is_gpu() => true,
        Role::Transfer(_) | Role::Reach(..) | Role::Marker | Role::Assume(..) | Role::Derive => {
            true
        }
        _ => match graph.callee(op) {
            Some(callee) => !synchronizing.contains(&callee),
            None => {
                flow::is_pure(ctx, op)
                    || scf::is_structured(ctx, op)
                    || model::of_op::<MemoryAccess>(ctx, op).is_some()
                    || model::of_op::<DebugOnly>(ctx, op).is_some()
                    || ir::implements::<dyn IsTerminatorInterface>(ctx, op)
                    || Operation::is_op::<cf::AssertOp>(op, ctx)
                    || model::of_op(ctx, op).is_some_and(|ThreadLocal(says)| says(ctx, op))
            }
        },
    }
}
