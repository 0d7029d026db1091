//! MLIR 22 has no attribute for an address, nor for what is made of one: ops must compute those.

use pliron::attribute::attr_type;
use pliron::dyn_clone::clone_box;
use pliron_llvm::attributes::{
    AggregateAttr, GepNoWrapFlags, InsertExtractValueIndicesAttr, SymbolAddrAttr, UndefAttr,
};
use pliron_llvm::ops::*;
use pliron_ptr::Rewriter;
use pliron_ptr_syntax::builtin::{FloatAttr, integer_value};

use crate::ir::address::GepIndex;
use crate::ir::expression::ExpressionAttr;
use crate::ir::{address, aggregate, constant, fold, global};
use crate::prelude::*;

/// Replaces such a constant in the rewriter's op, if that is a global or a constant.
pub(super) fn compute(rewriter: &mut Rewriter<'_>) {
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    let is_global = Operation::is_op::<GlobalOp>(op, ctx);
    let (prop, ty) = match is_global {
        true => (global::INITIALIZER, address::type_in(ctx, op, &global::TYPE)),
        false if Operation::is_op::<ConstantOp>(op, ctx) => {
            (constant::CONSTANT, op.result_type(ctx))
        }
        false => return,
    };
    let typed = prop.with(ctx, op, |value| constant::typed(ctx, value, ty).ok()).flatten();
    let Some(value) = typed.filter(|value| needs_ops(ctx, &**value, ty)) else { return };
    if !is_global {
        let value = value_of(rewriter, &*value, ty);
        return ir::replace(rewriter.ctx, op, &[value]);
    }
    prop.clear(ctx, op);
    let (ctx, env) = (&mut *rewriter.ctx, rewriter.env);
    let (region, block) = (Operation::add_region(op, ctx), BasicBlock::new(ctx, None, Vec::new()));
    block.insert_at_back(region, ctx);
    let end = OpBuilder::new::<UnreachableOp>().build(ctx);
    end.insert_at_back(block, ctx);
    let rewriter = &mut Rewriter::before(ctx, env, end);
    let value = value_of(rewriter, &*value, ty);
    rewriter.build(OpBuilder::new::<ReturnOp>().group(&[value]));
    Operation::erase(end, rewriter.ctx);
}

fn needs_ops(ctx: &Context, value: &dyn Attribute, ty: TypeHandle) -> bool {
    let is_number = |member: &dyn Attribute| {
        integer_value(ctx, member).is_some() || FloatAttr::of(member).is_some()
    };
    value.is::<SymbolAddrAttr>()
        || value.is::<ExpressionAttr>()
        || Shape::of(ctx, ty).is_none()
            && value
                .downcast_ref::<AggregateAttr>()
                .is_some_and(|all| !all.elements().iter().all(|member| is_number(&**member)))
}

fn value_of(rewriter: &mut Rewriter<'_>, value: &dyn Attribute, ty: TypeHandle) -> Value {
    if let Some(all) = value.downcast_ref().filter(|_| needs_ops(rewriter.ctx, value, ty)) {
        return members(rewriter, all, ty);
    }
    let computed = value.downcast_ref().and_then(|it| expression(rewriter, it));
    let mut op = computed.unwrap_or_else(|| fold::materialize(rewriter.ctx, clone_box(value), ty));
    rewriter.build(&mut op).result(rewriter.ctx)
}

fn typed_value(rewriter: &mut Rewriter<'_>, value: &dyn Attribute) -> Value {
    let ty = attr_type(value, rewriter.ctx).expect("a part of a typed constant has a type");
    value_of(rewriter, value, ty)
}

fn members(rewriter: &mut Rewriter<'_>, all: &AggregateAttr, ty: TypeHandle) -> Value {
    let mut whole = value_of(rewriter, &UndefAttr(ty), ty);
    for (position, member) in (0..).zip(all.elements()) {
        let (member, mut op) =
            (typed_value(rewriter, &**member), OpBuilder::new::<InsertValueOp>());
        let path = InsertExtractValueIndicesAttr(vec![position]);
        op.operands(&[whole, member]).set(rewriter.ctx, &aggregate::INSERTED, path);
        whole = rewriter.build(&mut op).result(rewriter.ctx);
    }
    whole
}

/// The op for an expression, if there is one. Its flags are promises, so it can do without them.
fn expression(rewriter: &mut Rewriter<'_>, expression: &ExpressionAttr) -> Option<OpBuilder> {
    if Shape::of(rewriter.ctx, expression.ty).is_some() {
        return None;
    }
    if let (Some(indexed), [base, indices @ ..]) = (expression.indexed, &expression.operands[..]) {
        let base = typed_value(rewriter, &**base);
        let index = |index: &AttrObj| {
            let small = integer_value(rewriter.ctx, &**index).and_then(|n| i16::try_from(n).ok());
            match small {
                Some(number) => GepIndex::Constant(number.into()),
                None => GepIndex::Dynamic(typed_value(rewriter, &**index)),
            }
        };
        let indices: Vec<_> = indices.iter().map(index).collect();
        let flags = GepNoWrapFlags::empty();
        return Some(address::element_pointer(rewriter.ctx, base, indexed, &indices, flags));
    }
    // MLIR has no op for `ptrtoaddr`.
    let opcode = expression.operator.opcode().filter(|opcode| opcode.mnemonic != "ptrtoaddr")?;
    let mut op = opcode.builder_for(rewriter.ctx, expression.ty);
    let operands = expression.operands.iter().map(|operand| typed_value(rewriter, &**operand));
    op.operands(&operands.collect::<Vec<_>>());
    Some(op)
}
