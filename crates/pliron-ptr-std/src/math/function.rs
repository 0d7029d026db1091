//! The `math` ops that a back end lowers, and their formulas for the types that it lacks them in.

use pliron_ptr_syntax::builtin::FloatKind::F32;

use super::expand::{apply, replace};
use super::*;
use crate::arith::FloatPredicate::One;
use crate::arith::IntegerPredicate::{Eq, Slt};
use crate::arith::{AddFOp, BitcastOp, DivFOp, MulFOp, SubFOp};
use crate::expand::Expr;
use crate::prelude::*;

/// The [model] of an op that is an instruction or a function of a library. Its operands and its
/// result have one type.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    name: &'static str,
    spec: &'static OpSpec,
}

impl model::Model for Function {}

macro_rules! functions {
    ($($op:ident $name:literal)+) => {
        attach!($($op => Function { name: $name, spec: $op::SPEC }),+);
    };
}

functions! {
    AbsFOp "fabs" CopySignOp "copysign" FmaOp "fma" SqrtOp "sqrt" RsqrtOp "rsqrt" CbrtOp "cbrt"
    CeilOp "ceil" FloorOp "floor" TruncOp "trunc" RoundOp "round" RoundEvenOp "roundeven"
    ExpOp "exp" Exp2Op "exp2" ExpM1Op "expm1" PowFOp "pow" ErfOp "erf" ErfcOp "erfc"
    LogOp "log" Log2Op "log2" Log10Op "log10" Log1pOp "log1p"
    SinOp "sin" CosOp "cos" TanOp "tan" AsinOp "asin" AcosOp "acos" AtanOp "atan" Atan2Op "atan2"
    SinhOp "sinh" CoshOp "cosh" TanhOp "tanh" AsinhOp "asinh" AcoshOp "acosh" AtanhOp "atanh"
    CountLeadingZerosOp "ctlz" CountTrailingZerosOp "cttz" CtPopOp "ctpop"
}

impl Function {
    /// The function that `op` computes, if it is one.
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Option<Self> {
        model::of_op(ctx, op).copied()
    }

    /// Its name in C, such as `fabs` or `pow`, or else in LLVM.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// How many operands it takes.
    pub fn arity(self) -> usize {
        self.spec.operand_count().expect("a function's operands are fixed")
    }

    /// Replaces the rewriter's op, which computes this function, by its [formula](Self::formula).
    pub fn expand(self, rewriter: &mut Rewriter<'_>) -> Result<()> {
        replace(rewriter, |x, flags| vec![self.formula(x, flags)])
    }

    /// The function in terms of simpler ones, for a back end that lacks it in this type:
    ///
    /// - A count of bits is put together from counts of 32 bits.
    /// - `fabs` and `copysign` work on the bits.
    /// - A float of 16 bits is computed in `f32`, and rounded.
    /// - `rsqrt` is a division by `sqrt`.
    ///
    /// # Panics
    /// If none of these applies.
    pub fn formula<'b>(self, x: &[Expr<'b>], flags: FastMath) -> Expr<'b> {
        let Some(format) = x[0].float_kind() else { return self.count(x[0]) };
        let sign = 1i128 << (format.width() - 1);
        let magnitude = || x[0].bits() & sign.wrapping_sub(1);
        match self.name {
            "fabs" => magnitude().to_float::<BitcastOp>(format),
            "copysign" => (magnitude() | (x[1].bits() & sign)).to_float::<BitcastOp>(format),
            "fma" if format.width() < 32 => narrow_fma(x, format),
            _ if format.width() < 32 => {
                let wide: Vec<_> = x.iter().map(|operand| operand.in_format(F32)).collect();
                apply(self.spec, &wide, flags).in_format(format)
            }
            "rsqrt" => {
                let root = apply(SqrtOp::SPEC, x, flags);
                apply(DivFOp::SPEC, &[root.constant(1.0), root], flags)
            }
            name => panic!("`{name}` has no formula for {}", format.name()),
        }
    }

    /// `ctlz`, `cttz` or `ctpop`, from those of the words.
    fn count(self, x: Expr<'_>) -> Expr<'_> {
        let (width, mut words) = (x.width(), x.width().div_ceil(32));
        let spare = i128::from(32 * words - width);
        // Ones fill the last word, so that a count of zeros ends at the width.
        let whole = x.unsigned(32 * words);
        let whole = match self.name {
            "ctlz" if spare > 0 => (whole << spare) | ((1 << spare) - 1),
            "cttz" if spare > 0 => whole | (whole.constant(1) << i128::from(width)),
            _ => whole,
        };
        let (last, mut total) = (words - 1, None);
        while words > 0 {
            words -= 1;
            // The word at which the count starts comes last.
            let at = if self.name == "ctlz" { last - words } else { words };
            let word = if at == 0 { whole } else { whole >> i128::from(32 * at) }.unsigned(32);
            let own = apply(self.spec, &[word], FastMath::NONE);
            total = Some(match total {
                None => own,
                Some(rest) if self.name == "ctpop" => own + rest,
                Some(rest) => word.is(Eq, 0).select(own + rest, own),
            });
        }
        total.expect("an integer has a word").unsigned(width)
    }
}

/// Rounds the sum to odd in `f32`, so that rounding it again gives the nearest. The product is exact
/// there, and Knuth's TwoSum gives what the sum lost.
fn narrow_fma<'b>(x: &[Expr<'b>], format: FloatKind) -> Expr<'b> {
    let [a, b, c] = [0, 1, 2].map(|at| x[at].in_format(F32));
    let (sum, product) = (apply(FmaOp::SPEC, &[a, b, c], FastMath::NONE), a.binary::<MulFOp>(b));
    let minus = |a: Expr<'b>, b: Expr<'b>| a.binary::<SubFOp>(b);
    let added = minus(sum, product);
    let lost = minus(product, minus(sum, added)).binary::<AddFOp>(minus(c, added));
    let is_inexact = lost.is(One, 0.0);
    let is_beyond = is_inexact & (lost.bits() ^ sum.bits()).is(Slt, 0);
    let odd = (sum.bits() - is_beyond.unsigned(32)) | is_inexact.unsigned(32);
    odd.to_float::<BitcastOp>(F32).in_format(format)
}
