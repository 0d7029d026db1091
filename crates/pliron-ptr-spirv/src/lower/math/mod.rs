//! The [functions](Function) of `math`.
//!
//! GLSL.std.450 has no elementary function of an `f64`, and promises little of those of an `f32`: a
//! sine may be off by 2^-11, and a power of a negative number is undefined. So most functions are
//! formulas of sums, products and quotients, written once for both formats. They give C's results
//! for zeros, infinities and NaNs, and do not count on a fused multiply-add.

mod exponential;
mod real;
mod trigonometric;

use pliron_ptr_std::arith::FloatPredicate::{Oeq, Oge, Olt};
use pliron_ptr_std::arith::{FAST_MATH, FastMath};
use pliron_ptr_std::expand::Expr;
use pliron_ptr_std::math::{Function, *};
use pliron_ptr_syntax::builtin::FloatKind::{F16, F32, F64};
use tracel_rspirv::spirv::{Decoration, GLOp, Op};

use self::real::Real;
use super::scalars::values;
use super::{Lowerer, Lowering, Scalar};
use crate::dialect::decoration::key;
use crate::prelude::*;

attach! {
    AbsFOp | CopySignOp | FmaOp | SqrtOp | RsqrtOp | CbrtOp | CeilOp | FloorOp | TruncOp | RoundOp
    | RoundEvenOp | ExpOp | Exp2Op | ExpM1Op | PowFOp | ErfOp | ErfcOp | LogOp | Log2Op | Log10Op
    | Log1pOp | SinOp | CosOp | TanOp | AsinOp | AcosOp | AtanOp | Atan2Op | SinhOp | CoshOp | TanhOp
    | AsinhOp | AcoshOp | AtanhOp | CountLeadingZerosOp | CountTrailingZerosOp | CtPopOp => Lowering(lower),
}

/// The instruction that computes a function of floats, if it is good enough for these flags.
fn instruction(name: &str, format: FloatKind, flags: FastMath) -> Option<GLOp> {
    let (code, is_exact, takes_doubles) = match name {
        "fabs" => (GLOp::FAbs, true, true),
        "floor" => (GLOp::Floor, true, true),
        "ceil" => (GLOp::Ceil, true, true),
        "trunc" => (GLOp::Trunc, true, true),
        "roundeven" => (GLOp::RoundEven, true, true),
        "fma" => (GLOp::Fma, true, true),
        "sqrt" => (GLOp::Sqrt, false, true),
        "rsqrt" => (GLOp::InverseSqrt, false, true),
        "exp" => (GLOp::Exp, false, false),
        "exp2" => (GLOp::Exp2, false, false),
        "log" => (GLOp::Log, false, false),
        "log2" => (GLOp::Log2, false, false),
        "sin" => (GLOp::Sin, false, false),
        "cos" => (GLOp::Cos, false, false),
        "tan" => (GLOp::Tan, false, false),
        _ => return None,
    };
    let may_approximate = flags.contains(FastMath::AFN);
    let is_enough = match format {
        F16 => may_approximate,
        F32 => is_exact || may_approximate,
        F64 => takes_doubles && (is_exact || may_approximate),
        _ => false,
    };
    is_enough.then_some(code)
}

fn lower(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let function = Function::of(l.ctx, op).expect("the model is attached to functions");
    let (name, flags) = (function.name(), FAST_MATH.value::<FastMath>(l.ctx, op));
    let leaf = l.operand_leaf(op, 0);
    let (format, width) = (FloatKind::of(l.ctx, leaf), l.precision(leaf));
    let code = format.and_then(|format| instruction(name, format, flags));
    // An `index` takes part in a formula as the integer that it is.
    let leaf = if format.is_some() { leaf } else { l.int(width) };
    l.each_lane(op, |l, operands| {
        let operands = values(operands);
        Ok(Scalar::from(match code {
            Some(code) => {
                l.float_widths.insert(width);
                let result = l.same(code, &operands);
                if let Some(op) = result.defining_op().filter(|_| code == GLOp::Fma) {
                    let fixed = key(Decoration::NoContraction);
                    ir::edit_attributes(l.ctx, op, |all| all.insert(fixed, UnitAttr));
                }
                result
            }
            // Vulkan counts the bits of 32-bit integers only. Each search gives -1 for 0.
            None if format.is_none() && width == 32 => match name {
                "ctpop" => l.same(Op::BitCount, &operands),
                "cttz" => {
                    let terms = [l.same(GLOp::FindILsb, &operands), l.like(operands[0], 32)];
                    l.same(GLOp::UMin, &terms)
                }
                _ => {
                    let terms = [l.like(operands[0], 31), l.same(GLOp::FindUMsb, &operands)];
                    l.same(Op::ISub, &terms)
                }
            },
            None => l.formula(leaf, &operands, |x| {
                let own = matches!(format, Some(F32 | F64)).then(|| formula(name, x)).flatten();
                own.map_or_else(|| function.formula(x, flags), |result| result.0)
            })?,
        }))
    })
}

/// A function of an `f32` or `f64`, unless it is left to [`Function::formula`].
fn formula<'b>(name: &str, operands: &[Expr<'b>]) -> Option<Real<'b>> {
    let (x, last) = (Real(operands[0]), Real(operands[operands.len() - 1]));
    Some(match name {
        "round" => {
            let whole = x.apply::<TruncOp>();
            (whole + x.of(1.0).with_sign_of(x)).when((x - whole).abs().is(Oge, 0.5), whole)
        }
        // The instructions are undefined below 0, and the second at 0 too.
        "sqrt" => x.of(f64::NAN).when(x.is(Olt, 0.0), x.approximate::<SqrtOp>()),
        "rsqrt" => {
            let root = x.of(f64::NAN).when(x.is(Olt, 0.0), x.approximate::<RsqrtOp>());
            x.of(f64::INFINITY).with_sign_of(x).when(x.is(Oeq, 0.0), root)
        }
        "cbrt" => exponential::cbrt(x),
        "exp" => exponential::exp(x),
        "exp2" => exponential::exp2(x),
        "expm1" => exponential::expm1(x),
        "pow" => exponential::pow(x, last),
        "log" => exponential::log(x),
        "log2" => exponential::log2(x),
        "log10" => exponential::log10(x),
        "log1p" => exponential::log1p(x),
        "sinh" => exponential::sinh(x),
        "cosh" => exponential::cosh(x),
        "tanh" => exponential::tanh(x),
        "asinh" => exponential::asinh(x),
        "acosh" => exponential::acosh(x),
        "atanh" => exponential::atanh(x),
        "erf" => exponential::erf(x),
        "erfc" => exponential::erfc(x),
        "sin" => trigonometric::sin(x),
        "cos" => trigonometric::cos(x),
        "tan" => trigonometric::tan(x),
        "asin" => trigonometric::atan2(x, trigonometric::other_leg(x)),
        "acos" => trigonometric::atan2(trigonometric::other_leg(x), x),
        "atan" => trigonometric::atan2(x, x.of(1.0)),
        "atan2" => trigonometric::atan2(x, last),
        _ => return None,
    })
}
