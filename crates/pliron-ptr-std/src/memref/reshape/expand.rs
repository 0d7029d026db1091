//! The sizes and strides of a reshaped view.

use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::Index::{self, Known};

use super::{CollapseShapeOp, ExpandShapeOp, TransposeOp, groups, order, output_shape, types};
use crate::arith::IntegerPredicate;
use crate::expand;
use crate::expand::index::{multiply, value_of};
use crate::memref::source::Source;
use crate::prelude::*;

attach! {
    CollapseShapeOp => Expansion(collapse),
    ExpandShapeOp => Expansion(expand_shape),
    TransposeOp => Expansion(transpose),
}

fn transpose(r: &mut Rewriter<'_>) -> Result<()> {
    let (source, order) = (Source::operand(r, 0), order(r.ctx, r.op)?);
    let (sizes, strides): (Vec<_>, Vec<_>) =
        order.into_iter().map(|at| (source.size(r, at), source.stride(r, at))).unzip();
    source.replace_by_shape(r, &sizes, &strides)
}

fn collapse(r: &mut Rewriter<'_>) -> Result<()> {
    let ([from, to], source) = (types(r.ctx, r.op), Source::operand(r, 0));
    let (mut sizes, mut strides) = (Vec::new(), Vec::new());
    for group in groups(r.ctx, r.op, to.sizes(), from.sizes())? {
        let (mut size, mut stride) = (Known(1), None);
        // The group's stride is that of its innermost dimension of more than one element.
        for at in group.clone() {
            let own = source.size(r, at);
            size = multiply(r, size, own);
            stride = match (own, stride) {
                (Known(1), _) => stride,
                (Index::Value(own), Some(outer)) if from.layout().is_some() => {
                    let [outer, inner] = [outer, source.stride(r, at)].map(|it| value_of(r, it));
                    Some(Index::Value(expand::build(r, |b| {
                        b.of(own).is(IntegerPredicate::Eq, 1).select(b.of(outer), b.of(inner)).value
                    })))
                }
                _ => Some(source.stride(r, at)),
            };
        }
        sizes.push(size);
        strides.push(stride.unwrap_or_else(|| source.stride(r, group.start)));
    }
    source.replace_by_shape(r, &sizes, &strides)
}

fn expand_shape(r: &mut Rewriter<'_>) -> Result<()> {
    let ([from, to], sizes) = (types(r.ctx, r.op), output_shape(r.ctx, r.op));
    let (source, mut strides) = (Source::operand(r, 0), vec![Known(1); sizes.len()]);
    for (dimension, group) in groups(r.ctx, r.op, from.sizes(), to.sizes())?.into_iter().enumerate()
    {
        strides[group.end - 1] = source.stride(r, dimension);
        for at in (group.start + 1..group.end).rev() {
            strides[at - 1] = multiply(r, strides[at], sizes[at]);
        }
    }
    source.replace_by_shape(r, &sizes, &strides)
}
