//! Where ops keep their metadata.

use std::borrow::Cow;

use pliron_ptr::function::METADATA;
use pliron_ptr_syntax::builtin::string_attr;

use super::debug::{self, GLOBAL_EXPRESSIONS};
use super::{Kind, Node, NodeAttr, Operand, Store};
use crate::prelude::*;

/// The module's attribute for named metadata: `[["llvm.ident", #node, ...], ...]`.
pub const NAMED_METADATA: &str = "ptr.named_metadata";

/// Attaches nodes to an op, each under its kind, in place of what it had under those kinds. A kind
/// may be given several times, as a global's `type` is.
pub fn attach<'a>(
    ctx: &Context,
    op: Ptr<Operation>,
    nodes: impl IntoIterator<Item = (impl Into<Cow<'a, str>>, Node)>,
) {
    let mut nodes: SmallVec<[_; 4]> =
        nodes.into_iter().map(|(kind, node)| (kind.into(), node)).collect();
    nodes.sort_by(|a, b| a.0.cmp(&b.0));
    for group in nodes.chunk_by(|a, b| a.0 == b.0) {
        let (kind, last) = &group[group.len() - 1];
        if kind != "dbg" {
            let node = if group.len() == 1 {
                *last
            } else {
                let each: Vec<_> = group.iter().map(|&(_, node)| Operand::Node(node)).collect();
                Store::of_mut(ctx).unique(Kind::Each, &each)
            };
            ir::edit_attributes(ctx, op, |all| {
                let known = all.remove(METADATA).and_then(|known| known.downcast().ok());
                let mut known: Box<DictionaryAttr> = known.unwrap_or_default();
                known.insert(kind.to_string(), NodeAttr(node));
                all.insert(METADATA, known as AttrObj);
            });
        } else if Operation::is_op::<GlobalOp>(op, ctx) {
            let each = VecAttr(group.iter().map(|&(_, node)| NodeAttr(node).into()).collect());
            ir::edit_attributes(ctx, op, |all| all.insert(GLOBAL_EXPRESSIONS, each));
        } else {
            debug::locate(ctx, op, *last);
        }
    }
}

/// Removes the attachments of these kinds.
pub(crate) fn detach(ctx: &Context, op: Ptr<Operation>, kinds: &[&str]) {
    if ir::attribute(ctx, op, METADATA).is_none() {
        return;
    }
    ir::edit_attributes(ctx, op, |all| {
        let attached = all.remove(METADATA).and_then(|it| it.downcast::<DictionaryAttr>().ok());
        let mut attached = attached.unwrap_or_default();
        attached.retain(|kind| !kinds.contains(&kind));
        if !attached.is_empty() {
            all.insert(METADATA, attached as AttrObj);
        }
    });
}

/// What is attached to an op, by the names of the kinds, but for a `!dbg` that is its location.
pub fn attachments(ctx: &Context, op: Ptr<Operation>) -> Result<Vec<(String, Node)>> {
    let mut nodes = Vec::new();
    Store::of_mut(ctx).each_attachment(ctx, op, |_, kind, node| {
        nodes.push((kind.to_owned(), node));
        Ok(())
    })?;
    Ok(nodes)
}

impl Store {
    /// Visits the [`attachments`] of an op.
    pub(super) fn each_attachment(
        &mut self,
        ctx: &Context,
        op: Ptr<Operation>,
        mut visit: impl FnMut(&mut Self, &str, Node) -> Result<()>,
    ) -> Result<()> {
        let Some(all) = ir::attributes(ctx, op) else { return Ok(()) };
        if let Some(expressions) = all.get(GLOBAL_EXPRESSIONS) {
            const KIND: Kind = Kind::GlobalVariableExpression;
            let wrong =
                || error!("`{GLOBAL_EXPRESSIONS}` must be an array of `#{}`", KIND.mlir_name());
            for expression in &expressions.downcast_ref::<VecAttr>().ok_or_else(wrong)?.0 {
                let node = NodeAttr::node_of(&**expression);
                let node = node.filter(|&node| self.kind(node).is_none_or(|kind| kind == KIND));
                visit(self, "dbg", node.ok_or_else(wrong)?)?;
            }
        }
        let Some(attached) = all.get(METADATA) else { return Ok(()) };
        let attached: &DictionaryAttr =
            attached.downcast_ref().ok_or_else(|| error!("`{METADATA}` must be a dictionary"))?;
        for (kind, attr) in attached.iter() {
            let node = self.node(ctx, &**attr)?;
            if self.kind(node) != Some(Kind::Each) {
                visit(self, kind, node)?;
                continue;
            }
            for one in self.children(node).collect::<Vec<_>>() {
                visit(self, kind, one)?;
            }
        }
        Ok(())
    }
}

/// Appends nodes to a module's list `!name`, which need not exist yet.
pub fn add_named(ctx: &Context, module: ModuleOp, name: &str, nodes: &[Node]) {
    let nodes = nodes.iter().map(|&node| NodeAttr(node).into());
    let entry = VecAttr(std::iter::once(string_attr(name)).chain(nodes).collect());
    ir::edit_attributes(ctx, module.get_operation(), |all| {
        let lists = all.remove(NAMED_METADATA).and_then(|lists| lists.downcast::<VecAttr>().ok());
        let mut lists = lists.map(|lists| lists.0).unwrap_or_default();
        lists.push(entry.into());
        all.insert(NAMED_METADATA, VecAttr(lists));
    });
}

/// A module's named lists, in the order of their first mention.
pub fn named(ctx: &Context, module: ModuleOp) -> Result<Vec<(String, Vec<Node>)>> {
    let mut lists: Vec<(String, Vec<Node>)> = Vec::new();
    let Some(entries) = ir::attribute(ctx, module.get_operation(), NAMED_METADATA) else {
        return Ok(lists);
    };
    let wrong = || error!("`{NAMED_METADATA}` must be an array of arrays that start with a name");
    let (mut store, mut positions) = (Store::of_mut(ctx), FxHashMap::default());
    for entry in &entries.downcast_ref::<VecAttr>().ok_or_else(wrong)?.0 {
        let entry = entry.downcast_ref::<VecAttr>().and_then(|entry| entry.0.split_first());
        let (name, nodes) = entry.ok_or_else(wrong)?;
        let name = name.downcast_ref::<StringAttr>().map(|name| name.as_str());
        let name = name.filter(|name| !name.is_empty()).ok_or_else(wrong)?;
        let position = *positions.entry(name).or_insert_with(|| {
            lists.push((name.to_owned(), Vec::new()));
            lists.len() - 1
        });
        for node in nodes {
            lists[position].1.push(store.node(ctx, &**node)?);
        }
    }
    Ok(lists)
}
