//! Stack slots, accesses, atomics and fences.

use pliron::builtin::attributes::TypeAttr;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::attributes::AlignmentAttr;
use pliron_llvm::ops as llvm;
use pliron_ptr::dialect::*;
use pliron_ptr::function::{ArgFacts, set_argument_facts};
use pliron_ptr::target::{Gpu, Scope};
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::spec::OpBuilder;
use pliron_ptr_syntax::{Result, attach};

use super::{Lowerer, Lowering};
use crate::dialect::types::void;
use crate::dialect::{access, address, atomic, modifiers};

attach! {
    AllocaOp => Lowering(|l| {
        let element = l.sized_type(l.this::<AllocaOp>().element_type(l.ctx))?;
        let slot = l.alloca(l.operand(0), element, l.result_type(), Modifiers::of(l.ctx, l.op).alignment)?;
        l.finish(&[slot])
    }),
    LoadOp => Lowering(|l| {
        let ty = l.sized_type(l.result_type())?;
        l.finish_with(&mut access::load(l.ctx, l.operand(0), ty, &for_target(l)))
    }),
    StoreOp => Lowering(|l| {
        l.sized_type(l.type_of(l.operand(0)))?;
        l.finish_with(&mut access::store(l.ctx, l.operand(0), l.operand(1), &for_target(l)))
    }),
    MaskedLoadOp => Lowering(|l| masked(l, "llvm.masked.load", 0)),
    GatherOp => Lowering(|l| masked(l, "llvm.masked.gather", 0)),
    MaskedStoreOp => Lowering(|l| masked(l, "llvm.masked.store", 1)),
    ScatterOp => Lowering(|l| masked(l, "llvm.masked.scatter", 1)),
    AtomicRmwOp => Lowering(read_modify_write),
    CmpXchgOp => Lowering(|l| {
        let failure = l.this::<CmpXchgOp>().failure_ordering(l.ctx);
        let mut op = atomic::compare_exchange(l.ctx, &l.op.operands(l.ctx), failure, &for_target(l));
        let op = l.build(&mut op);
        l.bequeath(op);
        let results = [0, 1].map(|position| l.extract(op.result(l.ctx), &[position]));
        l.replace(&results)
    }),
    FenceOp => Lowering(|l| {
        let Modifiers { ordering, scope, .. } = for_target(l);
        l.finish_with(&mut atomic::fence(l.ctx, ordering, scope.as_deref()))
    }),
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

    pub(crate) fn fence(&mut self, ordering: Ordering, scope: Option<&str>) {
        let mut op = atomic::fence(self.ctx, ordering, scope);
        self.build(&mut op);
    }
}

/// The op's modifiers, with the target's word for a portable scope.
fn for_target(l: &Lowerer<'_>) -> Modifiers {
    let (mut modifiers, target) = (Modifiers::of(l.ctx, l.op), &l.env.target);
    let is_thread = modifiers.scope.as_deref() == Some("singlethread");
    if let Some(scope) =
        modifiers.scope.as_deref().and_then(Scope::named).or(is_thread.then_some(Scope::Thread))
    {
        // llc 22 aborts on an ordered NVPTX access within one thread. A wider scope orders no less.
        let least = if target.gpu == Some(Gpu::Nvptx) { Scope::Workgroup } else { Scope::Thread };
        modifiers.scope = target.scope_word(scope.max(least)).map(str::to_owned);
    }
    modifiers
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

fn read_modify_write(l: &mut Lowerer<'_>) -> Result<()> {
    let (modifiers, operation) = (for_target(l), l.this::<AtomicRmwOp>().kind(l.ctx));
    let Modifiers { ordering, ref scope, .. } = modifiers;
    // llc 22 drops the ordering of an NVPTX `atomicrmw`, so fences must give it.
    let needs_fences = l.env.target.gpu == Some(Gpu::Nvptx);
    if needs_fences && ordering.releases() {
        l.fence(
            if ordering == Ordering::SeqCst { ordering } else { Ordering::Release },
            scope.as_deref(),
        );
    }
    let mut op = atomic::read_modify_write(l.ctx, operation, &l.op.operands(l.ctx), &modifiers);
    let op = l.build(&mut op);
    if needs_fences && ordering.acquires() {
        l.fence(Ordering::Acquire, scope.as_deref());
    }
    l.replace_with(op)
}
