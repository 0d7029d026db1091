//! `cf.assert`. A compute shader cannot trap, so a thread that fails one sets a flag of its own and
//! returns. Each caller then sees the flag and returns too.

use pliron_ptr_std::cf::AssertOp;
use tracel_rspirv::spirv::{Op, StorageClass};

use super::{Lowerer, Lowering};
use crate::dialect::constant::Null;
use crate::dialect::function::{ReturnOp, ReturnValueOp};
use crate::dialect::globals::INITIALIZER;
use crate::dialect::types::pointer;
use crate::prelude::*;

attach!(AssertOp => Lowering(|l, op| {
    ensure!(!l.kernels.is_empty(), "cannot stop a thread of a kernel that is in another module");
    l.env.dropped(&l.location, "msg");
    let holds = l.operands(op)?[0].value;
    let fails = l.same(Op::LogicalNot, &[holds]);
    let flag = l.failure_flag();
    l.with_words(Op::Store, &[], &[flag, fails], None);
    l.return_if(fails);
    Ok(Vec::new())
}));

impl Lowerer<'_> {
    fn failure_flag(&mut self) -> Value {
        let ty = pointer(self.ctx, self.int(1), StorageClass::Private);
        let name = self.failure_flag.take().unwrap_or_else(|| {
            let name = self.invent("assertion_failed");
            let variable = self.global_variable(&name, ty);
            INITIALIZER.set(self.ctx, variable, AttrObj::from(Null));
            name
        });
        let address = self.address_of(&name, ty);
        self.failure_flag = Some(name);
        address
    }

    /// Follows a call in which an assertion may have failed.
    pub(super) fn return_if_callee_failed(&mut self) {
        let flag = self.failure_flag();
        let has_failed = self.typed(Op::Load, &[flag], self.int(1));
        self.return_if(has_failed);
    }

    fn return_if(&mut self, condition: Value) {
        self.exit_if(condition, |l| {
            if let Some(ty) = l.frame.result {
                let unused = l.typed(Op::Undef, &[], ty);
                l.add(OpBuilder::new::<ReturnValueOp>().operands(&[unused]));
            } else {
                l.add(&mut OpBuilder::new::<ReturnOp>());
            }
        });
    }
}
