//! LLVM gives each function a subprogram of its own, but a pass that copies or wraps a function
//! copies its location too. The second function gets a copy of all that is local to the first.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::metadata::{Kind, Node, Operand, Store};

/// The nodes of one function's copy.
pub(crate) struct LocalCopy {
    copies: FxHashMap<Node, Node>,
    types: Types,
}

/// The variables that have another type in the copy.
type Types = FxHashMap<Node, Node>;

impl LocalCopy {
    /// A copy of `subprogram` for the function `symbol`, in which some variables have other `types`.
    pub(crate) fn new(store: &mut Store, subprogram: Node, symbol: &[u8], types: Types) -> Self {
        let (subprogram, new) = (store.canonical(subprogram), store.placeholder());
        let mut copy = Self { copies: FxHashMap::from_iter([(subprogram, new)]), types };
        let mut operands = store.operands(subprogram).to_vec();
        operands.resize(Kind::Subprogram.fields().len(), Operand::Null);
        for (field, operand) in Kind::Subprogram.fields().iter().zip(&mut operands) {
            match field.name {
                "linkageName" => *operand = store.text(symbol),
                "retainedNodes" => *operand = operand.node().map(|all| copy.of(store, all)).into(),
                _ => {}
            }
        }
        store.define(new, Kind::Subprogram, true, &operands);
        copy
    }

    /// What stands for `root` in the copy: itself, unless it leads to the subprogram.
    pub(crate) fn of(&mut self, store: &mut Store, root: Node) -> Node {
        use Kind::*;
        let root = store.canonical(root);
        let mut stack = vec![(root, false)];
        while let Some((node, is_leaving)) = stack.pop() {
            let Some(kind) = store.kind(node) else { continue };
            if is_leaving {
                self.copy(store, node, kind);
            } else if let Entry::Vacant(new) = self.copies.entry(node) {
                new.insert(node);
                if let Tuple | Location | LexicalBlock | LexicalBlockFile | LocalVariable | Label
                | ImportedEntity | AssignId = kind
                {
                    stack.push((node, true));
                    stack.extend(store.children(node).map(|child| (child, false)));
                }
            }
        }
        self.copies.get(&root).copied().unwrap_or(root)
    }

    fn copy(&mut self, store: &mut Store, node: Node, kind: Kind) {
        let new_for = |copy: &Self, child| copy.copies.get(&child).copied().unwrap_or(child);
        if kind != Kind::AssignId && store.children(node).all(|child| new_for(self, child) == child)
        {
            return;
        }
        // A loop's id holds itself.
        let distinct = store.is_distinct(node).then(|| store.placeholder());
        self.copies.extend(distinct.map(|new| (node, new)));
        let operands = store.operands(node).iter().map(|&operand| {
            operand.node().map_or(operand, |child| new_for(self, store.canonical(child)).into())
        });
        let mut operands: Vec<_> = operands.collect();
        if let Some((&ty, position)) = self.types.get(&node).zip(kind.position("type")) {
            operands[position] = ty.into();
        }
        match distinct {
            Some(new) => store.define(new, kind, true, &operands),
            None => _ = self.copies.insert(node, store.unique(kind, &operands)),
        }
    }
}
