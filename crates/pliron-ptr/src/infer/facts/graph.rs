//! All the pointers of a program as one graph, in which stack slots are seen through.

use crate::infer::body::{Body, NodeId, Origin, RuleKind, Seed, Touch, flat};
use crate::infer::program::Program;
use crate::infer::stride::Stride;
use crate::prelude::*;
use crate::target::Target;

/// A value for each node of each function.
pub(super) struct Table<T> {
    starts: Vec<u32>,
    pub(super) values: Vec<T>,
}

impl<T: Copy + PartialEq> Table<T> {
    pub(super) fn new(program: &Program<'_>, value: T) -> Self {
        let mut end = 0;
        let sizes = program
            .members
            .iter()
            .map(|member| member.body.as_ref().map_or(0, |body| body.nodes.len() as u32));
        let starts = sizes
            .map(|size| {
                end += size;
                end - size
            })
            .collect();
        Self { starts, values: vec![value; end as usize] }
    }

    /// A table for one function, which is indexed by its nodes.
    pub(super) fn for_body(body: &Body, value: T) -> Self {
        Self { starts: vec![0], values: vec![value; body.nodes.len()] }
    }

    pub(super) fn id(&self, member: u32, node: NodeId) -> usize {
        (self.starts[member as usize] + node) as usize
    }

    pub(super) fn get(&self, member: u32, node: NodeId) -> T {
        self.values[self.id(member, node)]
    }

    /// Updates the end of each edge from its start and its label, until nothing changes.
    pub(super) fn settle<L: Copy>(
        &mut self,
        mut edges: Vec<(usize, usize, L)>,
        update: impl Fn(T, T, L) -> T,
    ) {
        edges.sort_unstable_by_key(|edge| edge.0);
        let mut firsts = vec![0; self.values.len() + 1];
        edges.iter().for_each(|edge| firsts[edge.0 + 1] += 1);
        (1..firsts.len()).for_each(|at| firsts[at] += firsts[at - 1]);
        let mut stack: Vec<_> = (0..self.values.len()).collect();
        while let Some(from) = stack.pop() {
            for &(_, to, label) in &edges[firsts[from]..firsts[from + 1]] {
                let value = update(self.values[from], self.values[to], label);
                if core::mem::replace(&mut self.values[to], value) != value {
                    stack.push(to);
                }
            }
        }
    }
}

/// The variables of a function: stack slots that hold one pointer and are only loaded and stored.
///
/// Nothing needs to be known of a variable's address, so that node stands for what it holds.
pub(super) struct Variables(FxHashMap<NodeId, NodeId>);

impl Variables {
    pub(super) fn of(target: &Target, body: &Body) -> Self {
        let (mut addresses, mut cells) = (FxHashMap::default(), FxHashMap::default());
        for rule in &body.rules {
            match &rule.kind {
                RuleKind::Seed { to, seed: Seed::Stack { contents: Some(contents), .. } }
                    if contents.leaves.len() == 1 && contents.leaves[0].offset == 0 =>
                {
                    addresses.insert(*to, *to);
                    cells.insert(*to, contents.leaves[0]);
                }
                RuleKind::Cast { from, to } => {
                    _ = addresses.get(from).copied().map(|slot| addresses.insert(*to, slot))
                }
                _ => {}
            }
        }
        let mut spoiled = FxHashSet::default();
        for rule in body.rules.iter().filter(|_| !addresses.is_empty()) {
            let is_whole = |touch: &Touch| {
                let cell = addresses.get(&touch.address).map(|slot| cells[slot]);
                touch.at == Stride::ZERO
                    && touch.contents.is_pointer
                    && cell.is_some_and(|cell| touch.leaves()[0].fits(target, &cell))
            };
            let others = match &rule.kind {
                RuleKind::Load(touch) if is_whole(touch) => continue,
                RuleKind::Store(touch) if is_whole(touch) => touch.nodes().collect(),
                RuleKind::Cast { to, .. } if addresses.contains_key(to) => continue,
                RuleKind::Observe(node) => [*node][..].into(),
                _ => rule.inputs(body),
            };
            spoiled.extend(others.iter().filter_map(|node| addresses.get(node).copied()));
        }
        addresses.retain(|_, slot| !spoiled.contains(slot));
        Self(addresses)
    }

    /// The node that stands for the variable at this address.
    pub(super) fn at(&self, address: NodeId) -> Option<NodeId> {
        self.0.get(&address).copied()
    }
}

/// Each pointer that a call passes, with the callee's parameter for it, unless that is a copy.
pub(super) fn passed<'a>(
    arguments: &'a [core::ops::Range<NodeId>],
    callee: &'a Body,
) -> impl Iterator<Item = (NodeId, NodeId)> + 'a {
    flat(arguments)
        .zip(flat(&callee.parameters))
        .filter(|&(_, to)| callee.nodes[to as usize].origin != Origin::ByValue)
}
