//! Stack slots and accesses.

use pliron::builtin::attributes::TypeAttr;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::attributes::AlignmentAttr;
use pliron_llvm::ops as llvm;
use pliron_llvm::types::ArrayType;
use pliron_ptr::dialect::*;
use pliron_ptr::function::{ArgFacts, set_argument_facts};
use pliron_ptr_std::arith;
use pliron_ptr_syntax::builtin::integer_value;
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::spec::OpBuilder;
use pliron_ptr_syntax::{Result, attach};

use super::atomic::{access_by_update, for_target, needs_update};
use super::{Lowerer, Lowering};
use crate::ir::types::void;
use crate::ir::{access, address, constant, modifiers};

attach! {
    AllocaOp => Lowering(|l| {
        let element = l.sized_type(l.this::<AllocaOp>().element_type(l.ctx))?;
        let slot = l.alloca(l.operand(0), element, l.result_type(), Modifiers::of(l.ctx, l.op).alignment)?;
        l.finish(&[slot])
    }),
    LoadOp => Lowering(|l| {
        let ty = l.sized_type(l.result_type())?;
        if needs_update(l, l.operand(0)) {
            return access_by_update(l, l.operand(0), None);
        }
        l.finish_with(&mut access::load(l.ctx, l.operand(0), ty, &for_target(l)))
    }),
    StoreOp => Lowering(|l| {
        l.sized_type(l.type_of(l.operand(0)))?;
        if needs_update(l, l.operand(1)) {
            return access_by_update(l, l.operand(1), Some(l.operand(0)));
        }
        l.finish_with(&mut access::store(l.ctx, l.operand(0), l.operand(1), &for_target(l)))
    }),
    llvm::AtomicLoadOp | llvm::AtomicStoreOp => Lowering(|l| l.finish_with(&mut access::from_native(l.ctx, l.op))),
    MaskedLoadOp => Lowering(|l| masked(l, "llvm.masked.load", 0)),
    GatherOp => Lowering(|l| masked(l, "llvm.masked.gather", 0)),
    MaskedStoreOp => Lowering(|l| masked(l, "llvm.masked.store", 1)),
    ScatterOp => Lowering(|l| masked(l, "llvm.masked.scatter", 1)),
}

impl Lowerer<'_> {
    /// Room on the stack for `count` of `element`, behind a pointer of type `ty`.
    pub(super) fn alloca(
        &mut self,
        count: Value,
        element: TypeHandle,
        ty: TypeHandle,
        alignment: Option<Alignment>,
    ) -> Result<Value> {
        let (count, element) = self.as_one_array(count, element)?;
        let (stack, mut op) = (
            self.env.target.stack_space_for(self.space_of(ty)),
            OpBuilder::new::<llvm::AllocaOp>(),
        );
        // The verifier has refused any other space, unless it was told to trust the user.
        op.operands(&[count])
            .results(&[stack.map_or(ty, |stack| self.pointer_type(stack))])
            .set(self.ctx, &address::ALLOCATED, TypeAttr::new(element))
            .set_some(
                self.ctx,
                &modifiers::ALIGNMENT,
                alignment.map(|alignment| AlignmentAttr(alignment.bytes())),
            );
        let slot = self.build_value(&mut op);
        Ok(self.space_cast(slot, ty))
    }

    /// llc 22 aborts on a SPIR-V slot whose count is not 1, so a fixed count goes into the type.
    fn as_one_array(&mut self, count: Value, element: TypeHandle) -> Result<(Value, TypeHandle)> {
        let ctx = &*self.ctx;
        let lowered = || {
            let op = count.defining_op()?;
            constant::CONSTANT.with(ctx, op, |value| integer_value(ctx, value))??.try_into().ok()
        };
        let unlowered = || arith::constant_integer(ctx, count)?.try_into().ok();
        let is_opencl = self.env.target.vendor == Some("opencl");
        match is_opencl.then(|| lowered().or_else(unlowered)).flatten() {
            None | Some(1u64) => Ok((count, element)),
            Some(length) => {
                // SPIR-V has no empty array.
                let array = ArrayType::get(ctx, element, length.max(1)).into();
                Ok((self.integer(self.type_of(count), 1)?, array))
            }
        }
    }
}

/// The pointer is the operand at `position`. Without an alignment, nothing is assumed of it.
fn masked(l: &mut Lowerer<'_>, name: &str, position: usize) -> Result<()> {
    let (operands, is_load) = (l.op.operands(l.ctx), position == 0);
    let data = l.type_of(operands[if is_load { 2 } else { 0 }]);
    let op = l.intrinsic(
        name,
        &[data, l.type_of(operands[position])],
        &operands,
        if is_load { data } else { void(l.ctx) },
    );
    let mut facts = vec![ArgFacts::default(); operands.len()];
    let alignment = Modifiers::of(l.ctx, l.op).alignment.or(Alignment::new(1));
    alignment.into_iter().for_each(|alignment| facts[position].set_alignment(l.ctx, alignment));
    set_argument_facts(l.ctx, op, facts);
    l.replace_with(op)
}
