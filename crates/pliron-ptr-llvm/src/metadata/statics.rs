//! The static variables and the types that a function declares. They name its subprogram, which
//! does not list them.

use rustc_hash::FxHashMap;

use super::{Kind, Node, Store};

/// Those of each subprogram, among the nodes that were looked at so far.
#[derive(Debug, Default)]
pub(super) struct Statics {
    by_scope: FxHashMap<Node, Vec<Node>>,
    seen: usize,
}

impl Store {
    /// Makes the static variables and types of one subprogram those of another.
    pub(crate) fn move_statics(&mut self, from: Node, to: Node) {
        let first = std::mem::replace(&mut self.statics.seen, self.entries.len());
        for node in self.nodes_from(first) {
            if matches!(self.kind(node), Some(Kind::GlobalVariable | Kind::CompositeType))
                && self.is_distinct(node)
                && self.canonical(node) == node
                && let Some(scope) = self.field(node, "scope").node()
            {
                let scope = self.canonical(scope);
                self.statics.by_scope.entry(scope).or_default().push(node);
            }
        }
        let from = self.canonical(from);
        let moved = self.statics.by_scope.remove(&from).unwrap_or_default();
        for node in &moved {
            let entry = self.entries[node.index()];
            let scope = entry.kind.position("scope").expect("it was found by its scope");
            self.operands[entry.range()][scope] = to.into();
        }
        self.statics.by_scope.entry(to).or_default().extend(moved);
    }
}
