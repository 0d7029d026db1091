//! Uniques the nodes that a reader has made, with forward references, by hash-consing in post-order.
//!
//! In `!0 = !{!2}`, `!1 = !{!3}`, `!2 = !{}`, `!3 = !{}`, merging `!3` into `!2` makes `!1` equal
//! `!0`. A merged id forwards to its survivor, so the ids that ops already hold stay valid.

use super::store::State;
use super::{Node, Store};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    New,
    Open,
    /// Open, and already part of the content of a node below it, so it must keep its id.
    Pinned,
    Done,
}

impl Store {
    /// Hash-conses the nodes from the `first` on, each after those that it refers to.
    ///
    /// As in LLVM, a node that holds itself is distinct, and two cycles are never the same.
    pub(crate) fn settle(&mut self, first: usize) {
        let mut marks = vec![Mark::New; self.len() - first];
        let mut stack = Vec::new();
        for root in self.nodes_from(first) {
            stack.push((root, false));
            while let Some((node, is_leaving)) = stack.pop() {
                let Some(mark) = node.index().checked_sub(first).map(|at| &mut marks[at]) else {
                    continue;
                };
                let may_merge =
                    matches!(self.entries[node.index()].state, State::Draft | State::Unique);
                match *mark {
                    _ if !may_merge => {}
                    _ if is_leaving => {
                        self.merge(node, std::mem::replace(mark, Mark::Done) == Mark::Pinned);
                    }
                    Mark::New if self.children(node).any(|child| child == node) => {
                        self.entries[node.index()].state = State::Distinct;
                    }
                    Mark::New => {
                        *mark = Mark::Open;
                        stack.push((node, true));
                        stack.extend(self.children(node).map(|child| (child, false)));
                    }
                    Mark::Open => *mark = Mark::Pinned,
                    Mark::Pinned | Mark::Done => {}
                }
            }
        }
        self.nodes_from(first).for_each(|node| self.update_operands(node));
    }

    fn merge(&mut self, node: Node, is_pinned: bool) {
        let found = self.intern(node);
        if found != node && !is_pinned {
            self.forward(node, found);
        }
    }

    /// Makes `node` another name for `same`.
    pub(crate) fn forward(&mut self, node: Node, same: Node) {
        self.entries[node.index()].state = State::Same(same);
    }
}
