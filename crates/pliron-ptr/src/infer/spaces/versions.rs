//! Merges the instances of a function that would be rewritten alike, by partition refinement.
//!
//! As in DFA minimization, instances are first grouped by the spaces of their nodes. A group is then
//! split while its instances call different groups. Groups only split, so this ends. `f(slot_a)` and
//! `f(slot_b)` are two instances, and one version if both slots hold shared pointers.

use alloc::collections::VecDeque;
use core::hash::Hash;

use super::lattice::{SpaceState, State};
use super::solve::Solver;
use crate::infer::body::NodeId;
use crate::infer::graph::reachable;
use crate::infer::types::Space;
use crate::prelude::*;

/// One function of the output.
pub(super) struct Version {
    pub(super) function: u32,
    /// Whether it is the function that external callers get.
    pub(super) is_root: bool,
    /// The join of each node's states in its instances, whose `points_to` means nothing here.
    pub(super) states: Vec<State>,
    /// The version that each call runs, unless the callee's body is not known.
    pub(super) callees: SmallVec<[Option<u32>; 2]>,
    /// For each node, whether its type changes to its space.
    pub(super) is_narrowed: Vec<bool>,
}

impl Version {
    pub(super) fn space(&self, node: NodeId) -> Option<Space> {
        self.states[node as usize].space.space()
    }

    /// The space that a node's type will have, unless it stays as it is.
    pub(super) fn new_space(&self, node: NodeId) -> Option<Space> {
        self.space(node).filter(|_| self.is_narrowed[node as usize])
    }
}

/// The versions, in the order of their functions.
pub(super) fn merge(solver: &Solver<'_>) -> Vec<Version> {
    let groups = live_instances(solver);
    let classes = partition(solver, &groups);
    let mut versions: Vec<Version> = Vec::new();
    let mut positions = vec![0; solver.instances.len()];
    for &instance in groups.iter().flatten() {
        let (own, class) = (&solver.instances[instance as usize], classes[instance as usize]);
        let states = &solver.states[own.first_state..][..solver.body(instance).nodes.len()];
        if class == instance {
            positions[instance as usize] = versions.len() as u32;
            let (function, is_root, callees) = (own.function, own.is_root, own.callees.clone());
            let (states, is_narrowed) = (states.to_vec(), Vec::new());
            versions.push(Version { function, is_root, states, callees, is_narrowed });
            continue;
        }
        for (all, one) in versions[positions[class as usize] as usize].states.iter_mut().zip(states)
        {
            all.space = if all.space == SpaceState::Bottom { one.space } else { all.space };
            all.may_be_null |= one.may_be_null;
            all.may_be_out_of_bounds |= one.may_be_out_of_bounds;
        }
    }
    for callee in versions.iter_mut().flat_map(|version| &mut version.callees).flatten() {
        *callee = positions[classes[*callee as usize] as usize];
    }
    versions
}

/// For each function, the instances that a root still reaches. A root comes first.
fn live_instances(solver: &Solver<'_>) -> Vec<SmallVec<[u32; 2]>> {
    let roots = (0..).zip(&solver.instances).filter(|row| row.1.is_root).map(|row| row.0);
    let callees =
        |instance: u32| solver.instances[instance as usize].callees.iter().flatten().copied();
    let is_live = reachable(solver.instances.len(), roots, callees);
    let mut groups = vec![SmallVec::new(); solver.program.functions.len()];
    for (instance, own) in (0..).zip(&solver.instances).filter(|&(at, _)| is_live[at as usize]) {
        groups[own.function as usize].push(instance);
    }
    groups
}

/// For each instance, its class: the first instance that has the same spaces and calls the same versions.
fn partition(solver: &Solver<'_>, groups: &[SmallVec<[u32; 2]>]) -> Vec<u32> {
    let mut classes: Vec<u32> = (0..solver.instances.len() as u32).collect();
    let mut callers = vec![Vec::new(); groups.len()];
    let mut queue = VecDeque::new();
    for (function, group) in (0..).zip(groups).filter(|(_, group)| group.len() > 1) {
        let body = solver.program.body(function);
        regroup(group, &mut classes, |instance, _| {
            let spaces =
                (0..body.nodes.len() as u32).map(|node| solver.state(instance, node).space.space());
            spaces.collect::<Vec<_>>()
        });
        if group.iter().any(|&instance| classes[instance as usize] != instance) {
            body.calls.iter().for_each(|call| callers[call.callee as usize].push(function));
            queue.push_back(function);
        }
    }
    let mut is_queued = vec![true; groups.len()];
    while let Some(function) = queue.pop_front() {
        is_queued[function as usize] = false;
        let has_split = regroup(&groups[function as usize], &mut classes, |instance, classes| {
            let callees = solver.instances[instance as usize].callees.iter().flatten();
            callees.chain([&instance]).map(|&other| classes[other as usize]).collect::<Vec<_>>()
        });
        if has_split {
            for &caller in &callers[function as usize] {
                if !core::mem::replace(&mut is_queued[caller as usize], true) {
                    queue.push_back(caller);
                }
            }
        }
    }
    classes
}

/// Makes the first instance with each key represent all with that key. Returns whether any changed.
fn regroup<K: Hash + Eq>(
    group: &[u32],
    classes: &mut [u32],
    key: impl Fn(u32, &[u32]) -> K,
) -> bool {
    let mut firsts = FxHashMap::default();
    let first = |&instance: &u32| *firsts.entry(key(instance, classes)).or_insert(instance);
    let chosen: Vec<_> = group.iter().map(first).collect();
    let mut has_changed = false;
    for (&instance, new) in group.iter().zip(chosen) {
        has_changed |= core::mem::replace(&mut classes[instance as usize], new) != new;
    }
    has_changed
}
