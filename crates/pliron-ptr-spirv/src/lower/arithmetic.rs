//! The `arith` ops.

use pliron::builtin::attributes::UnitAttr;
use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_ptr_std::arith::*;
use pliron_ptr_syntax::builtin::{DenseAttr, is_bool};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::spec::Prop;
use pliron_ptr_syntax::{Result, attach, ensure, error};
use tracel_rspirv::spirv::{Decoration, GLOp, Op};

use super::scalars::{common_root, values};
use super::{Lowerer, Lowering, Scalar};
use crate::dialect::constant::bits_of;
use crate::dialect::decoration::key;
use crate::dialect::structs::{Body, StructType};

/// The bit of `fastmath<contract>`.
const CONTRACT: u32 = 16;

/// How an op with one result treats each lane.
pub(super) enum Lanewise {
    /// A function of integers. SPIR-V has no arithmetic on booleans, so those are widened first.
    Signed(fn(&mut Lowerer<'_>, Value, Value) -> Value),
    Unsigned(fn(&mut Lowerer<'_>, Value, Value) -> Value),
    /// The instruction for integers, and that for booleans.
    Bitwise(Op, Op),
    /// An instruction that rounds once, unless fast-math lets it fuse with another.
    Float(Op),
    Floats(fn(&mut Lowerer<'_>, Value, Value) -> Value),
    Cast(fn(&mut Lowerer<'_>, Value, TypeHandle) -> Value),
}

use Lanewise::{Bitwise, Cast, Float, Floats, Signed, Unsigned};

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
    CeilDivUIOp => Unsigned(|l, a, b| l.rounded_quotient(a, b, None)),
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
    CeilDivSIOp => Signed(|l, a, b| l.rounded_quotient(a, b, Some(Op::SGreaterThanEqual))),
    FloorDivSIOp => Signed(|l, a, b| l.rounded_quotient(a, b, Some(Op::SLessThan))),
    AndIOp => Bitwise(Op::BitwiseAnd, Op::LogicalAnd),
    OrIOp => Bitwise(Op::BitwiseOr, Op::LogicalOr),
    XOrIOp => Bitwise(Op::BitwiseXor, Op::LogicalNotEqual),

    AddFOp => Float(Op::FAdd),
    SubFOp => Float(Op::FSub),
    MulFOp => Float(Op::FMul),
    DivFOp => Float(Op::FDiv),
    RemFOp => Float(Op::FRem),
    NegFOp => Float(Op::FNegate),
    MaxNumFOp => Floats(|l, a, b| l.extreme(GLOp::FMax, a, b, false)),
    MinNumFOp => Floats(|l, a, b| l.extreme(GLOp::FMin, a, b, false)),
    MaximumFOp => Floats(|l, a, b| l.extreme(GLOp::FMax, a, b, true)),
    MinimumFOp => Floats(|l, a, b| l.extreme(GLOp::FMin, a, b, true)),

    ExtSIOp | IndexCastOp => Cast(|l, value, ty| l.resize(value, ty, true)),
    ExtUIOp | TruncIOp | IndexCastUIOp => Cast(|l, value, ty| l.resize(value, ty, false)),
    ExtFOp | TruncFOp => Cast(|l, value, ty| l.typed(Op::FConvert, &[value], ty)),
    SIToFPOp => Cast(|l, value, ty| l.convert(Op::ConvertSToF, value, ty)),
    UIToFPOp => Cast(|l, value, ty| l.convert(Op::ConvertUToF, value, ty)),
    FPToSIOp => Cast(|l, value, ty| l.convert(Op::ConvertFToS, value, ty)),
    FPToUIOp => Cast(|l, value, ty| l.convert(Op::ConvertFToU, value, ty)),
    BitcastOp => Cast(|l, value, ty| l.reinterpret(value, ty)),

    ConstantOp | IndexConstantOp => Lowering(constant),
    CmpIOp => Lowering(compare_integers),
    CmpFOp => Lowering(compare_floats),
    SelectOp => Lowering(|l, op| l.each_lane(op, |l, all| {
        Ok(Scalar { root: common_root(all[1], all[2])?, value: l.select(all[0].value, all[1].value, all[2].value) })
    })),
    AddUIExtendedOp => Lowering(|l, op| two_results(l, op, Op::IAddCarry)),
    MulUIExtendedOp => Lowering(|l, op| two_results(l, op, Op::UMulExtended)),
    MulSIExtendedOp => Lowering(|l, op| two_results(l, op, Op::SMulExtended)),
}

impl Lowerer<'_> {
    pub(super) fn lanewise(&mut self, op: Ptr<Operation>, how: &Lanewise) -> Result<Vec<Scalar>> {
        ensure!(!ROUNDING.is_set(self.ctx, op), "cannot choose its rounding in Vulkan");
        let (ty, may_fuse) = (
            self.result_lane(op)?,
            FAST_MATH.get(self.ctx, op).is_some_and(|FlagsAttr(flags)| flags & CONTRACT != 0),
        );
        self.each_lane(op, |l, operands| {
            let operands = values(operands);
            Ok(Scalar::from(match *how {
                Signed(lower) | Unsigned(lower) => {
                    let [a, b] = [0, 1].map(|at| l.widened(operands[at], matches!(how, Signed(_))));
                    let result = lower(l, a, b);
                    l.resize(result, ty, false)
                }
                Bitwise(integers, booleans) => {
                    l.same(if is_bool(l.ctx, ty) { booleans } else { integers }, &operands)
                }
                Float(code) => l.float(code, &operands, may_fuse),
                Floats(lower) => lower(l, operands[0], operands[1]),
                Cast(lower) => lower(l, operands[0], ty),
            }))
        })
    }

    fn widened(&mut self, value: Value, signed: bool) -> Value {
        if is_bool(self.ctx, self.type_of(value)) {
            self.resize(value, self.int(32), signed)
        } else {
            value
        }
    }

    pub(super) fn float(&mut self, code: Op, operands: &[Value], may_fuse: bool) -> Value {
        let result = self.same(code, operands);
        if let Some(op) = result.defining_op().filter(|_| !may_fuse) {
            ir::edit_attributes(self.ctx, op, |all| {
                all.insert(key(Decoration::NoContraction), UnitAttr)
            });
        }
        result
    }

    fn convert(&mut self, code: Op, value: Value, ty: TypeHandle) -> Value {
        let value = self.widened(value, code == Op::ConvertSToF);
        let result =
            self.typed(code, &[value], if is_bool(self.ctx, ty) { self.int(32) } else { ty });
        self.resize(result, ty, false)
    }

    /// A quotient that moves away from zero if it is not exact. A signed one moves only if its sign
    /// passes `sign_test` against zero.
    fn rounded_quotient(&mut self, a: Value, b: Value, sign_test: Option<Op>) -> Value {
        let quotient = self.same(if sign_test.is_some() { Op::SDiv } else { Op::UDiv }, &[a, b]);
        let whole = self.product(quotient, b);
        let mut moves = self.test(Op::INotEqual, &[whole, a]);
        if let Some(sign_test) = sign_test {
            let (sign, zero) = (self.same(Op::BitwiseXor, &[a, b]), self.like(a, 0));
            let has_sign = self.test(sign_test, &[sign, zero]);
            moves = self.same(Op::LogicalAnd, &[moves, has_sign]);
        }
        let step = self.resize(moves, self.type_of(a), sign_test == Some(Op::SLessThan));
        self.sum(quotient, step)
    }

    /// `FMin` or `FMax`, which say nothing of NaNs or of the two zeros. If `is_strict`, a NaN wins
    /// and -0 is less than +0; otherwise a NaN loses.
    pub(super) fn extreme(&mut self, code: GLOp, a: Value, b: Value, is_strict: bool) -> Value {
        let (ty, mut result) = (self.type_of(a), self.same(code, &[a, b]));
        if is_strict {
            let bits = [a, b].map(|value| self.reinterpret(value, self.int(self.width(ty))));
            let merged =
                self.same(if code == GLOp::FMax { Op::BitwiseAnd } else { Op::BitwiseOr }, &bits);
            let (are_equal, merged) =
                (self.test(Op::FOrdEqual, &[a, b]), self.reinterpret(merged, ty));
            result = self.select(are_equal, merged, result);
        }
        for (this, other) in [(a, b), (b, a)] {
            let is_nan = self.test(Op::IsNan, &[this]);
            result = self.select(is_nan, if is_strict { this } else { other }, result);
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
    let number = predicate(l, op, &INTEGER_PREDICATE);
    l.each_lane(op, |l, operands| {
        let operands = [0, 1].map(|at| l.widened(operands[at].value, (2..6).contains(&number)));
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
    let code = BY_PREDICATE[predicate(l, op, &FLOAT_PREDICATE)];
    l.each_lane(op, |l, operands| {
        Ok(Scalar::from(match code {
            Op::ConstantFalse | Op::ConstantTrue => {
                l.constant(l.int(1), (code == Op::ConstantTrue).into())
            }
            // Only OpenCL has these two.
            Op::Ordered | Op::Unordered => {
                let is_nan = [0, 1].map(|at| l.test(Op::IsNan, &[operands[at].value]));
                let either = l.same(Op::LogicalOr, &is_nan);
                if code == Op::Ordered { l.same(Op::LogicalNot, &[either]) } else { either }
            }
            _ => l.test(code, &values(operands)),
        }))
    })
}

fn two_results(l: &mut Lowerer<'_>, op: Ptr<Operation>, code: Op) -> Result<Vec<Scalar>> {
    let (ty, mut seconds) = (l.result_lane(op)?, Vec::new());
    let second_type = if code == Op::IAddCarry { l.int(1) } else { ty };
    let mut all = l.each_lane(op, |l, operands| {
        let (width, signed) = (l.width(ty), code == Op::SMulExtended);
        let halves = if width >= 32 {
            let pair =
                l.typed(code, &values(operands), StructType::literal(l.ctx, Body::plain(&[ty; 2])));
            [0, 1].map(|half| l.extract(pair, half))
        } else {
            // Both halves fit one word.
            let wide = [0, 1].map(|at| l.resize(operands[at].value, l.int(32), signed));
            let whole = l.same(if code == Op::IAddCarry { Op::IAdd } else { Op::IMul }, &wide);
            [whole, l.by(Op::ShiftRightLogical, whole, width.into())]
        };
        seconds.push(Scalar::from(l.resize(halves[1], second_type, false)));
        Ok(l.resize(halves[0], ty, false).into())
    })?;
    all.extend(seconds);
    Ok(all)
}
