//! Casts between numbers.

use std::cmp::Ordering;

use pliron_ptr_syntax::builtin::same_shape;
use pliron_ptr_syntax::spec::rule::{FLOAT_LIKE, INTEGER_LIKE, Rule, SIGNLESS_LIKE};

use super::{FAST_MATH, FastMath, OVERFLOW, Overflow, ROUNDING, RoundingMode, family};
use crate::prelude::*;

/// The operand, result, format and check that every dialect's cast has: it keeps the shape.
#[doc(hidden)]
pub const fn cast(spec: OpSpec, from: Rule, to: Rule) -> OpSpec {
    spec.operands(&[Operand::one("value", from)])
        .results(&[OpResult::one("result", to)])
        .format("$value attr-dict : type($value) to type($result)")
        .verifier(|ctx, op| check_cast(ctx, op, "", |_, _| true))
}

/// A [`cast`] to a wider type of the same kind.
#[doc(hidden)]
pub const fn widening(spec: OpSpec, kind: Rule) -> OpSpec {
    cast(spec, kind, kind)
        .verifier(|ctx, op| check_widths(ctx, op, "the result must be wider", Ordering::Less))
}

/// A [`cast`] to a narrower type of the same kind.
#[doc(hidden)]
pub const fn narrowing(spec: OpSpec, kind: Rule) -> OpSpec {
    cast(spec, kind, kind)
        .verifier(|ctx, op| check_widths(ctx, op, "the result must be narrower", Ordering::Greater))
}

/// The width of an integer or float.
#[doc(hidden)]
pub fn number_width(ctx: &Context, ty: TypeHandle) -> Option<u32> {
    integer_width(ctx, ty).or_else(|| FloatKind::of(ctx, ty).map(FloatKind::width))
}

fn check_cast(
    ctx: &Context,
    op: Ptr<Operation>,
    rule: &str,
    holds: impl Fn(TypeHandle, TypeHandle) -> bool,
) -> Result<()> {
    let (from, to) = (op.operand_type(ctx, 0), op.result_type(ctx));
    let rule = if same_shape(ctx, from, to) {
        Some(rule).filter(|_| !holds(element_type(ctx, from), element_type(ctx, to)))
    } else {
        Some("the shapes differ")
    };
    ensure!(
        rule.is_none(),
        "cannot cast {} to {}: {}",
        show(ctx, from),
        show(ctx, to),
        rule.unwrap_or_default()
    );
    Ok(())
}

fn check_widths(ctx: &Context, op: Ptr<Operation>, rule: &str, wanted: Ordering) -> Result<()> {
    check_cast(ctx, op, rule, |from, to| {
        number_width(ctx, from)
            .zip(number_width(ctx, to))
            .is_some_and(|(from, to)| from.cmp(&to) == wanted)
    })
}

const fn extend(spec: OpSpec) -> OpSpec {
    widening(spec, SIGNLESS_LIKE)
}

const fn truncate(spec: OpSpec) -> OpSpec {
    narrowing(spec, SIGNLESS_LIKE)
        .props(&[OVERFLOW])
        .format("$value $overflowFlags attr-dict : type($value) to type($result)")
}

const fn extend_float(spec: OpSpec) -> OpSpec {
    widening(spec, FLOAT_LIKE)
        .props(&[FAST_MATH])
        .format("$value $fastmath attr-dict : type($value) to type($result)")
}

const fn truncate_float(spec: OpSpec) -> OpSpec {
    narrowing(spec, FLOAT_LIKE)
        .props(&[ROUNDING, FAST_MATH])
        .format("$value {$roundingmode}? $fastmath attr-dict : type($value) to type($result)")
}

/// A [`cast`] from integers to floats.
#[doc(hidden)]
pub const fn to_float(spec: OpSpec) -> OpSpec {
    cast(spec, SIGNLESS_LIKE, FLOAT_LIKE)
}

/// A [`cast`] from floats to integers.
#[doc(hidden)]
pub const fn to_integer(spec: OpSpec) -> OpSpec {
    cast(spec, FLOAT_LIKE, SIGNLESS_LIKE)
}

const fn index(spec: OpSpec) -> OpSpec {
    cast(spec, INTEGER_LIKE, INTEGER_LIKE).verifier(|ctx, op| {
        check_cast(ctx, op, "just one must be `index`", |from, to| {
            is_index(ctx, from) != is_index(ctx, to)
        })
    })
}

const fn same_bits(spec: OpSpec) -> OpSpec {
    cast(spec, rule::ANY, rule::ANY).verifier(|ctx, op| {
        check_widths(ctx, op, "both must be integers or floats of one width", Ordering::Equal)
    })
}

#[rustfmt::skip]
family! {
    extend { new(value, ty: type) -> result } [
        ExtSIOp = "ptr_arith.extsi" as "arith.extsi", "widens, keeping the sign.";
        ExtUIOp = "ptr_arith.extui" as "arith.extui", "widens with zeros.";
    ]
    truncate { new(value, ty: type) -> result; with_overflow(overflow_flags: Overflow) } [
        TruncIOp = "ptr_arith.trunci" as "arith.trunci", "keeps the low bits.";
    ]
    extend_float { new(value, ty: type) -> result; with_fast_math(fast_math: FastMath) } [
        ExtFOp = "ptr_arith.extf" as "arith.extf", "widens a float.";
    ]
    truncate_float { new(value, ty: type) -> result; with_fast_math(fast_math: FastMath); with_rounding(rounding_mode: Option<RoundingMode>) } [
        TruncFOp = "ptr_arith.truncf" as "arith.truncf", "rounds to a narrower float.";
    ]
    to_float { new(value, ty: type) -> result } [
        SIToFPOp = "ptr_arith.sitofp" as "arith.sitofp", "from a signed integer.";
        UIToFPOp = "ptr_arith.uitofp" as "arith.uitofp", "from an unsigned integer.";
    ]
    to_integer { new(value, ty: type) -> result } [
        FPToSIOp = "ptr_arith.fptosi" as "arith.fptosi", "to a signed integer, toward zero.";
        FPToUIOp = "ptr_arith.fptoui" as "arith.fptoui", "to an unsigned integer, toward zero.";
    ]
    index { new(value, ty: type) -> result } [
        IndexCastOp = "ptr_arith.index_cast" as "arith.index_cast", "to or from `index`, keeping the sign.";
        IndexCastUIOp = "ptr_arith.index_castui" as "arith.index_castui", "to or from `index`, with zeros.";
    ]
    same_bits { new(value, ty: type) -> result } [
        BitcastOp = "ptr_arith.bitcast" as "arith.bitcast", "the same bits as another type.";
    ]
}
