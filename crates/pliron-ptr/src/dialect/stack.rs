//! Memory on the stack.

use pliron::builtin::attributes::TypeAttr;
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::spec::{OpBuilder, OpResult, Operand, rule};
use pliron_ptr_syntax::{Result, attach, define_ops};

use super::Alignment;
use super::arithmetic::{ELEMENT, element_of};
use super::modifiers::ALIGNMENT;
use crate::effects::TargetRule;
use crate::memory_space;
use crate::ptr_like::types::POINTER;
use crate::target::Target;

define_ops! {
    /// `%p = ptr.alloca %count x f32 : index -> !p`: memory that lasts until the function returns.
    /// The space is the stack's, one that encloses it, or the target's private one.
    AllocaOp = "ptr.alloca" as "ptr.alloca" => |spec| spec
        .operands(&[Operand::one("count", rule::INTEGER)])
        .results(&[OpResult::one("result", POINTER)])
        .props(&[ELEMENT, ALIGNMENT])
        .format("$count x $elementType {alignment = $alignment}? attr-dict : type($count) -> type($result)");
}

attach!(AllocaOp => TargetRule(AllocaOp::check_space));

impl AllocaOp {
    /// Room for `count` values of type `element`, behind a pointer of type `ty`.
    pub fn new(
        ctx: &mut Context,
        count: Value,
        element: TypeHandle,
        ty: TypeHandle,
        alignment: Option<Alignment>,
    ) -> Self {
        OpBuilder::new::<Self>()
            .operands(&[count])
            .results(&[ty])
            .set(ctx, &ELEMENT, TypeAttr::new(element))
            .set_some(ctx, &ALIGNMENT, alignment)
            .build_as(ctx)
    }

    /// The type of each value.
    pub fn element_type(self, ctx: &Context) -> TypeHandle {
        element_of(ctx, self.op)
    }

    /// The [`TargetRule`] of any op whose pointer-like result is new memory on the stack.
    pub fn check_space(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
        if let Some(space) = memory_space(ctx, op.result_type(ctx)) {
            target.stack_space_for(space.number(ctx, target)?)?;
        }
        crate::effects::check::check_slot_size(ctx, op, target)
    }
}
