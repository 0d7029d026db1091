//! Arithmetic on indices, which builds no op for what is known.

use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr_syntax::builtin::IndexAttr;

use crate::arith::{self, AddIOp, MulIOp};
use crate::prelude::*;

pub(crate) fn value_of(rewriter: &mut Rewriter<'_>, index: Index) -> Value {
    match index {
        Known(number) => rewriter.value(|ctx| arith::ConstantOp::new(ctx, IndexAttr(number))),
        Index::Value(value) => value,
    }
}

pub(crate) fn add(rewriter: &mut Rewriter<'_>, a: Index, b: Index) -> Index {
    match (a, b) {
        (Known(a), Known(b)) => Known(a.wrapping_add(b)),
        (Known(0), other) | (other, Known(0)) => other,
        _ => apply::<AddIOp>(rewriter, a, b),
    }
}

pub(crate) fn multiply(rewriter: &mut Rewriter<'_>, a: Index, b: Index) -> Index {
    match (a, b) {
        (Known(a), Known(b)) => Known(a.wrapping_mul(b)),
        (Known(0), _) | (_, Known(0)) => Known(0),
        (Known(1), other) | (other, Known(1)) => other,
        _ => apply::<MulIOp>(rewriter, a, b),
    }
}

/// The `arith` op `T`.
pub(crate) fn apply<T: Op>(rewriter: &mut Rewriter<'_>, a: Index, b: Index) -> Index {
    let operands = [value_of(rewriter, a), value_of(rewriter, b)];
    Index::Value(rewriter.value(|ctx| arith::apply::<T>(ctx, &operands)))
}
