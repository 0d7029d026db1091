//! Copies tuples from the store into pliron-llvm's table.

use pliron::attribute::boxed_attr_cast;
use pliron_llvm::metadata::{MdNodeAttr, MdNodeId, MdOperandAttr, MdTableAttr};
use pliron_ptr_syntax::builtin::constant_type;

use super::reshape::check_constant;
use crate::ir::constant;
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

#[derive(Default)]
pub(super) struct Nodes {
    pub(super) table: MdTableAttr,
    ids: FxHashMap<Node, MdNodeId>,
    /// The nodes that are known to reach one that the table cannot hold.
    refused: FxHashSet<Node>,
}

impl Nodes {
    /// The entry for `root`, unless it reaches a node that pliron-llvm cannot export: debug info,
    /// or a distinct tuple that does not hold itself.
    pub(super) fn copy(&mut self, ctx: &Context, root: Node) -> Option<MdNodeId> {
        let store = &*Store::of(ctx);
        let root = store.canonical(root);
        let (mut pending, mut seen, mut new) = (vec![root], FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            if self.ids.contains_key(&node) || !seen.insert(node) {
                continue;
            }
            if self.refused.contains(&node) || !fits(ctx, store, node) {
                self.refused.extend([root, node]);
                return None;
            }
            new.push(node);
            pending.extend(store.children(node).map(|child| store.canonical(child)));
        }
        for &node in &new {
            self.ids.insert(node, self.table.reserve());
        }
        for node in new {
            let operand = |&operand: &Operand| match operand {
                Operand::Node(child) => {
                    Some(MdOperandAttr::Node(self.ids[&store.canonical(child)]))
                }
                _ => leaf(ctx, store, operand),
            };
            let operands = store.operands(node).iter().map(operand).collect::<Option<_>>();
            let operands = operands.expect("the node was seen to fit");
            let distinct = store.is_distinct(node);
            self.table.set(self.ids[&node], MdNodeAttr::Tuple { distinct, operands });
        }
        Some(self.ids[&root])
    }
}

fn fits(ctx: &Context, store: &Store, node: Node) -> bool {
    let holds_itself = || store.children(node).any(|child| store.canonical(child) == node);
    let is_plain = |&it: &Operand| it.node().is_some() || leaf(ctx, store, it).is_some();
    store.kind(node) == Some(Kind::Tuple)
        && (!store.is_distinct(node) || holds_itself())
        && store.operands(node).iter().all(is_plain)
}

fn leaf(ctx: &Context, store: &Store, operand: Operand) -> Option<MdOperandAttr> {
    Some(match operand {
        Operand::Null => MdOperandAttr::Null,
        Operand::Text(text) => {
            MdOperandAttr::String(str::from_utf8(store.bytes(text)).ok()?.into())
        }
        Operand::Integer { width, value } => {
            let integer = integer_attr(ctx, integer_type(ctx, width.into()), value.into());
            MdOperandAttr::Constant(boxed_attr_cast(integer)?)
        }
        Operand::Constant(held) => {
            let value = &**store.attribute(held);
            let typed = constant::typed(ctx, value, constant_type(ctx, value)?).ok()?;
            check_constant(&*typed).ok()?;
            MdOperandAttr::Constant(typed)
        }
        Operand::Node(_) | Operand::Number(_) => return None,
    })
}
