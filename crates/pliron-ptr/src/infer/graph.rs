//! Directed graphs over dense indices.

use crate::prelude::*;

/// Adjacency lists, in compressed sparse row form.
#[derive(Default)]
pub(super) struct Edges<T> {
    starts: Vec<u32>,
    targets: Vec<T>,
}

impl<T> Edges<T> {
    /// The lists of `count` nodes, from pairs of a source and a target. Each keeps their order.
    pub(super) fn new(count: usize, mut pairs: Vec<(u32, T)>) -> Self {
        pairs.sort_by_key(|pair| pair.0);
        let mut starts = vec![0; count + 1];
        pairs.iter().for_each(|pair| starts[pair.0 as usize + 1] += 1);
        (0..count).for_each(|node| starts[node + 1] += starts[node]);
        Self { starts, targets: pairs.into_iter().map(|pair| pair.1).collect() }
    }

    pub(super) fn of(&self, node: u32) -> &[T] {
        &self.targets[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// For each of `count` nodes, whether a depth-first search from `roots` finds it.
pub(super) fn reachable<I: IntoIterator<Item = u32>>(
    count: usize,
    roots: impl IntoIterator<Item = u32>,
    mut successors: impl FnMut(u32) -> I,
) -> Vec<bool> {
    let (mut is_reached, mut stack) = (vec![false; count], Vec::from_iter(roots));
    while let Some(node) = stack.pop() {
        if !core::mem::replace(&mut is_reached[node as usize], true) {
            stack.extend(successors(node));
        }
    }
    is_reached
}

/// Where each of several lists starts when they are concatenated, and then where the last ends.
pub(super) fn prefix_sums(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut sums = vec![0];
    lengths.for_each(|length| sums.push(sums[sums.len() - 1] + length as u32));
    sums
}
