//! `arith` and constants.

use pliron::builtin::attributes::BoolAttr;
use pliron_llvm::attributes::ICmpPredicateAttr::ULT;
use pliron_llvm::attributes::ZeroAttr;
use pliron_llvm::ops as llvm;
use pliron_ptr_std::arith::{self, CaseAttr, FlagsAttr};
use pliron_ptr_syntax::builtin::with_element;

use super::{Lowerer, Lowering};
use crate::ir::arithmetic::*;
use crate::ir::constant::{self, CONSTANT};
use crate::ir::{call, cast};
use crate::prelude::*;

attach! {
    arith::AddIOp => Lowering(|l| wrapping::<llvm::AddOp>(l, &OVERFLOW)),
    arith::SubIOp => Lowering(|l| wrapping::<llvm::SubOp>(l, &OVERFLOW)),
    arith::MulIOp => Lowering(|l| wrapping::<llvm::MulOp>(l, &OVERFLOW)),
    arith::ShLIOp => Lowering(|l| wrapping::<llvm::ShlOp>(l, &OVERFLOW)),
    arith::TruncIOp => Lowering(|l| wrapping::<llvm::TruncOp>(l, &cast::TRUNCATION_OVERFLOW)),
    arith::DivSIOp => Lowering(exact::<llvm::SDivOp>),
    arith::DivUIOp => Lowering(exact::<llvm::UDivOp>),
    arith::ShRSIOp => Lowering(exact::<llvm::AShrOp>),
    arith::ShRUIOp => Lowering(exact::<llvm::LShrOp>),
    arith::RemSIOp => Lowering(same::<llvm::SRemOp>),
    arith::RemUIOp => Lowering(same::<llvm::URemOp>),
    arith::AndIOp => Lowering(same::<llvm::AndOp>),
    arith::OrIOp => Lowering(same::<llvm::OrOp>),
    arith::XOrIOp => Lowering(same::<llvm::XorOp>),
    arith::ExtSIOp => Lowering(same::<llvm::SExtOp>),
    arith::ExtUIOp => Lowering(same::<llvm::ZExtOp>),
    arith::SIToFPOp => Lowering(same::<llvm::SIToFPOp>),
    arith::UIToFPOp => Lowering(same::<llvm::UIToFPOp>),
    arith::FPToSIOp => Lowering(same::<llvm::FPToSIOp>),
    arith::FPToUIOp => Lowering(same::<llvm::FPToUIOp>),
    arith::BitcastOp => Lowering(same::<llvm::BitcastOp>),
    arith::AddFOp => Lowering(float::<llvm::FAddOp>),
    arith::SubFOp => Lowering(float::<llvm::FSubOp>),
    arith::MulFOp => Lowering(float::<llvm::FMulOp>),
    arith::DivFOp => Lowering(float::<llvm::FDivOp>),
    arith::RemFOp => Lowering(float::<llvm::FRemOp>),
    arith::NegFOp => Lowering(float::<llvm::FNegOp>),
    arith::ExtFOp => Lowering(float::<llvm::FPExtOp>),
    arith::TruncFOp => Lowering(truncate_float),
    arith::MaxSIOp => Lowering(|l| intrinsic(l, "llvm.smax")),
    arith::MaxUIOp => Lowering(|l| intrinsic(l, "llvm.umax")),
    arith::MinSIOp => Lowering(|l| intrinsic(l, "llvm.smin")),
    arith::MinUIOp => Lowering(|l| intrinsic(l, "llvm.umin")),
    arith::MaximumFOp => Lowering(|l| intrinsic(l, "llvm.maximum")),
    arith::MinimumFOp => Lowering(|l| intrinsic(l, "llvm.minimum")),
    arith::MaxNumFOp => Lowering(|l| intrinsic(l, "llvm.maxnum")),
    arith::MinNumFOp => Lowering(|l| intrinsic(l, "llvm.minnum")),
    arith::IndexCastOp => Lowering(|l| l.lanewise(|l, values, ty| Ok([l.resize::<llvm::SExtOp>(values[0], ty)]))),
    arith::IndexCastUIOp => Lowering(|l| l.lanewise(|l, values, ty| Ok([l.resize::<llvm::ZExtOp>(values[0], ty)]))),
    arith::MulSIExtendedOp => Lowering(|l| l.lanewise(wide_product::<llvm::SExtOp>)),
    arith::MulUIExtendedOp => Lowering(|l| l.lanewise(wide_product::<llvm::ZExtOp>)),
    arith::AddUIExtendedOp => Lowering(|l| l.lanewise(|l, values, _| {
        let sum = l.binary::<llvm::AddOp>(values[0], values[1]);
        Ok([sum, l.compare(ULT, sum, values[0])])
    })),
    arith::CmpIOp => Lowering(compare_integers),
    arith::CmpFOp => Lowering(compare_floats),
    arith::SelectOp => Lowering(select),
    arith::ConstantOp | arith::IndexConstantOp | pliron::builtin::ops::ConstantOp => Lowering(|l| {
        let value = arith::constant_value(l.ctx, l.op).expect("a verified constant has a value");
        let value = constant::typed(l.ctx, &*value, l.result_type())?;
        replace_constant(l, value)
    }),
    llvm::ConstantOp => Lowering(llvm_constant),
}

/// Replaces the op by a `T` with these properties.
fn with_props<T: Op>(l: &mut Lowerer<'_>, props: &[(&Prop, Option<AttrObj>)]) -> Result<()> {
    l.lanewise(|l, operands, ty| {
        let mut op = OpBuilder::new::<T>();
        for (prop, value) in props {
            op.set_some(l.ctx, prop, value.clone());
        }
        Ok([l.build_value(op.operands(operands).results(&[ty]))])
    })
}

fn same<T: Op>(l: &mut Lowerer<'_>) -> Result<()> {
    with_props::<T>(l, &[])
}

fn wrapping<T: Op>(l: &mut Lowerer<'_>, prop: &Prop) -> Result<()> {
    let flags = arith::OVERFLOW
        .get(l.ctx, l.op)
        .map(|FlagsAttr(bits)| (OVERFLOW_FLAGS.from_bits)(bits).into());
    with_props::<T>(l, &[(prop, flags)])
}

fn exact<T: Op>(l: &mut Lowerer<'_>) -> Result<()> {
    with_props::<T>(l, &[(&EXACT, arith::EXACT.get::<BoolAttr>(l.ctx, l.op).map(AttrObj::from))])
}

fn fast_math(l: &Lowerer<'_>) -> Option<AttrObj> {
    arith::FAST_MATH
        .get(l.ctx, l.op)
        .map(|FlagsAttr(bits)| (FAST_MATH_FLAGS.from_bits)(bits).into())
}

fn float<T: Op>(l: &mut Lowerer<'_>) -> Result<()> {
    with_props::<T>(l, &[(&FAST_MATH, fast_math(l))])
}

fn truncate_float(l: &mut Lowerer<'_>) -> Result<()> {
    let mode = arith::ROUNDING.get(l.ctx, l.op).filter(|&CaseAttr(number)| number != 0);
    let mode = mode.and_then(|mode| arith::ROUNDING_MODES.word(&mode));
    ensure!(
        mode.is_none(),
        "the rounding mode `{}` cannot be lowered to LLVM",
        mode.unwrap_or_default()
    );
    float::<llvm::FPTruncOp>(l)
}

fn compare_integers(l: &mut Lowerer<'_>) -> Result<()> {
    let word = arith::INTEGER_PREDICATE
        .get(l.ctx, l.op)
        .and_then(|case| arith::INTEGER_PREDICATES.word(&case));
    let predicate = word.and_then(|word| INTEGER_PREDICATES.value(word));
    with_props::<llvm::ICmpOp>(l, &[(&INTEGER_PREDICATE, predicate.map(AttrObj::from))])
}

fn compare_floats(l: &mut Lowerer<'_>) -> Result<()> {
    let word = arith::FLOAT_PREDICATE
        .get(l.ctx, l.op)
        .and_then(|case| arith::FLOAT_PREDICATES.word(&case));
    let predicate = word.and_then(|word| {
        FLOAT_PREDICATES.value(word).or_else(|| FLOAT_PREDICATES.value(&format!("_{word}")))
    });
    with_props::<llvm::FCmpOp>(
        l,
        &[(&FLOAT_PREDICATE, predicate.map(AttrObj::from)), (&FAST_MATH, fast_math(l))],
    )
}

fn select(l: &mut Lowerer<'_>) -> Result<()> {
    if !is_bool(l.ctx, l.type_of(l.operand(0))) {
        return same::<llvm::SelectOp>(l);
    }
    let chosen = l.apply::<llvm::SelectOp>(&l.op.operands(l.ctx), l.result_type());
    l.finish(&[chosen])
}

fn intrinsic(l: &mut Lowerer<'_>, name: &str) -> Result<()> {
    let flags = fast_math(l);
    l.lanewise(|l, operands, ty| {
        let op = l.intrinsic(name, &[ty], operands, ty);
        flags.iter().for_each(|flags| call::INTRINSIC_FAST_MATH.set(l.ctx, op, flags.clone()));
        Ok([op.result(l.ctx)])
    })
}

fn wide_product<Extend: Op>(
    l: &mut Lowerer<'_>,
    operands: &[Value],
    ty: TypeHandle,
) -> Result<[Value; 2]> {
    let width =
        integer_width(l.ctx, element_type(l.ctx, ty)).expect("the op's spec asks for integers");
    // llc aborts on a vector of `i2` for some GPUs.
    let wide = with_element(l.ctx, ty, l.integer_type((2 * width).max(8)));
    let [lhs, rhs] = [operands[0], operands[1]].map(|value| l.apply::<Extend>(&[value], wide));
    let (product, shift) = (l.binary::<llvm::MulOp>(lhs, rhs), l.integer(wide, width.into())?);
    let high = l.binary::<llvm::LShrOp>(product, shift);
    Ok([product, high].map(|half| l.apply::<llvm::TruncOp>(&[half], ty)))
}

fn replace_constant(l: &mut Lowerer<'_>, value: AttrObj) -> Result<()> {
    let ty = l.result_type();
    if value.is::<ZeroAttr>() {
        return l.finish_with(OpBuilder::new::<llvm::ZeroOp>().results(&[ty]));
    }
    let mut op = OpBuilder::new::<llvm::ConstantOp>();
    l.finish_with(op.results(&[ty]).set(l.ctx, &CONSTANT, value))
}

/// One that was read is in MLIR's form.
fn llvm_constant(l: &mut Lowerer<'_>) -> Result<()> {
    let (ctx, ty) = (&*l.ctx, l.result_type());
    let changed = CONSTANT.with(ctx, l.op, |value| {
        (!constant::is_typed(ctx, value, ty)).then(|| constant::typed(ctx, value, ty))
    });
    match changed.flatten().transpose()? {
        Some(value) => replace_constant(l, value),
        None => Ok(()),
    }
}
