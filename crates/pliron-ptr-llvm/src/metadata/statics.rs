//! The static variables, types and functions that a function declares. They name its subprogram or
//! one of its blocks, which does not list them.

use rustc_hash::FxHashMap;

use super::{Kind, Node, Store};

/// How many blocks deep a subprogram is looked for, since the input's scopes may form a cycle.
const MOST_BLOCKS: usize = 1024;

/// Those of each subprogram, among the nodes that were looked at so far.
#[derive(Debug, Default)]
pub(super) struct Statics {
    by_subprogram: FxHashMap<Node, Vec<Node>>,
    seen: usize,
}

impl Store {
    fn scope(&self, node: Node) -> Option<Node> {
        self.field(node, "scope").node().map(|scope| self.canonical(scope))
    }

    /// The subprogram that `node` is declared in, with only blocks between them.
    pub(crate) fn subprogram_around(&self, node: Node) -> Option<Node> {
        let is_block = |&scope: &Node| {
            matches!(self.kind(scope), Some(Kind::LexicalBlock | Kind::LexicalBlockFile))
        };
        let scopes = std::iter::successors(self.scope(node), |&scope| self.scope(scope));
        let owner = scopes.take(MOST_BLOCKS).find(|scope| !is_block(scope));
        owner.filter(|&owner| self.kind(owner) == Some(Kind::Subprogram))
    }

    /// Moves what the subprogram `from` declares to the `replacement` of each scope.
    pub(crate) fn move_statics(
        &mut self,
        from: Node,
        mut replacement: impl FnMut(&mut Self, Node) -> Node,
    ) {
        use Kind::{CompositeType, DerivedType, GlobalVariable, Subprogram, SubrangeType};
        let first = std::mem::replace(&mut self.statics.seen, self.entries.len());
        for node in self.nodes_from(first) {
            if let Some(CompositeType | DerivedType | GlobalVariable | SubrangeType | Subprogram) =
                self.kind(node)
                && self.canonical(node) == node
                && let Some(owner) = self.subprogram_around(node)
            {
                self.statics.by_subprogram.entry(owner).or_default().push(node);
            }
        }
        let from = self.canonical(from);
        let moved = self.statics.by_subprogram.remove(&from).unwrap_or_default();
        for &node in &moved {
            let entry = self.entries[node.index()];
            let scope = entry.kind.position("scope").zip(self.scope(node));
            let (position, old) = scope.expect("it was found by its scope");
            let new = replacement(self, old);
            self.operands[entry.range()][position] = new.into();
            if !self.is_distinct(node) {
                // Its scope is new, so no other node has this content.
                self.intern(node);
            }
        }
        let to = replacement(self, from);
        self.statics.by_subprogram.entry(to).or_default().extend(moved);
    }
}
