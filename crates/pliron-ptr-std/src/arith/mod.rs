//! Arithmetic on scalars, vectors and tensors, and `index.constant`.

mod cast;
mod flags;

use pliron_ptr_syntax::builtin::{
    IndexAttr, bool_type, constant_type, integer_value, same_shape, with_element,
};
use pliron_ptr_syntax::spec::rule::{FLOAT_LIKE, INTEGER_LIKE, Rule};

pub use cast::*;
pub use flags::*;

use crate::prelude::*;

const SAME: OpResult = OpResult::like("result", 0);
const TRUTH: OpResult = OpResult::inferred("result", truth_type);
const VALUE: Prop = Prop::field("value", key!("ptr_value"), &codec::ANY).required();
const INDEX_VALUE: Prop =
    Prop::field("value", key!("ptr_value"), &codec::Plain(|value| value.is::<IndexAttr>()))
        .required();

/// The type of comparing the first operand of `op`: `i1` in its shape.
#[doc(hidden)]
pub fn truth_type(ctx: &Context, op: Ptr<Operation>) -> Result<TypeHandle> {
    Ok(with_element(ctx, op.operand_type(ctx, 0), bool_type(ctx)))
}

const fn pair(spec: OpSpec, rule: Rule) -> OpSpec {
    spec.operands(&[Operand::one("lhs", rule), Operand::like("rhs", 0)])
        .results(&[SAME])
        .format("$lhs, $rhs attr-dict : type($lhs)")
}

const fn integer(spec: OpSpec) -> OpSpec {
    pair(spec, INTEGER_LIKE)
}

const fn wrapping(spec: OpSpec) -> OpSpec {
    integer(spec).props(&[OVERFLOW]).format("$lhs, $rhs $overflowFlags attr-dict : type($lhs)")
}

const fn exact(spec: OpSpec) -> OpSpec {
    integer(spec).props(&[EXACT]).format("$lhs, $rhs $isExact attr-dict : type($lhs)")
}

const fn extended(spec: OpSpec) -> OpSpec {
    integer(spec).results(&[OpResult::like("low", 0), OpResult::like("high", 0)])
}

const fn float(spec: OpSpec) -> OpSpec {
    pair(spec, FLOAT_LIKE).props(&[FAST_MATH]).format("$lhs, $rhs $fastmath attr-dict : type($lhs)")
}

/// Defines ops that are told apart by their name and family alone.
macro_rules! family {
    ($($family:ident $signature:tt [$($name:ident = $id:literal as $mlir:literal, $doc:literal;)+])+) => {
        pliron_ptr_syntax::define_ops! {$($(
            #[doc = concat!("`", $mlir, "`: ", $doc)]
            $name = $id as $mlir $signature => |spec| $family(spec);
        )+)+}
    };
}
use family;

#[rustfmt::skip]
family! {
    wrapping { new(lhs, rhs) -> result; with_overflow(overflow_flags: Overflow) } [
        AddIOp = "ptr_arith.addi" as "arith.addi", "the sum.";
        SubIOp = "ptr_arith.subi" as "arith.subi", "the difference.";
        MulIOp = "ptr_arith.muli" as "arith.muli", "the product.";
        ShLIOp = "ptr_arith.shli" as "arith.shli", "a shift to the left.";
    ]
    exact { new(lhs, rhs) -> result; with_exact(is_exact: bool) } [
        DivSIOp = "ptr_arith.divsi" as "arith.divsi", "the signed quotient, toward zero.";
        DivUIOp = "ptr_arith.divui" as "arith.divui", "the unsigned quotient.";
        ShRSIOp = "ptr_arith.shrsi" as "arith.shrsi", "a shift to the right that keeps the sign.";
        ShRUIOp = "ptr_arith.shrui" as "arith.shrui", "a shift to the right that brings in zeros.";
    ]
    integer { new(lhs, rhs) -> result } [
        CeilDivSIOp = "ptr_arith.ceildivsi" as "arith.ceildivsi", "the signed quotient, rounded up.";
        CeilDivUIOp = "ptr_arith.ceildivui" as "arith.ceildivui", "the unsigned quotient, rounded up.";
        FloorDivSIOp = "ptr_arith.floordivsi" as "arith.floordivsi", "the signed quotient, rounded down.";
        RemSIOp = "ptr_arith.remsi" as "arith.remsi", "the signed remainder.";
        RemUIOp = "ptr_arith.remui" as "arith.remui", "the unsigned remainder.";
        AndIOp = "ptr_arith.andi" as "arith.andi", "the bits in both.";
        OrIOp = "ptr_arith.ori" as "arith.ori", "the bits in either.";
        XOrIOp = "ptr_arith.xori" as "arith.xori", "the bits in just one.";
        MaxSIOp = "ptr_arith.maxsi" as "arith.maxsi", "the signed maximum.";
        MaxUIOp = "ptr_arith.maxui" as "arith.maxui", "the unsigned maximum.";
        MinSIOp = "ptr_arith.minsi" as "arith.minsi", "the signed minimum.";
        MinUIOp = "ptr_arith.minui" as "arith.minui", "the unsigned minimum.";
    ]
    extended { new(lhs, rhs) -> low, high } [
        MulSIExtendedOp = "ptr_arith.mulsi_extended" as "arith.mulsi_extended", "both halves of the signed product.";
        MulUIExtendedOp = "ptr_arith.mului_extended" as "arith.mului_extended", "both halves of the unsigned product.";
    ]
    float { new(lhs, rhs) -> result; with_fast_math(fast_math: FastMath) } [
        AddFOp = "ptr_arith.addf" as "arith.addf", "the sum.";
        SubFOp = "ptr_arith.subf" as "arith.subf", "the difference.";
        MulFOp = "ptr_arith.mulf" as "arith.mulf", "the product.";
        DivFOp = "ptr_arith.divf" as "arith.divf", "the quotient.";
        RemFOp = "ptr_arith.remf" as "arith.remf", "the remainder.";
        MaximumFOp = "ptr_arith.maximumf" as "arith.maximumf", "the maximum; a NaN wins.";
        MinimumFOp = "ptr_arith.minimumf" as "arith.minimumf", "the minimum; a NaN wins.";
        MaxNumFOp = "ptr_arith.maxnumf" as "arith.maxnumf", "the maximum; a NaN loses.";
        MinNumFOp = "ptr_arith.minnumf" as "arith.minnumf", "the minimum; a NaN loses.";
    ]
}

define_ops! {
    /// `%c = arith.constant 1 : i32`
    ConstantOp = "ptr_arith.constant" as "arith.constant" { (value: AttrObj) -> result } => |spec| spec
        .props(&[VALUE])
        .results(&[OpResult::inferred("result", |ctx, op| {
            let ty = VALUE.with(ctx, op, |value| constant_type(ctx, value)).flatten();
            ty.filter(|&ty| INTEGER_LIKE.allows(ctx, ty) || FLOAT_LIKE.allows(ctx, ty))
                .ok_or_else(|| error!("must have a signless integer, an index, a float, or dense elements of those for its value"))
        })])
        .format("attr-dict $value");

    /// `%c = index.constant 1`
    IndexConstantOp = "ptr_index.constant" as "index.constant"
        { new(value: IndexAttr) -> result } => |spec| spec
        .props(&[INDEX_VALUE])
        .results(&[OpResult::inferred("result", |ctx, _| Ok(index_type(ctx)))])
        .custom(
            |p, op| {
                p.attr_dict(op)?;
                let value = p.number_of(index_type(p.ctx))?;
                p.attr_dict(op.set(p.ctx, &INDEX_VALUE, value))
            },
            |p, op| _ = INDEX_VALUE.with(p.ctx, op, |value| _ = p.attr_dict(op, &[&INDEX_VALUE]).text(" ").number_of(value)),
        );

    /// `arith.negf`: the number with the other sign.
    NegFOp = "ptr_arith.negf" as "arith.negf"
        { new(value) -> result; with_fast_math(fast_math: FastMath) } => |spec| float(spec)
        .operands(&[Operand::one("value", FLOAT_LIKE)])
        .format("$value $fastmath attr-dict : type($value)");

    /// `arith.addui_extended`: the sum, and whether it wrapped.
    AddUIExtendedOp = "ptr_arith.addui_extended" as "arith.addui_extended"
        { new(lhs, rhs) -> sum, overflow } => |spec| integer(spec)
        .results(&[OpResult::like("sum", 0), OpResult::inferred("overflow", truth_type)])
        .format("$lhs, $rhs attr-dict : type($sum), type($overflow)");

    /// `%less = arith.cmpi slt, %a, %b : i32`
    CmpIOp = "ptr_arith.cmpi" as "arith.cmpi"
        { new(predicate: IntegerPredicate, lhs, rhs) -> result } => |spec| integer(spec)
        .results(&[TRUTH]).props(&[INTEGER_PREDICATE]).format("$predicate, $lhs, $rhs attr-dict : type($lhs)");

    /// `%less = arith.cmpf olt, %a, %b : f32`
    CmpFOp = "ptr_arith.cmpf" as "arith.cmpf"
        { new(predicate: FloatPredicate, lhs, rhs) -> result; with_fast_math(fast_math: FastMath) } => |spec| float(spec)
        .results(&[TRUTH]).props(&[FLOAT_PREDICATE, FAST_MATH]).format("$predicate, $lhs, $rhs $fastmath attr-dict : type($lhs)");

    /// `%c = arith.select %condition, %a, %b : i32`
    SelectOp = "ptr_arith.select" as "arith.select"
        { new(condition, then, otherwise) -> result } => |spec| select(spec).custom(parse_select, print_select);
}

/// The operands, result and checks that every dialect's select has.
#[doc(hidden)]
pub const fn select(spec: OpSpec) -> OpSpec {
    spec.operands(&[
        Operand::one("condition", rule::BOOL_LIKE),
        Operand::one("then", rule::ANY),
        Operand::like("otherwise", 1),
    ])
    .results(&[OpResult::like("result", 1)])
    .verifier(|ctx, op| {
        let (condition, ty) = (op.operand_type(ctx, 0), op.result_type(ctx));
        ensure!(
            is_bool(ctx, condition) || same_shape(ctx, condition, ty),
            "has a condition of type {}, whose shape is not that of {}",
            show(ctx, condition),
            show(ctx, ty)
        );
        Ok(())
    })
}

fn parse_select(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let operands = p.operands()?;
    p.attr_dict(op)?;
    p.expect(":")?;
    let first = p.ty()?;
    let (condition, ty) = if p.eat(",") { (first, p.ty()?) } else { (bool_type(p.ctx), first) };
    op.operands(&p.all_typed_as(&operands, &[condition, ty, ty])?);
    Ok(())
}

fn print_select(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    let types = [op.operand_type(ctx, 0), op.result_type(ctx)];
    p.text(" ")
        .values(&op.operands(ctx))
        .attr_dict(op, &[])
        .text(" : ")
        .types(&types[usize::from(is_bool(ctx, types[0]))..]);
}

/// The op `T` of this dialect on `operands`, with no flags.
pub fn apply<T: Op>(ctx: &mut Context, operands: &[Value]) -> T {
    OpBuilder::new::<T>().operands(operands).build_as(ctx)
}

/// The value of an `arith.constant`, `index.constant` or `builtin.constant`.
pub fn constant_value(ctx: &Context, op: Ptr<Operation>) -> Option<AttrObj> {
    if let Some(builtin) = Operation::get_op::<pliron::builtin::ops::ConstantOp>(op, ctx) {
        return Some(builtin.get_attr_builtin_constant_value(ctx)?.clone());
    }
    (Operation::is_op::<ConstantOp>(op, ctx) || Operation::is_op::<IndexConstantOp>(op, ctx))
        .then(|| VALUE.get_any(ctx, op))?
}

/// The integer that `value` is, if a constant defines it.
pub fn constant_integer(ctx: &Context, value: Value) -> Option<i128> {
    integer_value(ctx, &*constant_value(ctx, value.defining_op()?)?)
}

impl ConstantOp {
    /// The constant `value`.
    pub fn new(ctx: &mut Context, value: impl Into<AttrObj>) -> Self {
        let value = value.into();
        OpBuilder::new::<Self>()
            .results(constant_type(ctx, &*value).as_slice())
            .set(ctx, &VALUE, value)
            .build_as(ctx)
    }
}
