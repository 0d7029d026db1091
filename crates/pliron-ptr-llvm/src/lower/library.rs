//! Calls of functions that the target's library defines.

use pliron_ptr::symbols::Callee;

use super::Lowerer;
use crate::ir::attributes;
use crate::prelude::*;

/// What a library function does beside giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effects {
    /// Nothing: it accesses no memory.
    None,
    /// Anything, such as waiting for other threads.
    Any,
}

impl Lowerer<'_> {
    /// A call of the library function `name`, which is declared if the module lacks it. With no
    /// `result`, it returns `void`.
    pub fn call_library(
        &mut self,
        name: &str,
        arguments: &[Value],
        result: Option<TypeHandle>,
        effects: Effects,
    ) -> Result<Ptr<Operation>> {
        let result = result.unwrap_or_else(|| crate::ir::types::void(self.ctx));
        let (name, (function, module)) = (symbol::escape(name), self.place_in_module());
        if self.env.reserve_symbol(self.ctx, module, &name) {
            let inputs = ir::types_of(self.ctx, arguments);
            let user = std::mem::replace(&mut self.op, function);
            let declaration = self.declare(name.clone(), inputs, result);
            self.op = user;
            if effects == Effects::None {
                attributes::set(self.ctx, declaration?, "memory", "none")?;
            }
        }
        self.call(Callee::Symbol(name), arguments, result)
    }

    /// The op of the nearest module that this op is in, and that module.
    pub(super) fn place_in_module(&self) -> (Ptr<Operation>, Ptr<Operation>) {
        let mut op = self.op;
        loop {
            let parent = op.deref(self.ctx).get_parent_op(self.ctx).expect("it is in a module");
            if Operation::is_op::<ModuleOp>(parent, self.ctx) {
                return (op, parent);
            }
            op = parent;
        }
    }
}
