//! Two ops: one that is lowered for every back end at once, and one for LLVM.

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron_ptr::dialect::{AddFlags, ElementPtrOp, LoadOp, Modifiers};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::fat::{self, Expansion};
use pliron_ptr::flow::{Extent, Flow, Pure, Role};
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::spec::rule::{INDEX, Rule};
use pliron_ptr::syntax::spec::{OpResult, Operand};
use pliron_ptr::syntax::{Result, attach, define_ops, error};
use pliron_ptr::{Rewriter, ptr_like};
use pliron_ptr_llvm::{Lowerer, Lowering};

use crate::slice::SliceType;

const SLICE: Rule = Rule::new("a slice", ir::is::<SliceType>);

define_ops! {
    /// `%value = toy.get %slice[%index] : !toy.slice<i32, #toy.rom>`
    GetOp = "toy.get" as "toy.get" => |spec| spec
        .operands(&[Operand::one("slice", SLICE), Operand::one("index", INDEX)])
        .results(&[OpResult::inferred("value", element_type)])
        .format("$slice[$index] attr-dict : type($slice)");
    /// `%inside = toy.clamp %index, %length`: the index, or the last one if it is past that.
    ClampOp = "toy.clamp" as "toy.clamp" => |spec| spec
        .operands(&[Operand::one("index", INDEX), Operand::one("length", INDEX)])
        .results(&[OpResult::like("inside", 0)])
        .format("$index, $length attr-dict");
}

attach! {
    GetOp => MemoryAccess { pointer: 0, access: |ctx, op| Access::new(AccessKind::Load, op.result_type(ctx)) },
    GetOp => Flow(|_, _| Role::Access { extent: Extent::Element, stored: None, is_volatile: false }),
    GetOp => Expansion(expand_get),
    ClampOp => Pure,
    ClampOp => Lowering(lower_clamp),
}

fn element_type(ctx: &Context, op: Ptr<Operation>) -> Result<TypeHandle> {
    let element = ptr_like(ctx, op.operand_type(ctx, 0)).and_then(|slice| slice.element_type(ctx));
    element.ok_or_else(|| error!("needs a slice"))
}

fn expand_get(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (op, ctx) = (rewriter.op, &*rewriter.ctx);
    let (slice, index, element) = (op.operand(ctx, 0), op.operand(ctx, 1), op.result_type(ctx));
    let data = fat::data(rewriter, slice);
    let address =
        rewriter.value(|ctx| ElementPtrOp::new(ctx, data, index, element, AddFlags::Inbounds));
    let load = rewriter.add(|ctx| LoadOp::new(ctx, address, element, &Modifiers::default()));
    rewriter.replace_with(load)
}

fn lower_clamp(l: &mut Lowerer<'_>) -> Result<()> {
    let (index, length, ty) = (l.operand(0), l.operand(1), l.result_type());
    let one = l.integer(ty, 1)?;
    let last = l.intrinsic("llvm.usub.sat", &[ty], &[length, one], ty).result(l.ctx);
    let inside = l.intrinsic("llvm.umin", &[ty], &[index, last], ty);
    l.replace_with(inside)
}
