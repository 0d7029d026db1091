//! The `vector` ops that are not expanded. A vector is a list of scalars, so they only choose.

use pliron_ptr::flow::Index;
use pliron_ptr_std::vector::{BroadcastOp, ExtractOp, FromElementsOp, InsertOp};
use tracel_rspirv::spirv::Op;

use super::{Lowerer, Lowering, Scalar};
use crate::prelude::*;

attach! {
    FromElementsOp => Lowering(|l, op| l.operands(op)),
    BroadcastOp => Lowering(|l, op| Ok(l.operands(op)?.repeat(l.leaves(op.result_type(l.ctx))?.len()))),
    ExtractOp => Lowering(|l, op| {
        let (position, lanes) = (l.this::<ExtractOp>(op).position(l.ctx), l.scalars(op.operand(l.ctx, 0))?.to_vec());
        let mut chosen = lanes[0];
        for (number, &lane) in (0..).zip(&lanes).skip(1) {
            chosen = l.if_at(position, number, lane, chosen)?;
        }
        Ok(vec![chosen])
    }),
    InsertOp => Lowering(|l, op| {
        let (position, lanes) = (l.this::<InsertOp>(op).position(l.ctx), l.scalars(op.operand(l.ctx, 1))?.to_vec());
        let new = l.scalars(op.operand(l.ctx, 0))?[0];
        (0..).zip(lanes).map(|(number, old)| l.if_at(position, number, new, old)).collect()
    }),
}

impl Lowerer<'_> {
    /// `then` if `position` is `number`, and else `otherwise`.
    fn if_at(
        &mut self,
        position: Index,
        number: i64,
        then: Scalar,
        otherwise: Scalar,
    ) -> Result<Scalar> {
        let position = match position {
            Index::Known(known) => return Ok(if known == number { then } else { otherwise }),
            Index::Value(value) => self.scalars(value)?[0].value,
        };
        let number = self.like(position, number.cast_unsigned());
        let is_there = self.test(Op::IEqual, &[position, number]);
        let value = self.select(is_there, then.value, otherwise.value);
        Ok(Scalar { root: self.merge(then, otherwise)?, value })
    }
}
