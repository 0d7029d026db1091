//! A function's blocks, and which of its selections and loops can be MLIR's regions.

use tracel_rspirv::spirv::Op;

use super::stream::{Id, Instruction, Stream};
use crate::binary::{DEEPEST, block_order};
use crate::prelude::*;

pub(super) struct Block<'i, 'a> {
    pub label: Instruction<'a>,
    pub phis: &'i [Instruction<'a>],
    pub code: &'i [Instruction<'a>],
    /// A header's merge instruction, with the cursor after the blocks that it names.
    pub merge: Option<Instruction<'a>>,
    /// A header's merge block and then, for a loop, its continue target.
    pub named: Vec<usize>,
    pub terminator: Instruction<'a>,
    pub targets: Vec<usize>,

    /// The headers that name this block.
    pub owners: Vec<usize>,
    /// How many edges reach it.
    edges: usize,
    /// For a header whose construct becomes a region: how many regions deep that is.
    pub height: Option<usize>,
    /// The header of the region that it is in. For a merge block, the one outside that it goes on in.
    pub parent: Option<usize>,
}

impl Block<'_, '_> {
    pub(super) fn is_loop_region(&self) -> bool {
        self.height.is_some() && self.named.len() == 2
    }

    /// How many edges reach it from outside its own region.
    pub(super) fn entries(&self) -> usize {
        self.edges - usize::from(self.is_loop_region())
    }
}

pub(super) struct Plan<'i, 'a> {
    pub blocks: Vec<Block<'i, 'a>>,
    /// The blocks that can be reached, or that such a block names, dominators first.
    pub order: Vec<usize>,
}

/// The width of a switch's cases.
pub(super) fn case_width(stream: &Stream<'_>, selector: Id) -> Result<u32> {
    let mut ty = stream.definition(stream.definition(selector)?.ty)?;
    ensure!(ty.op == Op::TypeInt, "a switch must choose by an integer");
    ty.word()
}

fn split<'i, 'a>(
    stream: &Stream<'a>,
    places: &FxHashMap<Id, usize>,
    all: &'i [Instruction<'a>],
) -> Result<Block<'i, 'a>> {
    let place = |label: Id| {
        places
            .get(&label)
            .copied()
            .filter(|&place| place > 0)
            .ok_or_else(|| error!("%{label} is no block that can be branched to"))
    };
    let [label, code @ .., terminator] = all else { return Err(error!("a block is empty")) };
    let (phis, mut code) = code.split_at(code.iter().take_while(|each| each.op == Op::Phi).count());
    let mut merge =
        code.last().copied().filter(|last| matches!(last.op, Op::SelectionMerge | Op::LoopMerge));
    let mut named = Vec::new();
    if let Some(merge) = &mut merge {
        code.split_off_last();
        (0..1 + u32::from(merge.op == Op::LoopMerge))
            .try_for_each(|_| place(merge.word()?).map(|block| named.push(block)))?;
    }
    let (mut cursor, mut targets) = (*terminator, Vec::new());
    let mut read_targets = || {
        match cursor.op {
            Op::Branch => targets.push(place(cursor.word()?)?),
            Op::BranchConditional => {
                cursor.word()?;
                targets.extend([place(cursor.word()?)?, place(cursor.word()?)?]);
            }
            Op::Switch => {
                let width = case_width(stream, cursor.word()?)?;
                targets.push(place(cursor.word()?)?);
                while !cursor.rest.is_empty() {
                    targets.push(place(cursor.bits(width).and_then(|_| cursor.word())?)?);
                }
            }
            _ => ensure!(merge.is_none(), "a merge instruction must come before a branch"),
        }
        Result::<()>::Ok(())
    };
    read_targets().map_err(|problem| terminator.place(problem))?;
    Ok(Block {
        label: *label,
        phis,
        code,
        merge,
        named,
        terminator: *terminator,
        targets,
        owners: Vec::new(),
        edges: 0,
        height: None,
        parent: None,
    })
}

impl<'i, 'a> Plan<'i, 'a> {
    /// `body` starts with a label.
    pub(super) fn new(stream: &Stream<'a>, body: &'i [Instruction<'a>]) -> Result<Self> {
        let pieces = || body.chunk_by(|_, next| next.op != Op::Label);
        let places = pieces().map(|piece| piece[0].id).zip(0..).collect();
        let blocks = pieces()
            .map(|piece| split(stream, &places, piece).map_err(|problem| piece[0].place(problem)));
        let blocks = blocks.collect::<Result<Vec<_>>>()?;
        let successors = blocks
            .iter()
            .map(|block| block.named.iter().chain(block.targets.iter().rev()).copied().collect());
        let order = block_order(&successors.collect::<Vec<_>>());

        let mut plan = Self { blocks, order };
        for at in plan.order.clone() {
            for target in plan.blocks[at].targets.clone() {
                plan.blocks[target].edges += 1;
            }
            for named in plan.blocks[at].named.clone() {
                plan.blocks[named].owners.push(at);
            }
        }
        // Inner constructs first, so that each counts as one block in the next.
        for header in plan.order.clone().into_iter().rev() {
            if let Some((members, height)) = plan.members(header) {
                for member in members {
                    plan.blocks[member].parent = Some(header);
                }
                plan.blocks[header].height = Some(height);
            }
        }
        Ok(plan)
    }

    /// The blocks inside the construct of `header` and how deep they nest, if it can be a region:
    /// control enters only at the header, and leaves only to the merge block or by returning.
    fn members(&self, header: usize) -> Option<(Vec<usize>, usize)> {
        let Block { named, targets, edges, .. } = &self.blocks[header];
        let merge = *named.first()?;
        if named.iter().any(|&each| {
            each == header
                || self.blocks[each].owners != [header]
                || self.blocks[each].height.is_some() && self.blocks[each].named.len() == 2
        }) {
            return None;
        }
        let (mut members, mut height) = (Vec::new(), 1);
        let mut inside = FxHashSet::from_iter([header, merge]);
        let mut arrivals = FxHashMap::<usize, usize>::default();
        targets.iter().for_each(|&target| *arrivals.entry(target).or_default() += 1);
        let mut pending = [&named[1..], targets].concat();
        while let Some(at) = pending.pop() {
            if !inside.insert(at) {
                continue;
            }
            let block = &self.blocks[at];
            // Another construct's merge block or continue target: a `break` or a `continue`.
            if block.parent.is_some()
                || block.owners.iter().any(|owner| !inside.contains(owner) || *owner == merge)
            {
                return None;
            }
            members.push(at);
            if let Some(inner) = block.height {
                height = height.max(inner + 1);
                arrivals.insert(block.named[0], self.blocks[block.named[0]].edges);
                pending.push(block.named[0]);
            } else {
                block.targets.iter().for_each(|&target| *arrivals.entry(target).or_default() += 1);
                pending.extend(block.named.iter().chain(&block.targets));
            }
        }
        let arrived = |at: usize| arrivals.get(&at).copied().unwrap_or(0);
        let is_closed =
            members.iter().chain([&merge]).all(|&at| arrived(at) == self.blocks[at].entries());
        let has_its_shape = match named[..] {
            [_, next] => {
                arrived(header) == 1
                    && *edges > 1
                    && self.blocks[self.end_of(next)].targets.contains(&header)
            }
            _ => arrived(header) == 0,
        };
        (is_closed && has_its_shape && height <= DEEPEST).then_some((members, height))
    }

    /// The block whose terminator ends the IR block that starts with `at`.
    fn end_of(&self, mut at: usize) -> usize {
        while self.blocks[at].height.is_some() {
            at = self.blocks[at].named[0];
        }
        at
    }

    /// The header whose region ends at this block.
    pub(super) fn closed_by(&self, at: usize) -> Option<usize> {
        self.blocks[at].owners.first().copied().filter(|&header| {
            self.blocks[header].height.is_some() && self.blocks[header].named[0] == at
        })
    }
}
