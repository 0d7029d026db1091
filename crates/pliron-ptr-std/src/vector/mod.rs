//! The `vector` ops on one dimension.
//!
//! A back end lowers four of them: [`BroadcastOp`], [`ExtractOp`], [`InsertOp`] and
//! [`FromElementsOp`]. The others are expanded into those and `arith`, `math` and `ptr` ops.

mod access;
mod expand;
mod lanes;
mod reduction;

use pliron_ptr_syntax::spec::rule::Rule;

pub use access::{GatherOp, LoadOp, MaskedLoadOp, MaskedStoreOp, ScatterOp, StoreOp};
pub use lanes::{
    BroadcastOp, ConstantMaskOp, CreateMaskOp, ExtractOp, FmaOp, FromElementsOp, InsertOp,
    ShuffleOp, StepOp, ToElementsOp,
};
pub use reduction::{CombiningKind, ReductionOp};

use crate::prelude::*;

const VECTOR: Rule =
    Rule::new("a vector", |ctx, ty| Shape::of(ctx, ty).is_some_and(|shape| shape.is_vector));

/// Checks that each vector among the op's operands and results has one dimension.
fn one_dimension(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let op = op.deref(ctx);
    let is_other = |&ty: &TypeHandle| Shape::of(ctx, ty).is_some_and(|it| it.sizes.len() != 1);
    let Some(ty) = op.operand_types(ctx).chain(op.result_types()).find(is_other) else {
        return Ok(());
    };
    Err(error!("works on {}, but only vectors of one dimension are supported", show(ctx, ty))
        .with_help("lower it first, with `mlir-opt --convert-vector-to-llvm`"))
}

/// The length of a vector, before any scaling.
fn length(ctx: &Context, ty: TypeHandle) -> i64 {
    Shape::of(ctx, ty).and_then(|shape| shape.sizes.first().copied()).unwrap_or(1)
}

/// The length of a vector whose lanes are each to get ops of their own.
fn lane_count(ctx: &Context, ty: TypeHandle) -> Result<i64> {
    let is_fixed = Shape::of(ctx, ty).is_none_or(|shape| shape.scalable == 0);
    ensure!(is_fixed, "cannot go through the lanes of {}, which is scalable", show(ctx, ty));
    let count = length(ctx, ty);
    if count > limits::PACKED as i64 {
        return Err(limits::exceeded("a vector to be split has more lanes", limits::PACKED));
    }
    Ok(count)
}

/// Checks that the op's `what`, of type `found`, has the type `wanted`.
fn has_type(ctx: &Context, what: &str, found: TypeHandle, wanted: TypeHandle) -> Result<()> {
    ensure!(
        found == wanted,
        "needs {} for its {what}, but has {}",
        show(ctx, wanted),
        show(ctx, found)
    );
    Ok(())
}
