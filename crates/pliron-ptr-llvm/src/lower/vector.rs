//! The `vector` ops that are not expanded.

use pliron_llvm::attributes::ShuffleVectorMaskAttr as Mask;
use pliron_llvm::ops::{ExtractElementOp, InsertElementOp, PoisonOp, ShuffleVectorOp};
use pliron_ptr::flow::Index;
use pliron_ptr_std::vector::{BroadcastOp, ExtractOp, FromElementsOp, InsertOp};

use super::{Lowerer, Lowering};
use crate::ir::aggregate::MASK;
use crate::prelude::*;

attach! {
    ExtractOp => Lowering(|l| {
        let position = l.lane(l.this::<ExtractOp>().position(l.ctx))?;
        let lane = l.apply::<ExtractElementOp>(&[l.operand(0), position], l.result_type());
        l.finish(&[lane])
    }),
    InsertOp => Lowering(|l| {
        let position = l.lane(l.this::<InsertOp>().position(l.ctx))?;
        let whole = l.apply::<InsertElementOp>(&[l.operand(1), l.operand(0), position], l.result_type());
        l.finish(&[whole])
    }),
    FromElementsOp => Lowering(|l| {
        let whole = l.vector(l.result_type(), &l.op.operands(l.ctx))?;
        l.finish(&[whole])
    }),
    BroadcastOp => Lowering(|l| {
        let ty = l.result_type();
        let count = Shape::of(l.ctx, ty).and_then(|shape| shape.count()).unwrap_or(1);
        let (first, rest) = (l.vector(ty, &[l.operand(0)])?, l.apply::<PoisonOp>(&[], ty));
        let mut op = OpBuilder::new::<ShuffleVectorOp>();
        op.operands(&[first, rest]).results(&[ty]).set(l.ctx, &MASK, Mask(vec![0; count as usize]));
        l.finish_with(&mut op)
    }),
}

impl Lowerer<'_> {
    /// The operand for a position. MLIR's -1 gives poison, for which any lane may stand.
    fn lane(&mut self, position: Index) -> Result<Value> {
        match position {
            Index::Known(number) => self.integer(self.integer_type(32), number.max(0).into()),
            Index::Value(value) => Ok(value),
        }
    }

    /// The vector that starts with `lanes`.
    fn vector(&mut self, ty: TypeHandle, lanes: &[Value]) -> Result<Value> {
        let mut whole = self.apply::<PoisonOp>(&[], ty);
        for (position, &lane) in (0..).zip(lanes) {
            let position = self.lane(Index::Known(position))?;
            whole = self.apply::<InsertElementOp>(&[whole, lane, position], ty);
        }
        Ok(whole)
    }

    /// Applies `compute` to scalars of the type `ty`, or to each lane of such vectors.
    pub(super) fn map_lanes(
        &mut self,
        operands: &[Value],
        ty: TypeHandle,
        compute: impl Fn(&mut Self, &[Value]) -> Result<Value>,
    ) -> Result<Value> {
        let Some(shape) = Shape::of(self.ctx, ty) else { return compute(self, operands) };
        ensure!(shape.scalable == 0, "needs a call for each lane, and so a vector of fixed length");
        if shape.sizes[0] > limits::PACKED as i64 {
            return Err(limits::exceeded("a vector to be split has more lanes", limits::PACKED));
        }
        let (lane, mut results) = (element_type(self.ctx, ty), Vec::new());
        for position in 0..shape.sizes[0] {
            let position = self.lane(Index::Known(position))?;
            let extract = |&whole: &Value| self.apply::<ExtractElementOp>(&[whole, position], lane);
            let scalars: Vec<_> = operands.iter().map(extract).collect();
            results.push(compute(self, &scalars)?);
        }
        self.vector(ty, &results)
    }
}
