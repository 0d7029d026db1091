//! MLIR has no constant expressions, but assembly may need one for an operand such as `"i"(&x + 1)`.

use pliron_llvm::ops::InlineAsmOp;
use pliron_ptr_syntax::spec::name_of;

use crate::ir::assembly::CONSTRAINTS;
use crate::ir::expression::WAS_CONSTANT;
use crate::prelude::*;

const ADDRESS_ARITHMETIC: [&str; 5] =
    ["llvm.getelementptr", "llvm.addrspacecast", "llvm.ptrtoint", "llvm.inttoptr", "llvm.add"];

/// If `op` is assembly with an immediate operand, has its operands written as constants where they can be.
pub(super) fn fold_immediates(ctx: &Context, op: Ptr<Operation>) {
    let is_immediate = |constraints: StringAttr| {
        let mut letters = constraints.as_str().split(',').filter(|one| !one.contains('{'));
        letters.any(|one| one.contains(['i', 'n', 's']))
    };
    if !Operation::is_op::<InlineAsmOp>(op, ctx)
        || !CONSTRAINTS.get(ctx, op).is_some_and(is_immediate)
    {
        return;
    }
    let mut pending = op.operands(ctx);
    while let Some(value) = pending.pop() {
        if let Some(source) = value.defining_op()
            && ADDRESS_ARITHMETIC.contains(&&*name_of(ctx, source))
            && ir::attribute(ctx, source, WAS_CONSTANT).is_none()
        {
            ir::edit_attributes(ctx, source, |all| all.insert(WAS_CONSTANT, UnitAttr));
            pending.extend(source.operands(ctx));
        }
    }
}
