//! pliron-llvm's own metadata: a table on the module, and indices into it on the ops.

use pliron_llvm::metadata::{
    ATTR_KEY_MD_TABLE, MdAttachmentsAttr, MdNodeId, MdOperandAttr, MdTableAttr, get_named_metadata,
};

use super::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// The node for each entry of a module's table.
pub(crate) struct NativeTable(Vec<Node>);

impl NativeTable {
    pub(crate) fn of(ctx: &Context, module: ModuleOp) -> Result<Self> {
        let module = module.get_operation().deref(ctx);
        let Some(theirs) = module.attributes.get::<MdTableAttr>(&ATTR_KEY_MD_TABLE) else {
            return Ok(Self(Vec::new()));
        };
        let mut store = Store::of_mut(ctx);
        let first = store.len();
        let table = Self(theirs.iter().map(|_| store.placeholder()).collect());
        for (&node, (_, entry)) in table.0.iter().zip(theirs.iter()) {
            let operands = entry.operands().iter().map(|operand| match operand {
                MdOperandAttr::Null => Ok(Operand::Null),
                MdOperandAttr::String(text) => Ok(store.text(text)),
                MdOperandAttr::Node(id) => table.node(*id).map(Operand::Node),
                MdOperandAttr::Constant(constant) => store.operand(ctx, &**constant),
            });
            let operands = operands.collect::<Result<Vec<_>>>();
            let operands = operands.map_err(|problem| problem.at(module.loc()))?;
            store.define(node, Kind::Tuple, entry.is_distinct(), &operands);
        }
        store.settle(first);
        Ok(table)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn node(&self, id: MdNodeId) -> Result<Node> {
        let node = self.0.get(id as usize).copied();
        node.ok_or_else(|| error!("the module's metadata table has no node #{id}"))
    }

    pub(crate) fn attachments(
        &self,
        ctx: &Context,
        op: Ptr<Operation>,
    ) -> Result<Vec<(String, Node)>> {
        let fields = &op.deref(ctx).attributes.0;
        let attached = fields.values().find_map(|field| field.downcast_ref::<MdAttachmentsAttr>());
        let Some(attached) = attached else { return Ok(Vec::new()) };
        attached.iter().map(|(kind, id)| Ok((kind.to_owned(), self.node(id)?))).collect()
    }

    pub(crate) fn named(
        &self,
        ctx: &Context,
        module: ModuleOp,
    ) -> Result<Vec<(String, Vec<Node>)>> {
        let nodes = |ids: &[MdNodeId]| ids.iter().map(|&id| self.node(id)).collect::<Result<_>>();
        let lists = get_named_metadata(ctx, module).unwrap_or_default();
        lists.iter().map(|(name, ids)| Ok((name.to_owned(), nodes(ids)?))).collect()
    }
}
