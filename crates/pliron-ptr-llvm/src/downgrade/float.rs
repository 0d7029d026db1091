//! LLVM's intrinsics on floats, from those that every consumer has.

use pliron_ptr_std::arith::FloatPredicate::{Oeq, Oge, Ogt, Ole, Uno};
use pliron_ptr_std::arith::IntegerPredicate::{Eq, Sge, Sgt, Slt, Uge, Ugt, Ult};
use pliron_ptr_std::arith::{AddFOp, BitcastOp, DivFOp, FPToSIOp, FPToUIOp, MulFOp, SubFOp};
use pliron_ptr_std::expand::{Expr, maximum, minimum};
use pliron_ptr_syntax::builtin::FloatKind::{F16, F32, F64};

use super::intrinsic::call;
use crate::ir::constant;
use crate::ir::types::member;
use crate::lower::{Effects, Lowerer};
use crate::prelude::*;
use crate::vendor::expand::composite::scalarize;
use crate::vendor::expand::{self, Template, float, replace};

type Formula = for<'b> fn(&[Expr<'b>]) -> Expr<'b>;

const FORMULAS: &[(&str, Formula)] = &[
    ("fabs", |x| like(magnitude(x[0]), x[0])),
    ("copysign", |x| like(magnitude(x[0]) | (x[1].bits() ^ magnitude(x[1])), x[0])),
    ("canonicalize", |x| x[0].binary::<MulFOp>(1.0)),
    ("maximum", |x| maximum(x[0], x[1])),
    ("minimum", |x| minimum(x[0], x[1])),
    ("maximumnum", |x| maximum(unless_nan(x[0], x[1]), unless_nan(x[1], x[0]))),
    ("minimumnum", |x| minimum(unless_nan(x[0], x[1]), unless_nan(x[1], x[0]))),
    // Code that may change the rounding mode has other intrinsics.
    ("roundeven", |x| call("llvm.rint", x)),
    ("round", |x| {
        let whole = call("llvm.trunc", x);
        let rest = call("llvm.fabs", &[x[0].binary::<SubFOp>(whole)]);
        let step = rest.is(Oge, 0.5).select(whole.constant(1.0), 0.0);
        whole.binary::<AddFOp>(call("llvm.copysign", &[step, x[0]]))
    }),
];

/// The intrinsics that have the name of a function of C's library, and came after LLVM 15.
const LIBRARY: &str = "exp10 tan asin acos atan atan2 sinh cosh tanh ldexp";

/// Whether the intrinsic `stem` works on each lane alone, and has one type for all its values.
pub(super) fn is_lanewise(stem: &str) -> bool {
    let others = "sqrt ceil floor trunc rint nearbyint exp exp2 log log2 log10 sin cos pow maxnum \
        minnum fma fmuladd";
    let names = FORMULAS.iter().map(|row| row.0).chain(others.split(' ')).chain(LIBRARY.split(' '));
    names.filter(|&name| name != "ldexp").any(|name| name == stem)
}

/// Replaces a call of the intrinsic `stem`, if there is a way.
pub(super) fn expand(l: &mut Lowerer<'_>, stem: &str) -> Result<bool> {
    if let Some((_, formula)) = FORMULAS.iter().find(|row| row.0 == stem) {
        return replace(l, |_, x| Ok(Some(formula(x))));
    }
    let number = l.op.operands(l.ctx).get(1).and_then(|&it| constant::integer_of(l.ctx, it));
    match (stem, number) {
        ("is.fpclass", Some(classes)) => replace(l, |_, x| Ok(Some(has_class(x[0], classes)))),
        ("powi", Some(exponent)) => replace(l, |_, x| Ok(Some(power(x[0], exponent)))),
        ("fptosi.sat" | "fptoui.sat", _) => {
            let width = integer_width(l.ctx, element_type(l.ctx, l.result_type())).unwrap_or(1);
            replace(l, |_, x| Ok(Some(saturate(x[0], width, stem == "fptosi.sat"))))
        }
        ("sincos", _) => {
            let pair = l.result_type();
            replace(l, |b, x| {
                let both = [call("llvm.sin", x), call("llvm.cos", x)];
                Ok(Some(expand::composite::assemble(b, pair, &both)))
            })
        }
        ("modf", _) => {
            let pair = l.result_type();
            replace(l, |b, x| {
                let whole = call("llvm.trunc", x);
                let rest =
                    whole.is(Oeq, x[0]).select(whole.constant(0.0), x[0].binary::<SubFOp>(whole));
                let both = [call("llvm.copysign", &[rest, x[0]]), whole];
                Ok(Some(expand::composite::assemble(b, pair, &both)))
            })
        }
        ("lround" | "llround" | "lrint" | "llrint", _) => {
            let width = integer_width(l.ctx, element_type(l.ctx, l.result_type())).unwrap_or(1);
            let rounding = format!("llvm.{}", stem.trim_start_matches('l'));
            replace(l, |_, x| Ok(Some(call(&rounding, x).to_integer::<FPToSIOp>(width))))
        }
        ("ldexp", _) if l.env.target.is_gpu() => {
            on_scalars(l, |l, _| replace(l, |_, x| Ok(Some(scale(x[0], x[1])))))
        }
        ("frexp", _)
            if matches!(FloatKind::of(l.ctx, l.op.operand_type(l.ctx, 0)), Some(F32 | F64)) =>
        {
            let pair = l.result_type();
            let width =
                member(l.ctx, pair, 1).and_then(|ty| integer_width(l.ctx, ty)).unwrap_or(32);
            replace(l, |b, x| {
                let [fraction, exponent] = split(x[0]);
                Ok(Some(expand::composite::assemble(b, pair, &[fraction, exponent.signed(width)])))
            })
        }
        _ if !l.env.target.is_gpu() && LIBRARY.split(' ').any(|name| name == stem) => {
            on_scalars(l, |l, kind| {
                let name = [stem, if kind == F32 { "f" } else { "" }].concat();
                let (operands, ty) = (l.op.operands(l.ctx), l.result_type());
                let result =
                    l.call_library(&name, &operands, Some(ty), Effects::Any)?.result(l.ctx);
                expand::finish(l, &[result])
            })
        }
        _ => Ok(false),
    }
}

/// Applies `rule` to a call on `float` or `double`, or else takes a step toward one.
pub(super) fn on_scalars(
    l: &mut Lowerer<'_>,
    rule: impl FnOnce(&mut Lowerer<'_>, FloatKind) -> Result<bool>,
) -> Result<bool> {
    match float::result_kind(l) {
        Some(_) if Shape::of(l.ctx, l.result_type()).is_some() => scalarize(l),
        Some(kind @ (F32 | F64)) => rule(l, kind),
        Some(F16) => {
            let (template, single) = (Template::of(l), F32.ty(l.ctx));
            replace(l, |b, x| {
                let widen =
                    |&it| if Expr::float_kind(it).is_some() { it.in_format(F32) } else { it };
                let operands: Vec<_> = x.iter().map(widen).collect();
                Ok(Some(template.copy(b, &operands, single).in_format(F16)))
            })
        }
        _ => Ok(false),
    }
}

/// The bits of a float without its sign.
fn magnitude(float: Expr<'_>) -> Expr<'_> {
    let bits = float.bits();
    bits & (bits.constant(-1) >> 1)
}

/// These bits as a float of the type of `model`.
fn like<'b>(bits: Expr<'b>, model: Expr<'b>) -> Expr<'b> {
    bits.to_float::<BitcastOp>(model.float_kind().expect("the intrinsic takes floats"))
}

fn unless_nan<'b>(float: Expr<'b>, other: Expr<'b>) -> Expr<'b> {
    float.is(Uno, float).select(other, float)
}

fn has_class(float: Expr<'_>, classes: i128) -> Expr<'_> {
    let (size, infinity) = (magnitude(float), float.constant(f64::INFINITY).bits());
    // The exponent's lowest bit, and the bit below it.
    let normal = infinity & (infinity.constant(0) - infinity);
    let quiet = infinity | (normal >> 1);
    let mut found = size.is(Ult, 0);
    for class in (0..10).filter(|class| classes >> class & 1 != 0) {
        let has_size = match class {
            0 => size.is(Ugt, infinity) & size.is(Ult, quiet),
            1 => size.is(Uge, quiet),
            2 | 9 => size.is(Eq, infinity),
            3 | 8 => size.is(Uge, normal) & size.is(Ult, infinity),
            4 | 7 => size.is(Ugt, 0) & size.is(Ult, normal),
            _ => size.is(Eq, 0),
        };
        found = found
            | match class {
                ..2 => has_size,
                2..6 => has_size & float.bits().is(Slt, 0),
                _ => has_size & float.bits().is(Sge, 0),
            };
    }
    found
}

/// The bits of the fraction of a `float` or a `double`, and the bias of its exponent.
fn format_of(float: Expr<'_>) -> (i128, i128) {
    if float.float_kind() == Some(F32) { (23, 127) } else { (52, 1023) }
}

/// `float * 2^exponent`, in three products. The first two stay normal unless the result is zero,
/// so only the last rounds.
fn scale<'b>(mut float: Expr<'b>, exponent: Expr<'b>) -> Expr<'b> {
    let ((digits, bias), width) = (format_of(float), float.bits().width());
    let clamp = |number: Expr<'b>, least: i128, most: i128| {
        let number = number.is(Slt, least).select(number.constant(least), number);
        number.is(Sgt, most).select(number.constant(most), number)
    };
    let mut left =
        clamp(exponent.signed(exponent.width().max(32)), -4 * bias, 4 * bias).signed(width);
    for is_last in [false, false, true] {
        let step = match is_last {
            true => clamp(left, 1 - bias, bias),
            false => {
                let up = left.is(Sgt, bias).select(left.constant(bias), 0);
                left.is(Slt, 1 - bias).select(left.constant(digits + 2 - bias), up)
            }
        };
        (float, left) = (float.binary::<MulFOp>(like((step + bias) << digits, float)), left - step);
    }
    float
}

/// A fraction from 0.5 to 1, and the exponent. Zero, an infinity and a NaN stay, with 0.
fn split(float: Expr<'_>) -> [Expr<'_>; 2] {
    let (digits, bias) = format_of(float);
    let (size, field) = (magnitude(float), (2 * bias + 1) << digits);
    let is_subnormal = size.is(Ult, 1 << digits);
    let normal =
        is_subnormal.select(float.binary::<MulFOp>(2f64.powi(digits as i32)), float).bits();
    let stored = (normal & field) >> digits;
    let exponent = stored - is_subnormal.select(stored.constant(bias - 1 + digits), bias - 1);
    let fraction = like((normal & !field) | ((bias - 1) << digits), float);
    let stays = size.is(Eq, 0) | size.is(Uge, field);
    [stays.select(float, fraction), stays.select(exponent.constant(0), exponent)]
}

/// By repeated squaring, as llc does it.
fn power(base: Expr<'_>, exponent: i128) -> Expr<'_> {
    let (one, mut square, mut left) = (base.constant(1.0), base, exponent.unsigned_abs());
    let mut product = one;
    while left != 0 {
        if left & 1 != 0 {
            product = product.binary::<MulFOp>(square);
        }
        (square, left) = (square.binary::<MulFOp>(square), left >> 1);
    }
    if exponent < 0 { one.binary::<DivFOp>(product) } else { product }
}

fn saturate(float: Expr<'_>, width: u32, is_signed: bool) -> Expr<'_> {
    let limit = 2f64.powi((width - u32::from(is_signed)).min(2048).cast_signed());
    if !is_signed {
        let inside = float.to_integer::<FPToUIOp>(width);
        return float
            .is(Oge, limit)
            .select(inside.constant(-1), float.is(Ogt, 0.0).select(inside, 0));
    }
    let inside = float.to_integer::<FPToSIOp>(width);
    let largest = inside.constant(-1) >> 1;
    let clamped =
        float.is(Oge, limit).select(largest, float.is(Ole, -limit).select(largest ^ -1, inside));
    float.is(Uno, float).select(inside.constant(0), clamped)
}
