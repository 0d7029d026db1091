//! `cf`, and the calls and returns of `func`.

use pliron::builtin::attributes::IntegerAttr;
use pliron::r#type::TypedHandle;
use pliron_llvm::ops as llvm;
use pliron_ptr::symbols::Callee;
use pliron_ptr_std::{cf, func};

use super::function::drop_result_facts;
use super::{Lowerer, Lowering};
use crate::ir::types::{record, void};
use crate::ir::{call, control, function, global};
use crate::prelude::*;

attach! {
    cf::BranchOp => Lowering(|l| l.finish_with(&mut l.branch::<llvm::BrOp>(&[]))),
    cf::CondBranchOp => Lowering(|l| l.finish_with(&mut l.branch::<llvm::CondBrOp>(&[l.operand(0)]))),
    cf::SwitchOp => Lowering(|l| {
        let mut op = l.branch::<llvm::SwitchOp>(&[l.operand(0)]);
        let (flag, cases) = (TypedHandle::from_handle(l.type_of(l.operand(0)), l.ctx)?, l.this::<cf::SwitchOp>().cases(l.ctx));
        let signless = |case: &AttrObj| Some(IntegerAttr::new(flag, case.downcast_ref::<IntegerAttr>()?.value()).into());
        control::set_cases(l.ctx, &mut op, cases.iter().filter_map(signless).collect());
        l.finish_with(&mut op)
    }),
    func::ReturnOp => Lowering(|l| {
        let value = l.pack(&l.op.operands(l.ctx))?;
        l.finish_with(OpBuilder::new::<llvm::ReturnOp>().group(value.as_slice()))
    }),
    func::CallOp => Lowering(|l| lower_call(l, Callee::Symbol(l.this::<func::CallOp>().callee(l.ctx)))),
    func::CallIndirectOp => Lowering(|l| lower_call(l, Callee::Value(l.operand(0)))),
    func::ConstantOp => Lowering(|l| {
        let name = l.this::<func::ConstantOp>().function(l.ctx);
        ensure!(!symbol::unescape(&name).starts_with(b"llvm."), "an intrinsic has no address");
        let mut address = address_of(l.ctx, name, l.result_type());
        l.finish_with(&mut address)
    }),
}

pub(super) fn address_of(ctx: &Context, symbol: Identifier, ty: TypeHandle) -> OpBuilder {
    let mut op = OpBuilder::new::<llvm::AddressOfOp>();
    op.results(&[ty]).set(ctx, &global::ADDRESSED, IdentifierAttr::new(symbol));
    op
}

/// What LLVM returns for these results.
pub(super) fn packed_type(ctx: &Context, results: Vec<TypeHandle>) -> Result<TypeHandle> {
    let limit = limits::PACKED;
    if results.len() > limit {
        return Err(error!("a function has more results than the limit of {limit}")
            .of_kind(ErrorKind::Limit(limit as u64)));
    }
    Ok(match results[..] {
        [] => void(ctx),
        [only] => only,
        _ => record(ctx, results),
    })
}

impl Lowerer<'_> {
    /// A `T` with these operands of its own, and the op's successors.
    pub(crate) fn branch<T: Op>(&self, own: &[Value]) -> OpBuilder {
        let (ctx, mut op) = (&*self.ctx, OpBuilder::new::<T>());
        op.operands(own);
        let passed = ir::successor_operands(ctx, self.op);
        for (block, passed) in self.op.deref(ctx).successors().zip(passed) {
            op.successor(block, &self.op.operands_in(ctx, passed));
        }
        op
    }

    fn pack(&mut self, values: &[Value]) -> Result<Option<Value>> {
        let [_, _, ..] = values else { return Ok(values.first().copied()) };
        let ty = packed_type(self.ctx, ir::types_of(self.ctx, values))?;
        Ok(Some(self.aggregate(ty, (0..).map(|position| [position]).zip(values.iter().copied()))))
    }

    /// A call of a `func.func`, which has the target's convention.
    pub(super) fn call(
        &mut self,
        callee: Callee,
        arguments: &[Value],
        result: TypeHandle,
    ) -> Result<Ptr<Operation>> {
        let mut op = call::call(self.ctx, callee, arguments, result);
        let op = self.build(&mut op);
        if let Some(convention) = self.env.target.function_convention {
            function::set_convention(self.ctx, op, Some(convention))?;
        }
        Ok(op)
    }
}

fn lower_call(l: &mut Lowerer<'_>, callee: Callee) -> Result<()> {
    let (operands, results) = (l.op.operands(l.ctx), ir::types_of(l.ctx, &l.op.results(l.ctx)));
    let (count, skipped) = (results.len() as u32, usize::from(matches!(callee, Callee::Value(_))));
    let result = packed_type(l.ctx, results)?;
    let op = l.call(callee, &operands[skipped..], result)?;
    l.move_attributes_to(op);
    super::noalias::clear_at_call(l.ctx, op);
    drop_result_facts(l, op, result);
    crate::ir::verify_new(l.ctx, op)?;
    let packed = op.result(l.ctx);
    let results: Values = (0..count)
        .map(|position| if count == 1 { packed } else { l.extract(packed, &[position]) })
        .collect();
    l.replace(&results)
}
