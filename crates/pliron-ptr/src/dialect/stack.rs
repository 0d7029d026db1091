//! Memory on the stack.

use pliron_ptr_syntax::spec::{Operand, rule};

use super::Alignment;
use super::arithmetic::ELEMENT;
use super::modifiers::ALIGNMENT;
use crate::effects::TargetRule;
use crate::memory_space;
use crate::prelude::*;
use crate::ptr_like::types::POINTER;
use crate::target::Target;

define_ops! {
    /// `%p = ptr.alloca %count x f32 : index -> !p`: memory that lasts until the function returns.
    /// The space is the stack's, one that encloses it, or the target's private one.
    AllocaOp = "ptr.alloca" as "ptr.alloca"
        { new(count, element_type: TypeHandle, ty: type, alignment: Option<Alignment>) -> result } => |spec| spec
        .operands(&[Operand::one("count", rule::INTEGER)])
        .results(&[OpResult::one("result", POINTER)])
        .props(&[ELEMENT, ALIGNMENT])
        .format("$count x $elementType {alignment = $alignment}? attr-dict : type($count) -> type($result)");
}

attach!(AllocaOp => TargetRule(AllocaOp::check_space));

impl AllocaOp {
    /// The [`TargetRule`] of any op whose pointer-like result is new memory on the stack.
    pub fn check_space(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
        if let Some(space) = memory_space(ctx, op.result_type(ctx)) {
            target.stack_space_for(space.number(ctx, target)?)?;
        }
        crate::effects::check::check_slot_size(ctx, op, target)
    }
}
