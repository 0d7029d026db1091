//! Rewrites or refuses the ops that pliron-llvm's exporter would get wrong.

use pliron::builtin::attributes::IntegerAttr;
use pliron::utils::apint::APInt;
use pliron_llvm::attributes::{
    InsertExtractValueIndicesAttr as Position, LinkageAttr, UndefAttr, ZeroAttr,
};
use pliron_llvm::ops::{
    BrOp, CondBrOp, ConstantOp, ExtractValueOp, InsertValueOp, LoadOp, StoreOp, SwitchOp,
};
use pliron_ptr::Rewriter;

use crate::ir::address::type_in;
use crate::ir::aggregate::{EXTRACTED, INSERTED, position};
use crate::ir::expression::ExpressionAttr;
use crate::ir::types::member;
use crate::ir::{access, constant, control, fold, global, packed};
use crate::prelude::*;

/// The exporter keeps 64 bits of an integer, and has no constant expressions.
pub(super) fn check_constant(value: &dyn Attribute) -> Result<()> {
    ensure!(!value.is::<ExpressionAttr>(), "has a constant expression, which pliron-llvm lacks");
    if let Some(integer) = value.downcast_ref::<IntegerAttr>().map(IntegerAttr::value) {
        let width = std::num::NonZero::new(integer.bw()).expect("an integer has a bit");
        ensure!(
            integer.bw() <= 64 || APInt::from_u64(integer.to_u64(), width) == integer,
            "has a constant of more than 64 bits, which pliron-llvm would cut short"
        );
    }
    constant::parts(value).try_for_each(check_constant)
}

/// Gives a definition its value as an attribute. Without one, it would become a declaration.
pub(super) fn global(ctx: &mut Context, op: Ptr<Operation>) -> Result<()> {
    let ty = type_in(ctx, op, &global::TYPE);
    let value = match op.entry(ctx, 0) {
        Some(block) => Some(fold::initializer(ctx, block)),
        None => global::INITIALIZER.with(ctx, op, |value| constant::typed(ctx, value, ty)),
    };
    let value: AttrObj = match value.transpose()? {
        Some(value) => packed::unpack(ctx, value)?,
        None if global::is_declaration(ctx, op) => return Ok(()),
        None if global::linkage(ctx, op) == LinkageAttr::CommonLinkage => Box::new(ZeroAttr(ty)),
        None => Box::new(UndefAttr(ty)),
    };
    check_constant(&*value)?;
    if op.deref(ctx).num_regions() > 0 {
        Operation::erase_region(op, ctx, 0);
    }
    global::INITIALIZER.set(ctx, op, value);
    Ok(())
}

pub(super) fn instruction(ctx: &mut Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    let r = &mut Rewriter::before(ctx, env, op);
    if Operation::is_op::<LoadOp>(op, r.ctx) || Operation::is_op::<StoreOp>(op, r.ctx) {
        if let Some(mut atomic) = access::to_native(r.ctx, op) {
            let atomic = r.build(&mut atomic);
            return r.replace_with(atomic);
        }
    } else if Operation::is_op::<ConstantOp>(op, r.ctx) {
        let ty = op.result_type(r.ctx);
        let value = constant::CONSTANT.with(r.ctx, op, |value| constant::typed(r.ctx, value, ty));
        let value = packed::unpack(r.ctx, value.expect("a verified constant has its value")?)?;
        check_constant(&*value)?;
        constant::CONSTANT.set(r.ctx, op, value as AttrObj);
    } else if Operation::is_op::<ExtractValueOp>(op, r.ctx) {
        // The exporter takes one index at a time.
        if let path @ [_, _, ..] = &position(r.ctx, op, &EXTRACTED)[..] {
            let whole = op.operand(r.ctx, 0);
            let part = path.iter().fold(whole, |whole, &step| extract(r, whole, step));
            return r.replace_with(part.defining_op().expect("it was just built"));
        }
    } else if Operation::is_op::<InsertValueOp>(op, r.ctx) {
        if let path @ [_, _, ..] = &position(r.ctx, op, &INSERTED)[..] {
            let (whole, part) = (op.operand(r.ctx, 0), op.operand(r.ctx, 1));
            let new = insert(r, whole, part, path);
            return r.replace_with(new);
        }
    } else if Operation::is_op::<SwitchOp>(op, r.ctx) || Operation::is_op::<CondBrOp>(op, r.ctx) {
        control::cases(r.ctx, op).iter().try_for_each(|case| check_constant(&**case))?;
        split_repeated_edges(r.ctx, op);
    }
    Ok(())
}

fn extract(r: &mut Rewriter<'_>, whole: Value, step: u32) -> Value {
    let ty = member(r.ctx, whole.get_type(r.ctx), step.into());
    let mut op = OpBuilder::new::<ExtractValueOp>();
    op.operands(&[whole]).results(ty.as_slice()).set(r.ctx, &EXTRACTED, Position(vec![step]));
    r.build(&mut op).result(r.ctx)
}

fn insert(r: &mut Rewriter<'_>, whole: Value, mut part: Value, path: &[u32]) -> Ptr<Operation> {
    if path.len() > 1 {
        let inner = extract(r, whole, path[0]);
        part = insert(r, inner, part, &path[1..]).result(r.ctx);
    }
    let mut op = OpBuilder::new::<InsertValueOp>();
    op.operands(&[whole, part]).set(r.ctx, &INSERTED, Position(vec![path[0]]));
    r.build(&mut op)
}

/// A phi has one value for each predecessor, so a second edge to a block goes through a new one.
fn split_repeated_edges(ctx: &mut Context, op: Ptr<Operation>) {
    let (successors, mut seen) =
        (op.deref(ctx).successors().collect::<Vec<_>>(), FxHashSet::default());
    let own = op.deref(ctx).get_parent_block().expect("the op is in a function");
    for (position, block) in successors.into_iter().enumerate() {
        let types = ir::types_of(ctx, &ir::arguments(ctx, block));
        if !types.is_empty() && !seen.insert(block) {
            let edge = BasicBlock::new(ctx, None, types);
            edge.insert_after(ctx, own);
            let passed = ir::arguments(ctx, edge);
            OpBuilder::new::<BrOp>().successor(block, &passed).build(ctx).insert_at_back(edge, ctx);
            Operation::replace_successor(op, ctx, position, edge);
        }
    }
}
