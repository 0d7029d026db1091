//! The `math` dialect, on scalars, vectors and tensors.
//!
//! A back end lowers the ops that are a [`Function`]. The others are expanded into those and `arith`.

mod expand;
mod function;

use pliron_ptr::derive_interfaces;
use pliron_ptr::flow::Pure;
use pliron_ptr::opts::Deterministic;
use pliron_ptr_syntax::builtin::same_shape;
use pliron_ptr_syntax::spec::rule::{FLOAT_LIKE, INTEGER_LIKE};

pub use function::Function;

use crate::arith::{FAST_MATH, FastMath, truth_type};
use crate::prelude::*;

const SAME: &[OpResult] = &[OpResult::like("result", 0)];

const fn unary(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::one("value", FLOAT_LIKE)])
        .results(SAME)
        .props(&[FAST_MATH])
        .format("$value $fastmath attr-dict : type($value)")
}

const fn binary(spec: OpSpec) -> OpSpec {
    unary(spec)
        .operands(&[Operand::one("lhs", FLOAT_LIKE), Operand::like("rhs", 0)])
        .format("$lhs, $rhs $fastmath attr-dict : type($lhs)")
}

const fn class(spec: OpSpec) -> OpSpec {
    unary(spec)
        .results(&[OpResult::inferred("result", truth_type)])
        .format("$value attr-dict : type($value)")
}

const fn integer(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::one("value", INTEGER_LIKE)])
        .results(SAME)
        .format("$value attr-dict : type($value)")
}

/// Attaches what holds of ops that compute their results from their operands and nothing else.
macro_rules! computations {
    ($($op:ty),+) => {
        $crate::pliron_ptr::derive_interfaces!(effects for $($op),+);
        attach!($($op)|+ => Pure, $($op)|+ => Deterministic);
    };
}
pub(crate) use computations;

/// Defines ops of one result that are told apart by their name and family alone.
macro_rules! families {
    ($($family:ident $count:tt $signature:tt [$($name:ident = $id:literal as $mlir:literal, $doc:literal;)+])+) => {$(
        define_ops! {$(
            #[doc = concat!("`", $mlir, "`: ", $doc)]
            $name = $id as $mlir $signature => |spec| $family(spec);
        )+}
        derive_interfaces!(operands = $count for $($name),+);
        derive_interfaces!(results = 1 for $($name),+);
        computations!($($name),+);
    )+};
}

#[rustfmt::skip]
families! {
    unary 1 { new(value) -> result; with_fast_math(fast_math: FastMath) } [
        AbsFOp = "ptr_math.absf" as "math.absf", "the magnitude.";
        CeilOp = "ptr_math.ceil" as "math.ceil", "the next whole number up.";
        FloorOp = "ptr_math.floor" as "math.floor", "the next whole number down.";
        TruncOp = "ptr_math.trunc" as "math.trunc", "the next whole number toward zero.";
        RoundOp = "ptr_math.round" as "math.round", "the nearest whole number, or the one further from zero.";
        RoundEvenOp = "ptr_math.roundeven" as "math.roundeven", "the nearest whole number, or the even one of two.";
        SqrtOp = "ptr_math.sqrt" as "math.sqrt", "the square root.";
        RsqrtOp = "ptr_math.rsqrt" as "math.rsqrt", "the reciprocal of the square root.";
        CbrtOp = "ptr_math.cbrt" as "math.cbrt", "the cube root.";
        ExpOp = "ptr_math.exp" as "math.exp", "`e^x`.";
        Exp2Op = "ptr_math.exp2" as "math.exp2", "`2^x`.";
        ExpM1Op = "ptr_math.expm1" as "math.expm1", "`e^x - 1`, which keeps its digits near 0.";
        LogOp = "ptr_math.log" as "math.log", "the natural logarithm.";
        Log2Op = "ptr_math.log2" as "math.log2", "the logarithm to base 2.";
        Log10Op = "ptr_math.log10" as "math.log10", "the logarithm to base 10.";
        Log1pOp = "ptr_math.log1p" as "math.log1p", "`log(1 + x)`, which keeps its digits near 0.";
        SinOp = "ptr_math.sin" as "math.sin", "the sine.";
        CosOp = "ptr_math.cos" as "math.cos", "the cosine.";
        TanOp = "ptr_math.tan" as "math.tan", "the tangent.";
        AsinOp = "ptr_math.asin" as "math.asin", "the inverse sine.";
        AcosOp = "ptr_math.acos" as "math.acos", "the inverse cosine.";
        AtanOp = "ptr_math.atan" as "math.atan", "the inverse tangent.";
        SinhOp = "ptr_math.sinh" as "math.sinh", "the hyperbolic sine.";
        CoshOp = "ptr_math.cosh" as "math.cosh", "the hyperbolic cosine.";
        TanhOp = "ptr_math.tanh" as "math.tanh", "the hyperbolic tangent.";
        AsinhOp = "ptr_math.asinh" as "math.asinh", "the inverse hyperbolic sine.";
        AcoshOp = "ptr_math.acosh" as "math.acosh", "the inverse hyperbolic cosine.";
        AtanhOp = "ptr_math.atanh" as "math.atanh", "the inverse hyperbolic tangent.";
        ErfOp = "ptr_math.erf" as "math.erf", "the error function.";
        ErfcOp = "ptr_math.erfc" as "math.erfc", "`1 - erf(x)`, which keeps its digits for large `x`.";
    ]
    binary 2 { new(lhs, rhs) -> result; with_fast_math(fast_math: FastMath) } [
        CopySignOp = "ptr_math.copysign" as "math.copysign", "the magnitude of `lhs` with the sign of `rhs`.";
        PowFOp = "ptr_math.powf" as "math.powf", "the power.";
        Atan2Op = "ptr_math.atan2" as "math.atan2", "the angle of the point whose y is `lhs` and whose x is `rhs`.";
    ]
    class 1 { new(value) -> result; with_fast_math(fast_math: FastMath) } [
        IsFiniteOp = "ptr_math.isfinite" as "math.isfinite", "whether it is neither infinite nor a NaN.";
        IsInfOp = "ptr_math.isinf" as "math.isinf", "whether it is infinite.";
        IsNaNOp = "ptr_math.isnan" as "math.isnan", "whether it is a NaN.";
        IsNormalOp = "ptr_math.isnormal" as "math.isnormal", "whether it is finite, and neither zero nor subnormal.";
    ]
    integer 1 { new(value) -> result } [
        AbsIOp = "ptr_math.absi" as "math.absi", "the magnitude. That of the least integer is itself.";
        CountLeadingZerosOp = "ptr_math.ctlz" as "math.ctlz", "the number of zeros above the highest one.";
        CountTrailingZerosOp = "ptr_math.cttz" as "math.cttz", "the number of zeros below the lowest one.";
        CtPopOp = "ptr_math.ctpop" as "math.ctpop", "the number of ones.";
    ]
}

define_ops! {
    /// `%r = math.fma %a, %b, %c : f32`: `a * b + c`, rounded once.
    FmaOp = "ptr_math.fma" as "math.fma"
        { new(a, b, c) -> result; with_fast_math(fast_math: FastMath) } => |spec| unary(spec)
        .operands(&[Operand::one("a", FLOAT_LIKE), Operand::like("b", 0), Operand::like("c", 0)])
        .format("$a, $b, $c $fastmath attr-dict : type($a)");

    /// `%r = math.clampf %value to [%min, %max] : f32`. A NaN among the three wins.
    ClampFOp = "ptr_math.clampf" as "math.clampf"
        { new(value, min, max) -> result; with_fast_math(fast_math: FastMath) } => |spec| unary(spec)
        .operands(&[Operand::one("value", FLOAT_LIKE), Operand::like("min", 0), Operand::like("max", 0)])
        .format("$value to [$min, $max] $fastmath attr-dict : type($value)");

    /// `%sin, %cos = math.sincos %value : f32`
    SincosOp = "ptr_math.sincos" as "math.sincos"
        { new(value) -> sin, cos; with_fast_math(fast_math: FastMath) } => |spec| unary(spec)
        .results(&[OpResult::like("sin", 0), OpResult::like("cos", 0)]);

    /// `%r = math.fpowi %lhs, %rhs : f32, i32`: a float to the power of a signed integer.
    FPowIOp = "ptr_math.fpowi" as "math.fpowi"
        { new(lhs, rhs) -> result; with_fast_math(fast_math: FastMath) } => |spec| unary(spec)
        .operands(&[Operand::one("lhs", FLOAT_LIKE), Operand::one("rhs", INTEGER_LIKE)])
        .format("$lhs, $rhs $fastmath attr-dict : type($lhs), type($rhs)")
        .verifier(|ctx, op| {
            let fits = same_shape(ctx, op.operand_type(ctx, 0), op.operand_type(ctx, 1));
            ensure!(fits, "needs a base and an exponent of one shape");
            Ok(())
        });

    /// `%r = math.ipowi %lhs, %rhs : i32`: the signed power, rounded toward zero. It wraps.
    IPowIOp = "ptr_math.ipowi" as "math.ipowi" { new(lhs, rhs) -> result } => |spec| spec
        .operands(&[Operand::one("lhs", INTEGER_LIKE), Operand::like("rhs", 0)])
        .results(SAME)
        .format("$lhs, $rhs attr-dict : type($lhs)");
}

computations!(FmaOp, ClampFOp, SincosOp, FPowIOp, IPowIOp);
derive_interfaces!(operands = 1 for SincosOp);
derive_interfaces!(operands = 2 for FPowIOp, IPowIOp);
derive_interfaces!(operands = 3 for FmaOp, ClampFOp);
derive_interfaces!(results = 1 for FmaOp, ClampFOp, FPowIOp, IPowIOp);
derive_interfaces!(results = 2 for SincosOp);
