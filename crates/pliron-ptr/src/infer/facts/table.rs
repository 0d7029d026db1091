//! A worklist solver for context-insensitive analyses, and the edges that they share.

use crate::infer::body::{Body, Constraint, Kind, NodeId, Nodes, Origin, Seed, ValueAccess, flat};
use crate::infer::congruence::Congruence;
use crate::infer::graph::{Edges, prefix_sums};
use crate::infer::program::{FunctionInfo, Program};
use crate::prelude::*;
use crate::target::Target;

/// A lattice value for each node of each function.
pub(super) struct Table<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + PartialEq> Table<T> {
    pub(super) fn new(program: &Program<'_>, initial: T) -> Self {
        let size =
            |function: &FunctionInfo| function.body.as_ref().map_or(0, |body| body.nodes.len());
        let starts = prefix_sums(program.functions.iter().map(size));
        Self { values: vec![initial; starts[starts.len() - 1] as usize], starts }
    }

    /// A table for one function, which has the index 0.
    pub(super) fn for_body(body: &Body, initial: T) -> Self {
        Self { starts: vec![0], values: vec![initial; body.nodes.len()] }
    }

    /// The number of a node among those of all functions.
    pub(super) fn id(&self, function: u32, node: NodeId) -> u32 {
        self.starts[function as usize] + node
    }

    pub(super) fn get(&self, function: u32, node: NodeId) -> T {
        self.values[self.id(function, node) as usize]
    }

    pub(super) fn at(&mut self, function: u32, node: NodeId) -> &mut T {
        let id = self.id(function, node);
        &mut self.values[id as usize]
    }

    /// Iterates to a fixed point over edges `(from, (to, label))`. `transfer` takes the values at
    /// both ends and the label, and gives the new value of `to`. It must move values one way only.
    pub(super) fn solve<L: Copy>(
        &mut self,
        edges: Vec<(u32, (u32, L))>,
        transfer: impl Fn(T, T, L) -> T,
    ) {
        let edges = Edges::new(self.values.len(), edges);
        let mut worklist: Vec<_> = (0..self.values.len() as u32).collect();
        while let Some(from) = worklist.pop() {
            for &(to, label) in edges.of(from) {
                let value = transfer(self.values[from as usize], self.values[to as usize], label);
                if core::mem::replace(&mut self.values[to as usize], value) != value {
                    worklist.push(to);
                }
            }
        }
    }
}

/// Visits the constraints of `body` as if mem2reg had run, so that analyses see through unoptimized
/// code. A promoted slot's node stands for its contents, and its loads and stores become copies.
pub(super) fn visit_promoted(
    target: &Target,
    body: &Body,
    mut visit: impl FnMut(Ptr<Operation>, &Kind),
) {
    let slots = promotable_slots(target, body);
    for Constraint { op, kind } in &body.constraints {
        let slot = |access: &ValueAccess| slots.get(&access.address).copied();
        let copy = match kind {
            Kind::Seed { to, .. } | Kind::Cast { to, .. } if slots.contains_key(to) => continue,
            Kind::Load(access) => slot(access).map(|from| Kind::Copy { from, to: access.first }),
            Kind::Store(access) => slot(access).map(|to| Kind::Copy { from: access.first, to }),
            _ => None,
        };
        visit(*op, copy.as_ref().unwrap_or(kind));
    }
}

/// The slots that hold one pointer and are only loaded and stored: a map from each of their
/// addresses, be it cast or not, to the slot's node.
fn promotable_slots(target: &Target, body: &Body) -> FxHashMap<NodeId, NodeId> {
    let (mut addresses, mut cells) = (FxHashMap::default(), FxHashMap::default());
    for constraint in &body.constraints {
        match &constraint.kind {
            Kind::Seed { to, seed: Seed::Stack { contents: Some(contents), .. } }
                if contents.leaves.len() == 1 && contents.leaves[0].offset == 0 =>
            {
                addresses.insert(*to, *to);
                cells.insert(*to, contents.leaves[0]);
            }
            Kind::Cast { from, to } if addresses.contains_key(from) => {
                addresses.insert(*to, addresses[from]);
            }
            _ => {}
        }
    }
    let is_whole = |access: &ValueAccess| {
        let cell = addresses.get(&access.address).map(|slot| cells[slot]);
        access.at == Congruence::ZERO
            && access.contents.is_pointer
            && cell.is_some_and(|cell| access.leaves()[0].fits(target, &cell))
    };
    let mut escaped = FxHashSet::default();
    for constraint in body.constraints.iter().filter(|_| !addresses.is_empty()) {
        let others = match &constraint.kind {
            Kind::Load(access) if is_whole(access) => continue,
            Kind::Store(access) if is_whole(access) => access.nodes().collect(),
            Kind::Cast { to, .. } if addresses.contains_key(to) => continue,
            Kind::Observe(node) => [*node][..].into(),
            _ => constraint.inputs(body),
        };
        escaped.extend(others.iter().filter_map(|node| addresses.get(node).copied()));
    }
    addresses.retain(|_, slot| !escaped.contains(slot));
    addresses
}

/// Each pointer that a call passes, with the callee's parameter and whether that is `byval`.
pub(super) fn bindings<'a>(
    arguments: &'a [Nodes],
    callee: &'a Body,
) -> impl Iterator<Item = (NodeId, NodeId, bool)> + 'a {
    let pairs = flat(arguments).zip(flat(&callee.parameters));
    pairs.map(|(from, to)| (from, to, callee.nodes[to as usize].origin == Origin::ByValue))
}
