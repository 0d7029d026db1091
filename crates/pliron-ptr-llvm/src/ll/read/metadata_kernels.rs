//! Older IR for NVPTX names its kernels in `!nvvm.annotations`, and LLVM still reads that.

use pliron_llvm::attributes::SymbolAddrAttr;

use crate::metadata::{Operand, Store, named};
use crate::prelude::*;

/// Marks each of `definitions` that an annotation makes a kernel.
pub(super) fn mark(
    ctx: &Context,
    module: ModuleOp,
    definitions: impl Iterator<Item = Ptr<Operation>>,
) {
    let lists = named(ctx, module).unwrap_or_default();
    let Some((_, annotations)) = lists.iter().find(|list| list.0 == "nvvm.annotations") else {
        return;
    };
    let store = Store::of(ctx);
    let says_kernel = |pair: &[Operand]| match *pair {
        [Operand::Text(key), Operand::Integer { value, .. }] => {
            store.bytes(key) == b"kernel" && value != 0
        }
        _ => false,
    };
    let kernel = |&annotation| match store.operands(annotation) {
        [Operand::Constant(subject), pairs @ ..] if pairs.chunks(2).any(says_kernel) => {
            store.attribute(*subject).downcast_ref().map(SymbolAddrAttr::symbol)
        }
        _ => None,
    };
    let kernels: FxHashSet<_> = annotations.iter().filter_map(kernel).collect();
    for op in definitions {
        if Function::of(ctx, op).is_some_and(|function| !function.is_kernel(ctx))
            && symbol::defined_by(ctx, op).is_some_and(|name| kernels.contains(&name))
        {
            ir::edit_attributes(ctx, op, |all| all.insert("nvvm.kernel", UnitAttr));
        }
    }
}
