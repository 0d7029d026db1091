//! The `arith` ops.

use pliron_ptr_std::arith::*;
use pliron_ptr_std::expand::{self, Expr};
use pliron_ptr_syntax::builtin::DenseAttr;
use tracel_rspirv::spirv::{Decoration, GLOp, Op};

use super::{Lowerer, Lowering, Scalar};
use crate::dialect::constant::bits_of;
use crate::dialect::decoration::key;
use crate::dialect::structs::{Body, StructType};
use crate::prelude::*;

/// The bit of `fastmath<contract>`.
const CONTRACT: u32 = 16;
/// The flags for what a driver may do to an instruction that lacks `NoContraction`: all but `afn`.
const REWRITABLE: u32 = 127 & !32;

/// How an op with one result treats each lane.
pub(super) enum Lanewise {
    /// A function of [widened](Lowerer::widened) integers.
    Signed(fn(&mut Lowerer<'_>, Value, Value) -> Value),
    Unsigned(fn(&mut Lowerer<'_>, Value, Value) -> Value),
    /// The instruction for integers, and that for booleans.
    Bitwise(Op, Op),
    /// An instruction that rounds once, unless fast-math allows otherwise.
    Float(Op),
    /// `FMin` or `FMax`, in which a NaN loses.
    Extreme(GLOp),
    Formula(for<'b> fn(Expr<'b>, Expr<'b>) -> Expr<'b>),
    Resize {
        signed: bool,
    },
    /// A conversion to or from a float.
    Convert(Op),
    Reinterpret,
}

impl Model for Lanewise {}

use Lanewise::{Bitwise, Convert, Extreme, Float, Formula, Reinterpret, Resize, Signed, Unsigned};

attach! {
    AddIOp => Unsigned(|l, a, b| l.sum(a, b)),
    SubIOp => Unsigned(|l, a, b| l.same(Op::ISub, &[a, b])),
    MulIOp => Unsigned(|l, a, b| l.product(a, b)),
    DivUIOp => Unsigned(|l, a, b| l.same(Op::UDiv, &[a, b])),
    RemUIOp => Unsigned(|l, a, b| l.same(Op::UMod, &[a, b])),
    ShLIOp => Unsigned(|l, a, b| l.same(Op::ShiftLeftLogical, &[a, b])),
    ShRUIOp => Unsigned(|l, a, b| l.same(Op::ShiftRightLogical, &[a, b])),
    MaxUIOp => Unsigned(|l, a, b| l.same(GLOp::UMax, &[a, b])),
    MinUIOp => Unsigned(|l, a, b| l.same(GLOp::UMin, &[a, b])),
    DivSIOp => Signed(|l, a, b| l.same(Op::SDiv, &[a, b])),
    // Vulkan leaves OpSRem undefined for negative operands.
    RemSIOp => Signed(|l, a, b| {
        let quotient = l.same(Op::SDiv, &[a, b]);
        let whole = l.product(quotient, b);
        l.same(Op::ISub, &[a, whole])
    }),
    ShRSIOp => Signed(|l, a, b| l.same(Op::ShiftRightArithmetic, &[a, b])),
    MaxSIOp => Signed(|l, a, b| l.same(GLOp::SMax, &[a, b])),
    MinSIOp => Signed(|l, a, b| l.same(GLOp::SMin, &[a, b])),
    AndIOp => Bitwise(Op::BitwiseAnd, Op::LogicalAnd),
    OrIOp => Bitwise(Op::BitwiseOr, Op::LogicalOr),
    XOrIOp => Bitwise(Op::BitwiseXor, Op::LogicalNotEqual),

    AddFOp => Float(Op::FAdd),
    SubFOp => Float(Op::FSub),
    MulFOp => Float(Op::FMul),
    DivFOp => Float(Op::FDiv),
    RemFOp => Formula(expand::remainder),
    NegFOp => Float(Op::FNegate),
    MaxNumFOp => Extreme(GLOp::FMax),
    MinNumFOp => Extreme(GLOp::FMin),
    MaximumFOp => Formula(expand::maximum),
    MinimumFOp => Formula(expand::minimum),

    ExtSIOp | IndexCastOp => Resize { signed: true },
    ExtUIOp | TruncIOp | IndexCastUIOp => Resize { signed: false },
    ExtFOp | TruncFOp => Convert(Op::FConvert),
    SIToFPOp => Convert(Op::ConvertSToF),
    UIToFPOp => Convert(Op::ConvertUToF),
    FPToSIOp => Convert(Op::ConvertFToS),
    FPToUIOp => Convert(Op::ConvertFToU),
    BitcastOp => Reinterpret,

    ConstantOp | IndexConstantOp | pliron::builtin::ops::ConstantOp => Lowering(constant),
    CmpIOp => Lowering(compare_integers),
    CmpFOp => Lowering(compare_floats),
    SelectOp => Lowering(|l, op| l.each_lane(op, |l, all| {
        Ok(Scalar { root: l.merge(all[1], all[2])?, value: l.select(all[0].value, all[1].value, all[2].value) })
    })),
    AddUIExtendedOp => Lowering(|l, op| two_results(l, op, Op::IAddCarry)),
    MulUIExtendedOp => Lowering(|l, op| two_results(l, op, Op::UMulExtended)),
    MulSIExtendedOp => Lowering(|l, op| two_results(l, op, Op::SMulExtended)),
}

impl Lowerer<'_> {
    pub(super) fn lanewise(&mut self, op: Ptr<Operation>, how: &Lanewise) -> Result<Vec<Scalar>> {
        ensure!(
            ROUNDING.get::<CaseAttr>(self.ctx, op).is_none_or(|mode| mode == CaseAttr(0)),
            "can round only to the nearest even number in Vulkan"
        );
        let (from, to) =
            (self.operand_leaf(op, 0), element_type(self.ctx, op.result_type(self.ctx)));
        let (ty, FlagsAttr(flags)) =
            (self.lowered(to)?, FAST_MATH.get(self.ctx, op).unwrap_or_default());
        self.each_lane(op, |l, operands| {
            let (a, b) = (operands[0].value, operands[operands.len() - 1].value);
            Ok(Scalar::from(match *how {
                Signed(lower) | Unsigned(lower) => {
                    let [a, b] = l.all_widened([a, b], from, matches!(how, Signed(_)))?;
                    let result = lower(l, a, b);
                    l.resize(result, ty, false)
                }
                Bitwise(integers, booleans) => {
                    l.same(if is_bool(l.ctx, ty) { booleans } else { integers }, &[a, b])
                }
                Float(code) => {
                    let wide = operands.iter().map(|operand| l.widened(operand.value, from, false));
                    let wide = wide.collect::<Result<Vec<_>>>()?;
                    let result = l.float(code, &wide, flags);
                    l.rounded(result, to)?
                }
                Extreme(code) => {
                    let [a, b] = l.all_widened([a, b], from, false)?;
                    let result = l.extreme(code, a, b);
                    l.rounded(result, to)?
                }
                Formula(formula) => l.formula(from, &[a, b], |x| formula(x[0], x[1]))?,
                Resize { signed } => l.resize_leaf(a, from, ty, signed),
                Convert(code) => l.convert(code, a, from, to)?,
                Reinterpret => l.reinterpret(a, ty),
            }))
        })
    }

    /// A scalar in a type that SPIR-V computes with: `i1` as `i32`, `bf16` as `f32`, and an integer
    /// of an odd width extended within its container.
    pub(super) fn widened(
        &mut self,
        value: Value,
        leaf: TypeHandle,
        signed: bool,
    ) -> Result<Value> {
        let Some(kind) = FloatKind::of(self.ctx, leaf) else {
            let ty = self.type_of(value);
            let ty = if is_bool(self.ctx, ty) { self.int(32) } else { ty };
            return Ok(self.resize_leaf(value, leaf, ty, signed));
        };
        if kind == FloatKind::BF16 {
            self.float_widths.insert(32);
            return self.formula(leaf, &[value], |x| expand::from_bfloat(x[0]));
        }
        self.float_widths.insert(kind.width());
        Ok(value)
    }

    fn all_widened(
        &mut self,
        [a, b]: [Value; 2],
        leaf: TypeHandle,
        signed: bool,
    ) -> Result<[Value; 2]> {
        Ok([self.widened(a, leaf, signed)?, self.widened(b, leaf, signed)?])
    }

    /// A float of one of SPIR-V's types as the scalar for the float type `leaf`.
    fn rounded(&mut self, mut value: Value, leaf: TypeHandle) -> Result<Value> {
        let own = self.type_of(value);
        if own == leaf {
            Ok(value)
        } else if FloatKind::of(self.ctx, leaf) == Some(FloatKind::BF16) {
            self.formula(own, &[value], |x| expand::to_bfloat(x[0]))
        } else {
            // Drivers take an `f64` to an `f16` through an `f32`, and so round twice.
            if (self.width(own), self.width(leaf)) == (64, 16) {
                value = self.formula(own, &[value], |x| expand::to_odd_single(x[0]))?;
            }
            self.float_widths.insert(self.width(leaf));
            Ok(self.typed(Op::FConvert, &[value], leaf))
        }
    }

    /// Without `NoContraction` a driver may also reassociate, so `contract` alone fuses here.
    fn float(&mut self, code: Op, operands: &[Value], flags: u32) -> Value {
        if flags & REWRITABLE == REWRITABLE {
            return self.same(code, operands);
        }
        let may_fuse = flags & CONTRACT != 0;
        let fused = if may_fuse { self.fused(code, operands) } else { None };
        let result = fused.unwrap_or_else(|| self.same(code, operands));
        if may_fuse && code == Op::FMul {
            self.frame.factors.insert(result, [operands[0], operands[1]]);
        }
        let op = result.defining_op().expect("an instruction gave it");
        ir::edit_attributes(self.ctx, op, |all| {
            all.insert(key(Decoration::NoContraction), UnitAttr)
        });
        result
    }

    /// A sum or difference as one `Fma`, if an operand is a product that may be fused.
    fn fused(&mut self, code: Op, operands: &[Value]) -> Option<Value> {
        let (Op::FAdd | Op::FSub) = code else { return None };
        let (at, &[a, b]) =
            (0..2).find_map(|at| Some((at, self.frame.factors.get(&operands[at])?)))?;
        let mut terms = [a, b, operands[1 - at]];
        if code == Op::FSub {
            let negated = if at == 0 { 2 } else { 0 };
            terms[negated] = self.float(Op::FNegate, &[terms[negated]], 0);
        }
        Some(self.same(GLOp::Fma, &terms))
    }

    fn convert(
        &mut self,
        code: Op,
        value: Value,
        from: TypeHandle,
        to: TypeHandle,
    ) -> Result<Value> {
        let (signed, format) = (code == Op::ConvertSToF, FloatKind::of(self.ctx, to));
        if code != Op::FConvert && format == Some(FloatKind::BF16) {
            let value = self.widened(value, from, signed)?;
            return self.formula(self.type_of(value), &[value], |x| {
                expand::integer_to_bfloat(x[0], signed)
            });
        }
        let (value, ty) = (self.widened(value, from, signed)?, self.lowered(to)?);
        if code == Op::FConvert {
            return self.rounded(value, to);
        }
        self.float_widths.extend(format.map(FloatKind::width));
        let result =
            self.typed(code, &[value], if is_bool(self.ctx, ty) { self.int(32) } else { ty });
        Ok(self.resize(result, ty, false))
    }

    /// `FMin` or `FMax`, which say nothing of NaNs, such that a NaN loses.
    fn extreme(&mut self, code: GLOp, a: Value, b: Value) -> Value {
        let mut result = self.same(code, &[a, b]);
        for (this, other) in [(a, b), (b, a)] {
            let is_nan = self.test(Op::IsNan, &[this]);
            result = self.select(is_nan, other, result);
        }
        result
    }
}

fn constant(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    let (ty, lanes) = (l.result_lane(op)?, l.leaves(op.result_type(l.ctx))?.len());
    let value = constant_value(l.ctx, op).expect("the model is attached to constants");
    let lane = |lane| {
        let element = value.downcast_ref::<DenseAttr>().map(|dense| dense.element(l.ctx, lane));
        let bits = bits_of(l.ctx, &**element.as_ref().unwrap_or(&value))
            .ok_or_else(|| error!("has no number for its value"))?;
        Ok(l.constant(ty, bits).into())
    };
    (0..lanes).map(lane).collect()
}

fn predicate(l: &Lowerer<'_>, op: Ptr<Operation>, prop: &Prop) -> usize {
    prop.get(l.ctx, op).map_or(0, |CaseAttr(number)| number as usize)
}

fn compare_integers(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    #[rustfmt::skip]
    const BY_PREDICATE: [Op; 10] = [
        Op::IEqual, Op::INotEqual, Op::SLessThan, Op::SLessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual,
        Op::ULessThan, Op::ULessThanEqual, Op::UGreaterThan, Op::UGreaterThanEqual,
    ];
    let (number, leaf) = (predicate(l, op, &INTEGER_PREDICATE), l.operand_leaf(op, 0));
    l.each_lane(op, |l, operands| {
        let operands =
            l.all_widened([operands[0].value, operands[1].value], leaf, (2..6).contains(&number))?;
        Ok(l.test(BY_PREDICATE[number], &operands).into())
    })
}

fn compare_floats(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Result<Vec<Scalar>> {
    #[rustfmt::skip]
    const BY_PREDICATE: [Op; 16] = [
        Op::ConstantFalse, Op::FOrdEqual, Op::FOrdGreaterThan, Op::FOrdGreaterThanEqual,
        Op::FOrdLessThan, Op::FOrdLessThanEqual, Op::FOrdNotEqual, Op::Ordered,
        Op::FUnordEqual, Op::FUnordGreaterThan, Op::FUnordGreaterThanEqual, Op::FUnordLessThan,
        Op::FUnordLessThanEqual, Op::FUnordNotEqual, Op::Unordered, Op::ConstantTrue,
    ];
    let (code, leaf) = (BY_PREDICATE[predicate(l, op, &FLOAT_PREDICATE)], l.operand_leaf(op, 0));
    l.each_lane(op, |l, operands| {
        let operands = l.all_widened([operands[0].value, operands[1].value], leaf, false)?;
        Ok(Scalar::from(match code {
            Op::ConstantFalse | Op::ConstantTrue => {
                l.constant(l.int(1), (code == Op::ConstantTrue).into())
            }
            // Only OpenCL has these two.
            Op::Ordered | Op::Unordered => {
                let is_nan = operands.map(|operand| l.test(Op::IsNan, &[operand]));
                let either = l.same(Op::LogicalOr, &is_nan);
                if code == Op::Ordered { l.same(Op::LogicalNot, &[either]) } else { either }
            }
            _ => l.test(code, &operands),
        }))
    })
}

/// The low and the high half of a sum or product.
fn two_results(l: &mut Lowerer<'_>, op: Ptr<Operation>, code: Op) -> Result<Vec<Scalar>> {
    let (leaf, ty, mut highs) = (l.operand_leaf(op, 0), l.result_lane(op)?, Vec::new());
    let (width, high_type) = (l.precision(leaf), if code == Op::IAddCarry { l.int(1) } else { ty });
    let word = l.int(l.width(ty).max(32));
    let mut all = l.each_lane(op, |l, operands| {
        let wide = [0, 1]
            .map(|at| l.resize_leaf(operands[at].value, leaf, word, code == Op::SMulExtended));
        let [low, high] = if width <= 16 {
            let whole = l.same(if code == Op::IAddCarry { Op::IAdd } else { Op::IMul }, &wide);
            [whole, l.by(Op::ShiftRightLogical, whole, width.into())]
        } else {
            let pair = l.typed(code, &wide, StructType::literal(l.ctx, Body::plain(&[word; 2])));
            let [low, mut high] = [0, 1].map(|half| l.extract(pair, half));
            if width < l.width(word) {
                let upper = l.by(Op::ShiftLeftLogical, high, (l.width(word) - width).into());
                let lower = l.by(Op::ShiftRightLogical, low, width.into());
                high = l.same(Op::BitwiseOr, &[upper, lower]);
            }
            [low, high]
        };
        highs.push(Scalar::from(l.resize(high, high_type, false)));
        Ok(l.resize(low, ty, false).into())
    })?;
    all.extend(highs);
    Ok(all)
}
