//! Merges the instances of a function that would be rewritten alike.

use alloc::collections::VecDeque;
use core::hash::Hash;

use smallvec::SmallVec;

use super::solve::Solver;
use super::state::{Known, State};
use crate::infer::body::NodeId;
use crate::infer::types::Space;
use crate::prelude::*;

/// One function of the output.
pub(super) struct Version {
    pub(super) member: u32,
    /// Whether it is the function that callers out of sight get.
    pub(super) is_root: bool,
    /// What holds of each node for all its callers. Places mean nothing here.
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

/// The versions, in the order of their members.
pub(super) fn merge(solver: &Solver<'_>) -> Vec<Version> {
    let groups = live_instances(solver);
    let leaders = leaders(solver, &groups);
    let mut versions: Vec<Version> = Vec::new();
    let mut positions = vec![0; solver.instances.len()];
    for &instance in groups.iter().flatten() {
        let (own, leader) = (&solver.instances[instance as usize], leaders[instance as usize]);
        let states = &solver.states[own.first_state..][..solver.body(instance).nodes.len()];
        if leader == instance {
            positions[instance as usize] = versions.len() as u32;
            let (member, is_root, callees) = (own.member, own.is_root, own.callees.clone());
            versions.push(Version {
                member,
                is_root,
                states: states.to_vec(),
                callees,
                is_narrowed: Vec::new(),
            });
            continue;
        }
        for (all, one) in
            versions[positions[leader as usize] as usize].states.iter_mut().zip(states)
        {
            all.space = if all.space == Known::Nothing { one.space } else { all.space };
            all.may_be_null |= one.may_be_null;
            all.may_stray |= one.may_stray;
        }
    }
    for callee in versions.iter_mut().flat_map(|version| &mut version.callees).flatten() {
        *callee = positions[leaders[*callee as usize] as usize];
    }
    versions
}

/// For each member, the instances that a root still reaches. A root comes first.
fn live_instances(solver: &Solver<'_>) -> Vec<SmallVec<[u32; 2]>> {
    let mut is_live = vec![false; solver.instances.len()];
    let mut stack: Vec<_> =
        (0..).zip(&solver.instances).filter(|(_, own)| own.is_root).map(|row| row.0).collect();
    while let Some(instance) = stack.pop() {
        if !core::mem::replace(&mut is_live[instance as usize], true) {
            stack.extend(solver.instances[instance as usize].callees.iter().flatten());
        }
    }
    let mut groups = vec![SmallVec::new(); solver.program.members.len()];
    for (instance, own) in (0..).zip(&solver.instances).filter(|&(at, _)| is_live[at as usize]) {
        groups[own.member as usize].push(instance);
    }
    groups
}

/// For each instance, the first one that has the same spaces and calls the same versions.
fn leaders(solver: &Solver<'_>, groups: &[SmallVec<[u32; 2]>]) -> Vec<u32> {
    let mut leaders: Vec<u32> = (0..solver.instances.len() as u32).collect();
    let mut callers = vec![Vec::new(); groups.len()];
    let mut queue = VecDeque::new();
    for (member, group) in (0..).zip(groups).filter(|(_, group)| group.len() > 1) {
        let body = solver.program.body(member);
        regroup(group, &mut leaders, |instance, _| {
            let spaces =
                (0..body.nodes.len() as u32).map(|node| solver.state(instance, node).space.space());
            spaces.collect::<Vec<_>>()
        });
        if group.iter().any(|&instance| leaders[instance as usize] != instance) {
            body.calls.iter().for_each(|call| callers[call.callee as usize].push(member));
            queue.push_back(member);
        }
    }
    let mut is_queued = vec![true; groups.len()];
    while let Some(member) = queue.pop_front() {
        is_queued[member as usize] = false;
        let has_split = regroup(&groups[member as usize], &mut leaders, |instance, leaders| {
            let callees = solver.instances[instance as usize].callees.iter().flatten();
            callees.chain([&instance]).map(|&other| leaders[other as usize]).collect::<Vec<_>>()
        });
        if has_split {
            let affected = callers[member as usize].iter();
            queue.extend(
                affected
                    .filter(|&&caller| !core::mem::replace(&mut is_queued[caller as usize], true)),
            );
        }
    }
    leaders
}

/// Makes the first instance with each key the leader of all with that key. Says if any changed.
fn regroup<K: Hash + Eq>(
    group: &[u32],
    leaders: &mut [u32],
    key: impl Fn(u32, &[u32]) -> K,
) -> bool {
    let mut firsts = FxHashMap::default();
    let chosen: Vec<_> = group
        .iter()
        .map(|&instance| *firsts.entry(key(instance, leaders)).or_insert(instance))
        .collect();
    let changes = group
        .iter()
        .zip(chosen)
        .filter(|&(&at, leader)| core::mem::replace(&mut leaders[at as usize], leader) != leader);
    changes.count() > 0
}
