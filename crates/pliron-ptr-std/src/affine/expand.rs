//! Each `affine` op in terms of `arith`, `scf` and `ptr`.

use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr_syntax::builtin::bool_type;

use super::{
    AffineMap, ApplyOp, ForOp, IfOp, Leaf, LoadOp, MAP, MaxOp, MinOp, Operator, StoreOp, YieldOp,
};
use crate::arith::IntegerPredicate::{Eq, Sge, Sle, Slt};
use crate::arith::{self, DivSIOp, MaxSIOp, MinSIOp, MulIOp, Overflow, RemSIOp, ShRSIOp, SubIOp};
use crate::expand::index::{add, apply, multiply, value_of};
use crate::expand::{self, Expr, replace_and_expand};
use crate::prelude::*;
use crate::{memref, scf};

attach! {
    ApplyOp | MinOp => Expansion(application::<MinSIOp>),
    MaxOp => Expansion(application::<MaxSIOp>),
    LoadOp => Expansion(|r| access::<memref::LoadOp>(r, 0)),
    StoreOp => Expansion(|r| access::<memref::StoreOp>(r, 1)),
    ForOp => Expansion(counted_loop),
    IfOp => Expansion(choice),
    YieldOp => Expansion(|r| {
        let values = r.op.operands(r.ctx);
        let new = r.add(|ctx| scf::YieldOp::new(ctx, &values));
        r.replace_with(new)
    }),
}

fn evaluate(r: &mut Rewriter<'_>, map: &AffineMap, inputs: &[Value]) -> Result<Vec<Value>> {
    let leaf = |leaf| match leaf {
        Leaf::Constant(number) => Known(number),
        Leaf::Dimension(at) => Index::Value(inputs[at]),
        Leaf::Symbol(at) => Index::Value(inputs[map.dimensions + at]),
    };
    let results = map.evaluate(leaf, |operator, a, b| compute(r, operator, a, b))?;
    Ok(results.into_iter().map(|result| value_of(r, result)).collect())
}

fn compute(r: &mut Rewriter<'_>, operator: Operator, a: Index, b: Index) -> Result<Index> {
    if let (Known(a), Known(b)) = (a, b)
        && let Some(number) = operator.on(a, b)
    {
        return Ok(Known(number));
    }
    Ok(match (operator, a, b) {
        (Operator::Add, ..) => add(r, a, b),
        (Operator::Sub, ..) => apply::<SubIOp>(r, a, b),
        (Operator::Mul, Known(0 | 1), _) | (Operator::Mul, _, Known(0 | 1)) => multiply(r, a, b),
        // As in MLIR's lowering, a product does not wrap.
        (Operator::Mul, ..) => {
            let [a, b] = [a, b].map(|factor| value_of(r, factor));
            Index::Value(r.value(|ctx| MulIOp::new(ctx, a, b).with_overflow(ctx, Overflow::NSW)))
        }
        (_, _, Known(divisor @ ..=0)) => {
            return Err(r.op.blame(r.ctx, error!("divides by {divisor}, which is not positive")));
        }
        _ => {
            let dividend = value_of(r, a);
            Index::Value(expand::build(r, |builder| {
                divide(operator, builder.of(dividend), b).value
            }))
        }
    })
}

/// A rounded quotient, or the remainder of one that is rounded down. The divisor is positive.
fn divide(operator: Operator, a: Expr<'_>, divisor: Index) -> Expr<'_> {
    let builder = a.builder;
    let width = builder.with(|r| r.env.target.index_width());
    if let Known(power) = divisor
        && power.count_ones() == 1
        && power.ilog2() < width
    {
        match operator {
            Operator::FloorDiv => return a.binary::<ShRSIOp>(i128::from(power.ilog2())),
            Operator::Mod => return a & i128::from(power - 1),
            _ => {}
        }
    }
    let b = builder.of(builder.with(|r| value_of(r, divisor)));
    match operator {
        // -1 - a is not negative where a is, so its quotient is rounded down.
        Operator::FloorDiv => {
            let is_negative = a.is(Slt, 0);
            let quotient = is_negative.select(a ^ -1, a).binary::<DivSIOp>(b);
            is_negative.select(quotient ^ -1, quotient)
        }
        // `divsi` rounds up what is not positive.
        Operator::CeilDiv => {
            let is_low = a.is(Sle, 0);
            let quotient = is_low.select(a, a - 1).binary::<DivSIOp>(b);
            is_low.select(quotient, quotient + 1)
        }
        _ => {
            let remainder = a.binary::<RemSIOp>(b);
            remainder.is(Slt, 0).select(remainder + b, remainder)
        }
    }
}

/// The results of a map that has some, joined by the op `T`.
fn extremum<T: Op>(r: &mut Rewriter<'_>, map: &AffineMap, inputs: &[Value]) -> Result<Value> {
    let results = evaluate(r, map, inputs)?.into_iter();
    let joined = results.reduce(|a, b| r.value(|ctx| arith::apply::<T>(ctx, &[a, b])));
    Ok(joined.expect("the map of a verified op has a result"))
}

fn application<T: Op>(r: &mut Rewriter<'_>) -> Result<()> {
    let (map, inputs) = (MAP.value(r.ctx, r.op), r.op.operands(r.ctx));
    let result = extremum::<T>(r, &map, &inputs)?;
    r.replace(&[result])
}

/// Replaces a load or store, whose memref is at `position`, by the `memref` op `T`.
fn access<T: Op>(r: &mut Rewriter<'_>, position: usize) -> Result<()> {
    let (map, operands) = (MAP.value(r.ctx, r.op), r.op.operands(r.ctx));
    let (named, inputs) = operands.split_at(position + 1);
    let indices = evaluate(r, &map, inputs)?;
    let new = r.build(OpBuilder::new::<T>().operands(named).group(&indices));
    replace_and_expand(r, new)
}

/// Replaces the op by a `T` that has these operands, and its result types and blocks.
fn become_scf<T: Op>(r: &mut Rewriter<'_>, own: &[Value], carried: &[Value]) -> Result<()> {
    let (old, mut new) = (r.op, OpBuilder::new::<T>());
    let results = ir::types_of(r.ctx, &old.results(r.ctx));
    let new = r.build(new.operands(own).group(carried).results(&results));
    for (position, block) in ir::blocks(r.ctx, old).into_iter().enumerate() {
        let region = new.deref(r.ctx).get_region(position);
        block.unlink(r.ctx);
        block.insert_at_back(region, r.ctx);
    }
    r.replace_with(new)
}

fn counted_loop(r: &mut Rewriter<'_>) -> Result<()> {
    let (own, ctx) = (ForOp { op: r.op }, &*r.ctx);
    let (lower, lower_inputs) = (own.lower_bound_map(ctx), own.lower(ctx));
    let (upper, upper_inputs) = (own.upper_bound_map(ctx), own.upper(ctx));
    let (step, initial) = (own.step(ctx).0, own.values(ctx));
    let lower = extremum::<MaxSIOp>(r, &lower, &lower_inputs)?;
    let upper = extremum::<MinSIOp>(r, &upper, &upper_inputs)?;
    let step = value_of(r, Known(step));
    become_scf::<scf::ForOp>(r, &[lower, upper, step], &initial)
}

fn choice(r: &mut Rewriter<'_>) -> Result<()> {
    let (set, inputs) = (IfOp { op: r.op }.condition(r.ctx), r.op.operands(r.ctx));
    let sides = evaluate(r, &set.sides, &inputs)?;
    let always = integer_attr(r.ctx, bool_type(r.ctx), 1);
    let holds = expand::build(r, |b| {
        let test = |(side, is_equality)| b.of(side).is(if is_equality { Eq } else { Sge }, 0);
        let tests = sides.into_iter().zip(set.equalities).map(test);
        tests.reduce(|all, next| all & next).unwrap_or_else(|| b.constant(always)).value
    });
    become_scf::<scf::IfOp>(r, &[holds], &[])
}
