//! Dominators by Semi-NCA, with no recursion and queries in constant time.

use pliron::region::Region;

use crate::flow::Label;
use crate::prelude::*;

const UNREACHABLE: usize = usize::MAX;

/// The blocks of a region, numbered in the preorder of a depth-first search from its entry.
struct Search {
    numbers: FxHashMap<Ptr<BasicBlock>, usize>,
    parents: Vec<usize>,
    /// Each edge as (to, from).
    edges: Vec<(usize, usize)>,
    /// The blocks that have no successors.
    exits: Vec<usize>,
}

impl Search {
    fn of(ctx: &Context, region: Ptr<Region>) -> Self {
        let numbers = region.iter(ctx).map(|block| (block, UNREACHABLE)).collect();
        let mut search =
            Self { numbers, parents: Vec::new(), edges: Vec::new(), exits: Vec::new() };
        let mut stack: Vec<_> =
            region.deref(ctx).get_head().map(|entry| (entry, 0)).into_iter().collect();
        while let Some((block, from)) = stack.pop() {
            let Some(number) = search.numbers.get_mut(&block) else { continue };
            if *number == UNREACHABLE {
                *number = search.parents.len();
                search.parents.push(from);
                let pending = stack.len();
                if let Some(last) = block.deref(ctx).get_tail() {
                    stack.extend(last.deref(ctx).successors().map(|next| (next, *number)));
                }
                if stack.len() == pending {
                    search.exits.push(*number);
                }
            }
            search.edges.push((*number, from));
        }
        search
    }

    /// The immediate dominator of each reachable block.
    fn immediate_dominators(&mut self) -> Vec<usize> {
        let count = self.parents.len();
        let mut semi: Vec<_> = (0..count).collect();
        // A forest of the blocks that are done, with the least `semi` on the way up from each.
        let (mut ancestors, mut least) = (self.parents.clone(), semi.clone());
        let mut path = Vec::new();
        self.edges.sort_unstable();
        for &(block, predecessor) in self.edges.iter().rev() {
            let mut top = predecessor;
            while top > block && ancestors[top] > block {
                path.push(top);
                top = ancestors[top];
            }
            while let Some(below) = path.pop() {
                least[below] = least[below].min(least[top]);
                ancestors[below] = ancestors[top];
                top = below;
            }
            semi[block] =
                semi[block].min(if predecessor > block { least[predecessor] } else { predecessor });
            least[block] = semi[block];
        }
        let mut dominators = core::mem::take(&mut self.parents);
        for block in 1..count {
            while dominators[block] > semi[block] {
                dominators[block] = dominators[dominators[block]];
            }
        }
        dominators
    }
}

/// The dominator tree of a region.
#[derive(Debug)]
pub struct Dominators {
    numbers: FxHashMap<Ptr<BasicBlock>, usize>,
    /// For each block, the preorder numbers of its subtree in the dominator tree.
    subtrees: Vec<core::ops::Range<usize>>,
    /// The least and the greatest preorder number of an exit; the entry's if there is none.
    exits: [usize; 2],
}

impl Dominators {
    /// Builds it.
    pub fn of(ctx: &Context, region: Ptr<Region>) -> Self {
        let mut search = Search::of(ctx, region);
        let dominators = search.immediate_dominators();
        // A dominator has a lower number than all that it dominates, so two sweeps do.
        let mut sizes = vec![1; dominators.len()];
        for block in (1..dominators.len()).rev() {
            sizes[dominators[block]] += sizes[block];
        }
        let (mut subtrees, mut next_free) = (Vec::with_capacity(sizes.len()), vec![1; sizes.len()]);
        for (block, &size) in sizes.iter().enumerate() {
            let start = if block == 0 { 0 } else { next_free[dominators[block]] };
            next_free[dominators[block]] += size;
            next_free[block] = start + 1;
            subtrees.push(start..start + size);
        }
        let exits = || search.exits.iter().map(|&exit| subtrees[exit].start);
        let exits = [exits().min(), exits().max()].map(Option::unwrap_or_default);
        Self { numbers: search.numbers, subtrees, exits }
    }

    /// Whether `block` is in the region, and no path leaves the region without passing it.
    pub(super) fn is_on_every_path(&self, block: Ptr<BasicBlock>) -> bool {
        let subtree = self.numbers.get(&block).and_then(|&number| self.subtrees.get(number));
        subtree.is_some_and(|subtree| self.exits.iter().all(|exit| subtree.contains(exit)))
    }

    pub(super) fn is_reachable(&self, block: Ptr<BasicBlock>) -> bool {
        self.numbers.get(&block) != Some(&UNREACHABLE)
    }

    /// The reachable blocks, each followed at once by all that it dominates.
    pub fn preorder(&self) -> Vec<Ptr<BasicBlock>> {
        let mut blocks: Vec<_> =
            self.numbers.keys().copied().filter(|&block| self.is_reachable(block)).collect();
        blocks.sort_unstable_by_key(|block| self.subtrees[self.numbers[block]].start);
        blocks
    }

    /// Whether `a` dominates `b`; none if either is not in the region.
    pub fn dominates(&self, a: Ptr<BasicBlock>, b: Ptr<BasicBlock>) -> Option<bool> {
        let (a, b) =
            (self.subtrees.get(*self.numbers.get(&a)?), self.subtrees.get(*self.numbers.get(&b)?));
        Some(a.zip(b).is_some_and(|(a, b)| a.contains(&b.start)))
    }
}

/// Erases the blocks that never run from the regions of a verified op, such as a function.
///
/// Of a block whose address is taken, the [`Label`] stays.
pub fn erase_unreachable_blocks(ctx: &mut Context, op: Ptr<Operation>) {
    let regions: Vec<_> = op.deref(ctx).regions().collect();
    for region in regions {
        if region.deref(ctx).get_head().is_none_or(|entry| entry.deref(ctx).get_next().is_none()) {
            continue;
        }
        let Search { numbers, .. } = Search::of(ctx, region);
        let dead: Vec<_> = region.iter(ctx).filter(|block| numbers[block] == UNREACHABLE).collect();
        dead.iter().for_each(|&block| save_labels(ctx, block));
        // They may use each other, so all let go before any is erased.
        dead.iter().for_each(|&block| BasicBlock::drop_all_uses(block, ctx));
        for &block in &dead {
            let results = block.deref(ctx).iter(ctx).flat_map(|op| op.results(ctx));
            for value in results.chain(ir::arguments(ctx, block)).collect::<Vec<_>>() {
                // What is left is a debug op, which its operands need not dominate.
                while let Some(user) = value.uses(ctx).pop().map(|place| place.user_op()) {
                    Operation::erase(user, ctx);
                }
            }
        }
        for block in dead {
            BasicBlock::erase(block, ctx);
        }
    }
}

/// Moves each label of `block` to a block of its own.
fn save_labels(ctx: &mut Context, block: Ptr<BasicBlock>) {
    let labels = block.deref(ctx).iter(ctx).filter_map(|op| Some((op, model::of_op(ctx, op)?)));
    for (op, Label(terminator)) in labels.collect::<Vec<_>>() {
        let home = BasicBlock::new(ctx, None, Vec::new());
        home.insert_before(ctx, block);
        op.unlink(ctx);
        op.insert_at_back(home, ctx);
        let (end, location) = (terminator(ctx), op.deref(ctx).loc().clone());
        end.deref_mut(ctx).set_loc(location);
        end.insert_at_back(home, ctx);
    }
}
