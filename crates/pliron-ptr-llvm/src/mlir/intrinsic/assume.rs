//! `llvm.intr.assume`, which is read as the `llvm.call_intrinsic` that has the same bundles.

use pliron_llvm::ops::CallIntrinsicOp;
use pliron_ptr_syntax::builtin::bool_type;
use pliron_ptr_syntax::spec::Operand;

use crate::ir::call::{self, INTRINSIC, INTRINSIC_TYPE};
use crate::ir::types::VALUE;
use crate::prelude::*;

define_ops! {
    /// Only a name in the text.
    AssumeOp = "ptr_llvm.assume" as "llvm.intr.assume" => |spec| spec
        .operands(&[Operand::many("operands", VALUE)])
        .custom(parse, |_, _| {})
        .after_parse(become_call)
        .verifier(|_, _| Err(error!("must be an `llvm.call_intrinsic`")));
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let (condition, bundles) = (p.operand()?, call::parse_bundles(p)?);
    let ty = p.expect(":").and_then(|()| p.ty())?;
    op.operands(&[p.typed_as(condition, ty)?]);
    call::add_bundles(p.ctx, op, bundles);
    p.attr_dict(op)
}

fn become_call(ctx: &mut Context, op: &mut OpBuilder) -> Result<()> {
    let is_truth = op.operand_types(ctx).first() == Some(&bool_type(ctx));
    ensure!(is_truth && op.result_types().is_empty(), "takes an i1, and gives nothing");
    op.set(ctx, &INTRINSIC, StringAttr::from("llvm.assume")).become_variant::<CallIntrinsicOp>();
    call::complete(ctx, op, &INTRINSIC_TYPE, false)
}
