//! The bisimilar vertices of a labelled graph, by Hopcroft's partition refinement.

use std::ops::Range;

/// The vertices that one leads to, in order.
pub(super) type Edges = smallvec::SmallVec<[usize; 2]>;

/// The position and source of each edge, grouped by its target.
struct Incoming {
    starts: Vec<usize>,
    edges: Vec<(usize, usize)>,
}

impl Incoming {
    fn of(edges: &[Edges]) -> Self {
        let mut starts = vec![0; edges.len() + 1];
        edges.iter().flatten().for_each(|&target| starts[target] += 1);
        (0..edges.len()).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let mut all = vec![(0, 0); starts[edges.len()]];
        for (source, targets) in edges.iter().enumerate() {
            for (position, &target) in targets.iter().enumerate() {
                starts[target] -= 1;
                all[starts[target]] = (position, source);
            }
        }
        Self { starts, edges: all }
    }

    fn to(&self, vertex: usize) -> &[(usize, usize)] {
        &self.edges[self.starts[vertex]..self.starts[vertex + 1]]
    }
}

struct Block {
    range: Range<usize>,
    /// How many vertices at its front have an edge into the current splitter.
    marked: usize,
}

/// The class of each vertex. Two share one if they have the same label and, position by position,
/// their edges lead into the same classes. It takes O(edges × log(vertices)) steps.
pub(super) fn classes(labels: &[usize], edges: &[Edges]) -> Vec<usize> {
    let incoming = Incoming::of(edges);
    // Each block is a range of `order`.
    let mut order: Vec<_> = (0..labels.len()).collect();
    order.sort_by_key(|&vertex| labels[vertex]);
    let (mut place, mut class) = (vec![0; labels.len()], vec![0; labels.len()]);
    let mut blocks: Vec<Block> = Vec::new();
    for same in order.chunk_by(|&a, &b| labels[a] == labels[b]) {
        let start = blocks.last().map_or(0, |block| block.range.end);
        for (offset, &vertex) in same.iter().enumerate() {
            (place[vertex], class[vertex]) = (start + offset, blocks.len());
        }
        blocks.push(Block { range: start..start + same.len(), marked: 0 });
    }

    // A new block is the smaller part of an old one, so a vertex is in few splitters.
    let (mut splitter, mut into, mut touched) = (0, Vec::<(usize, usize)>::new(), Vec::new());
    while let Some(Block { range, .. }) = blocks.get(splitter) {
        into.clear();
        into.extend(order[range.clone()].iter().flat_map(|&vertex| incoming.to(vertex)));
        into.sort_unstable_by_key(|&(position, _)| position);
        for sources in into.chunk_by(|a, b| a.0 == b.0) {
            for &(_, source) in sources {
                let block = &mut blocks[class[source]];
                let front = block.range.start + block.marked;
                let displaced = order[front];
                order.swap(front, place[source]);
                place.swap(displaced, source);
                block.marked += 1;
                if block.marked == 1 {
                    touched.push(class[source]);
                }
            }
            for old in touched.drain(..) {
                let Range { start, end } = blocks[old].range;
                let middle = start + std::mem::take(&mut blocks[old].marked);
                if middle < end {
                    let mut parts = [start..middle, middle..end];
                    parts.sort_by_key(Range::len);
                    let [smaller, larger] = parts;
                    order[smaller.clone()].iter().for_each(|&vertex| class[vertex] = blocks.len());
                    blocks[old].range = larger;
                    blocks.push(Block { range: smaller, marked: 0 });
                }
            }
        }
        splitter += 1;
    }
    class
}

#[cfg(test)]
mod tests {
    use super::{Edges, classes};

    /// Splits by whole signatures until nothing changes.
    fn slowly(labels: &[usize], edges: &[Edges]) -> Vec<usize> {
        (0..labels.len()).fold(labels.to_vec(), |class, _| {
            let signature = |v: usize| (class[v], edges[v].iter().map(|&t| class[t]).collect());
            let all: Vec<(usize, Vec<usize>)> = (0..labels.len()).map(signature).collect();
            all.iter().map(|one| all.iter().position(|other| other == one).unwrap()).collect()
        })
    }

    #[test]
    fn agrees_with_the_plain_algorithm() {
        let mut state = 1u64;
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        for _ in 0..500 {
            let (count, kinds) = (1 + below(24), 1 + below(3));
            let labels: Vec<_> = (0..count).map(|_| below(kinds)).collect();
            let edges: Vec<Edges> = labels
                .iter()
                .map(|label| (0..=label % 2).map(|_| below(count)).collect())
                .collect();
            let (fast, slow) = (classes(&labels, &edges), slowly(&labels, &edges));
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert_eq!(fast[a] == fast[b], slow[a] == slow[b], "{labels:?} {edges:?}");
            }
        }
    }
}
