//! From pliron-llvm's own attributes to ours.

use pliron_llvm::metadata::{ATTR_KEY_MD_ATTACHMENTS, ATTR_KEY_MD_TABLE, ATTR_KEY_NAMED_MD};

use crate::metadata::{NativeTable, add_named, attach};
use crate::prelude::*;

/// Moves the metadata in pliron-llvm's own attributes into the [store](crate::metadata::Store), so
/// that passes and MLIR's text see it. The verifier and the `.ll` writer understand both.
pub fn adopt(ctx: &Context, module: ModuleOp) -> Result<()> {
    let (table, root) = (NativeTable::of(ctx, module)?, module.get_operation());
    let lists = table.named(ctx, module).map_err(|problem| root.locate(ctx, problem))?;
    let mut users = Vec::new();
    ir::walk(ctx, root, &mut |op| {
        if op.deref(ctx).attributes.0.contains_key(&ATTR_KEY_MD_ATTACHMENTS) {
            let nodes = table.attachments(ctx, op).map_err(|problem| op.locate(ctx, problem));
            users.push(nodes.map(|nodes| (op, nodes)));
        }
    });
    for (op, nodes) in users.into_iter().collect::<Result<Vec<_>>>()? {
        op.deref_mut(ctx).attributes.0.remove(&ATTR_KEY_MD_ATTACHMENTS);
        attach(ctx, op, nodes);
    }
    lists.iter().for_each(|(name, nodes)| add_named(ctx, module, name, nodes));
    for key in [&ATTR_KEY_MD_TABLE, &ATTR_KEY_NAMED_MD] {
        root.deref_mut(ctx).attributes.0.remove(key);
    }
    Ok(())
}
