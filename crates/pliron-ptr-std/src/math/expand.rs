//! The `math` ops that every target computes from others.

use pliron_ptr::fat::Expansion;
use pliron_ptr_syntax::builtin::FloatKind::{BF16, F16, F32, F64};
use pliron_ptr_syntax::builtin::{DenseAttr, integer_value};
use pliron_ptr_syntax::spec::PropValue;

use super::*;
use crate::arith::FloatPredicate::{Oeq, Olt, Uno};
use crate::arith::IntegerPredicate::{Eq, Ne, Sgt, Slt, Ult};
use crate::arith::{DivFOp, IndexCastOp, MaximumFOp, MinimumFOp, MulFOp, SIToFPOp, constant_value};
use crate::expand::{self, Expr};
use crate::prelude::*;

attach! {
    AbsIOp => Expansion(|r| replace(r, |x, _| vec![x[0].negated_if(x[0].is(Slt, 0))])),
    IsNaNOp => Expansion(|r| replace(r, |x, _| vec![x[0].is(Uno, x[0])])),
    IsInfOp => Expansion(|r| replace(r, |x, _| vec![magnitude(x[0]).is(Oeq, f64::INFINITY)])),
    IsFiniteOp => Expansion(|r| replace(r, |x, _| vec![magnitude(x[0]).is(Olt, f64::INFINITY)])),
    IsNormalOp => Expansion(|r| replace(r, |x, _| vec![is_normal(x[0])])),
    ClampFOp => Expansion(|r| replace(r, |x, flags| {
        vec![apply(MaximumFOp::SPEC, &[apply(MinimumFOp::SPEC, &[x[0], x[2]], flags), x[1]], flags)]
    })),
    SincosOp => Expansion(|r| replace(r, |x, flags| {
        vec![apply(SinOp::SPEC, x, flags), apply(CosOp::SPEC, x, flags)]
    })),
    FPowIOp => Expansion(|r| {
        let known = small_exponent(r);
        replace(r, |x, flags| vec![float_power(x[0], x[1], known, flags)])
    }),
    IPowIOp => Expansion(|r| {
        let known = small_exponent(r);
        replace(r, |x, _| vec![integer_power(x[0], x[1], known)])
    }),
}

/// Replaces the op by formulas of its operands and flags. One on tensors stays: no back end takes it.
pub(super) fn replace(
    rewriter: &mut Rewriter<'_>,
    formulas: impl for<'b> FnOnce(&[Expr<'b>], FastMath) -> Vec<Expr<'b>>,
) -> Result<()> {
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    let ty = op.operand_type(ctx, 0);
    if Shape::of(ctx, ty).is_some_and(|shape| !shape.is_vector) {
        return Ok(());
    }
    let (operands, flags) = (op.operands(ctx), FAST_MATH.value(ctx, op));
    let results: Vec<_> = expand::build(rewriter, |b| {
        formulas(&b.all(&operands), flags).iter().map(|result| result.value).collect()
    });
    rewriter.replace(&results)
}

/// The op of `spec` on `operands`. It must have fast-math flags, unless none are given.
pub(super) fn apply<'b>(spec: &'static OpSpec, operands: &[Expr<'b>], flags: FastMath) -> Expr<'b> {
    let (b, mut op) = (operands[0].builder, OpBuilder::from_spec(spec));
    op.operands(&operands.iter().map(|operand| operand.value).collect::<Vec<_>>());
    b.of(b.with(|r| {
        if flags != FastMath::NONE {
            op.set_some(r.ctx, &FAST_MATH, flags.to_stored(r.ctx));
        }
        r.build(&mut op).result(r.ctx)
    }))
}

fn magnitude(x: Expr<'_>) -> Expr<'_> {
    apply(AbsFOp::SPEC, &[x], FastMath::NONE)
}

/// By the exponent's field, since a GPU may compare a subnormal number as zero.
fn is_normal(x: Expr<'_>) -> Expr<'_> {
    let field = match x.float_kind() {
        Some(F16) => 5,
        Some(BF16 | F32) => 8,
        Some(F64) => 11,
        _ if x.width() < 16 => return is_normal(x.in_format(F32)),
        _ => 15,
    };
    let ones = (1 << field) - 1;
    let exponent = (x.bits() >> (i128::from(x.width()) - 1 - field)) & ones;
    (exponent - 1).is(Ult, ones - 1)
}

/// The exponent of a power, if it is a constant that is worth multiplying out.
fn small_exponent(rewriter: &Rewriter<'_>) -> Option<i128> {
    let exponent = rewriter.op.operand(rewriter.ctx, 1);
    in_every_lane(rewriter.ctx, exponent).filter(|known| (-1..=8).contains(known))
}

fn in_every_lane(ctx: &Context, value: Value) -> Option<i128> {
    let constant = constant_value(ctx, value.defining_op()?)?;
    match constant.downcast_ref::<DenseAttr>() {
        Some(dense) if dense.is_splat() => integer_value(ctx, &*dense.element(ctx, 0)),
        _ => integer_value(ctx, &*constant),
    }
}

/// `base` to a positive power, by squaring.
fn multiplied<'b>(
    base: Expr<'b>,
    exponent: i128,
    times: &impl Fn(Expr<'b>, Expr<'b>) -> Expr<'b>,
) -> Expr<'b> {
    if exponent == 1 {
        return base;
    }
    let root = multiplied(base, exponent / 2, times);
    let square = times(root, root);
    if exponent % 2 == 0 { square } else { times(square, base) }
}

/// Squaring in a loop would double the error in each turn, so this takes `powf` of the magnitude.
/// The sign is put back from the integer, whose last bit the float may lack.
fn float_power<'b>(base: Expr<'b>, n: Expr<'b>, known: Option<i128>, flags: FastMath) -> Expr<'b> {
    let format = base.float_kind().expect("the op's spec asks for a float");
    if format.width() < 32 {
        return float_power(base.in_format(F32), n, known, flags).in_format(format);
    }
    match known {
        Some(0) => base.constant(1.0),
        Some(-1) => apply(DivFOp::SPEC, &[base.constant(1.0), base], flags),
        Some(known) => multiplied(base, known, &|a, b| apply(MulFOp::SPEC, &[a, b], flags)),
        None => {
            let ty = n.ty();
            let is_index = n.builder.with(|r| is_index(r.ctx, element_type(r.ctx, ty)));
            let n = if is_index { n.to_integer::<IndexCastOp>(64) } else { n };
            let operands = [magnitude(base), n.to_float::<SIToFPOp>(format)];
            let power = apply(PowFOp::SPEC, &operands, flags);
            (n & 1).is(Ne, 0).select(apply(CopySignOp::SPEC, &[power, base], flags), power)
        }
    }
}

/// Squares once for each bit of the exponent. A negative power is 0 unless the base is 1 or -1, for
/// which the last bit decides, as it does in the loop.
fn integer_power<'b>(base: Expr<'b>, exponent: Expr<'b>, known: Option<i128>) -> Expr<'b> {
    match known {
        Some(0) => return base.constant(1),
        Some(known @ 1..) => return multiplied(base, known, &|a, b| a * b),
        _ if base.width() == 1 => return base | (exponent ^ 1),
        _ => {}
    }
    let (b, ty) = (base.builder, base.ty());
    let is_vector = b.with(|r| Shape::of(r.ctx, ty).is_some());
    let initial = [base.constant(1), base, exponent, b.index(base.width().into())];
    let [power, ..] = b.repeat(initial, |[power, square, bits, turns]| {
        let (power, rest) = ((bits & 1).is(Ne, 0).select(power * square, power), bits >> 1);
        let go_on = if is_vector { turns.is(Sgt, 1) } else { rest.is(Ne, 0) };
        (go_on, [power, square * square, rest, turns - 1])
    });
    let is_unit = base.is(Eq, 1) | base.is(Eq, -1);
    is_unit.select(power, exponent.is(Slt, 0).select(base.constant(0), power))
}
