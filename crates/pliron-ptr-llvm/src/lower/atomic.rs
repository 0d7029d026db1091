//! Atomic operations, fences and their scopes.

use pliron_ptr::dialect::{AtomicRmwOp, CmpXchgOp, FenceOp};
use pliron_ptr::target::Scope;

use super::{Lowerer, Lowering};
use crate::ir::atomic;
use crate::prelude::*;

attach! {
    AtomicRmwOp => Lowering(|l| {
        let (kind, modifiers) = (l.this::<AtomicRmwOp>().kind(l.ctx), l.modifiers_at(l.operand(0)));
        l.finish_with(&mut atomic::read_modify_write(l.ctx, kind, &l.op.operands(l.ctx), &modifiers))
    }),
    CmpXchgOp => Lowering(|l| {
        let (operands, failure) = (l.op.operands(l.ctx), l.this::<CmpXchgOp>().failure_ordering(l.ctx));
        let mut op = atomic::compare_exchange(l.ctx, &operands, failure, &l.modifiers_at(operands[0]));
        let op = l.build(&mut op);
        l.move_attributes_to(op);
        let results = [0, 1].map(|position| l.extract(op.result(l.ctx), &[position]));
        l.replace(&results)
    }),
    FenceOp => Lowering(|l| {
        let Modifiers { ordering, mut scope, .. } = l.modifiers_within(Scope::System);
        if l.env.target.triple().is_none() {
            // A CPU's llc takes a scope that it does not know for one thread's, and emits no fence.
            scope.take_if(|name| Scope::named(name).is_some());
        }
        l.finish_with(&mut atomic::fence(l.ctx, ordering, scope.as_deref()))
    }),
}

impl Lowerer<'_> {
    /// A fence. Its `scope` is [the target's name](pliron_ptr::target::Target::scope_word) for one.
    pub fn fence(&mut self, ordering: Ordering, scope: Option<&str>) {
        let mut op = atomic::fence(self.ctx, ordering, scope);
        self.build(&mut op);
    }

    /// The modifiers of the op, which accesses `address`. Its scope is narrowed to the threads that
    /// can see that memory, since no other can synchronize through it.
    pub(super) fn modifiers_at(&self, address: Value) -> Modifiers {
        let space = self.space_of(self.type_of(address));
        self.modifiers_within(self.env.target.sharing(space).scope())
    }

    /// The op's modifiers, with the target's name for a portable scope that is at most `widest`.
    fn modifiers_within(&self, widest: Scope) -> Modifiers {
        let mut modifiers = Modifiers::of(self.ctx, self.op);
        let scope = match modifiers.scope.as_deref() {
            _ if modifiers.ordering == Ordering::NotAtomic => None,
            None => Some(Scope::System),
            Some(name) => Scope::named(name).or_else(|| self.env.target.scope_of_word(name)),
        };
        if let Some(scope) = scope {
            modifiers.scope = self.env.target.scope_word(scope.min(widest)).map(str::to_owned);
        }
        modifiers
    }
}
