//! Lowers the [expansions](pliron_ptr_std::expand) that the back ends share, one lane at a time.

use pliron_ptr::Rewriter;
use pliron_ptr_std::expand::{self, Expr};
use pliron_ptr_std::scf::YieldOp;

use super::{Lowerer, Scalar};
use crate::prelude::*;

impl Lowerer<'_> {
    /// Applies `formula` to scalars that stand for values of the type `leaf`. Its `arith` and `scf`
    /// ops are built in a temporary block, which is lowered in place.
    pub(super) fn formula(
        &mut self,
        leaf: TypeHandle,
        operands: &[Value],
        formula: impl for<'b> FnOnce(&[Expr<'b>]) -> Expr<'b>,
    ) -> Result<Value> {
        let block = BasicBlock::new(self.ctx, None, vec![leaf; operands.len()]);
        let arguments = ir::arguments(self.ctx, block);
        let end = YieldOp::new(self.ctx, &[]).get_operation();
        end.insert_at_back(block, self.ctx);
        let mut rewriter = Rewriter::before(self.ctx, self.env, end);
        rewriter.set_location(self.location.clone());
        let result = expand::build(&mut rewriter, |b| formula(&b.all(&arguments)).value);
        self.block(block, &Vec::from_iter(operands.iter().copied().map(Scalar::from)))?;
        let lowered = self.scalars(result)?[0].value;
        BasicBlock::erase(block, self.ctx);
        Ok(lowered)
    }
}
