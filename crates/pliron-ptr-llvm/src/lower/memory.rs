//! Stack slots and accesses.

use pliron_llvm::attributes::AlignmentAttr;
use pliron_llvm::ops as llvm;
use pliron_ptr::dialect::*;
use pliron_ptr::function::{ArgFacts, set_argument_facts};
use pliron_ptr::layout;
use pliron_ptr_std::arith;

use super::{Lowerer, Lowering};
use crate::ir::types::{POINTER, void};
use crate::ir::{access, address, modifiers};
use crate::prelude::*;

attach! {
    AllocaOp => Lowering(|l| {
        let element = l.sized_type(l.this::<AllocaOp>().element_type(l.ctx))?;
        let slot = l.alloca(l.operand(0), element, l.result_type(), Modifiers::of(l.ctx, l.op).alignment)?;
        l.finish(&[slot])
    }),
    LoadOp => Lowering(|l| {
        let ty = l.sized_type(l.result_type())?;
        l.finish_with(&mut access::load(l.ctx, l.operand(0), ty, &l.modifiers_at(l.operand(0))))
    }),
    StoreOp => Lowering(|l| {
        l.sized_type(l.type_of(l.operand(0)))?;
        l.finish_with(&mut access::store(l.ctx, l.operand(0), l.operand(1), &l.modifiers_at(l.operand(1))))
    }),
    llvm::AtomicLoadOp | llvm::AtomicStoreOp => Lowering(|l| l.finish_with(&mut access::from_native(l.ctx, l.op))),
    MaskedLoadOp => Lowering(|l| masked(l, "llvm.masked.load", 0)),
    GatherOp => Lowering(|l| masked(l, "llvm.masked.gather", 0)),
    MaskedStoreOp => Lowering(|l| masked(l, "llvm.masked.store", 1)),
    ScatterOp => Lowering(|l| masked(l, "llvm.masked.scatter", 1)),
}

impl Lowerer<'_> {
    /// Room on the stack for `count` of `element`, behind a pointer of type `ty`.
    pub(crate) fn alloca(
        &mut self,
        count: Value,
        element: TypeHandle,
        ty: TypeHandle,
        alignment: Option<Alignment>,
    ) -> Result<Value> {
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
}

/// The pointer is the operand at `position`. Without an alignment, nothing is assumed of it.
fn masked(l: &mut Lowerer<'_>, name: &str, position: usize) -> Result<()> {
    let (operands, is_load) = (l.op.operands(l.ctx), position == 0);
    let data = l.type_of(operands[if is_load { 2 } else { 0 }]);
    let (lane, target) = (element_type(l.ctx, data), &l.env.target);
    let is_padded = arith::number_width(l.ctx, lane).is_some_and(|bits| {
        layout::of(l.ctx, target, lane).is_ok_and(|layout| 8 * layout.size != u64::from(bits))
    });
    if is_padded && POINTER.allows(l.ctx, l.type_of(operands[position])) {
        // LLVM packs such lanes in a plain access, and pads them in a masked one.
        let problem =
            error!("cannot mask lanes of {}, which do not fill their size", show(l.ctx, lane));
        return Err(l
            .op
            .blame(l.ctx, problem.with_help("use a gather or scatter, or wider lanes")));
    }
    let op = l.intrinsic(
        name,
        &[data, l.type_of(operands[position])],
        &operands,
        if is_load { data } else { void(l.ctx) },
    );
    let mut facts = vec![ArgFacts::default(); operands.len()];
    let alignment = Modifiers::of(l.ctx, l.op).alignment.or(Alignment::new(1));
    if let Some(alignment) = alignment {
        facts[position].set_alignment(l.ctx, alignment);
    }
    set_argument_facts(l.ctx, op, facts);
    l.replace_with(op)
}
