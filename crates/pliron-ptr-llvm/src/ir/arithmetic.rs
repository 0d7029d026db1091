//! The properties and specs of arithmetic, comparisons and `select`.

use pliron_llvm::attributes::{
    FCmpPredicateAttr as F, FastmathFlags, FastmathFlagsAttr, ICmpPredicateAttr as I,
    IntegerOverflowFlagsAttr,
};
use pliron_llvm::op_interfaces::{ATTR_KEY_FAST_MATH_FLAGS, ATTR_KEY_INTEGER_OVERFLOW_FLAGS};
use pliron_ptr_std::arith::{FAST_MATH_WORDS, OVERFLOW_WORDS, select, truth_type};
use pliron_ptr_syntax::spec::Operand;
use pliron_ptr_syntax::spec::codec::{Choice, Flag, Flags, Generic};
use pliron_ptr_syntax::spec::rule::{BOOL_LIKE, Rule};
use pliron_ptr_syntax::verbatim_attrs;

use super::types::{FLOATS, INTEGERS, POINTERS, VALUE};
use crate::prelude::*;

pub(crate) const OVERFLOW_FLAGS: Flags<IntegerOverflowFlagsAttr> = Flags {
    words: OVERFLOW_WORDS,
    keyword: Some("overflow"),
    generic: Generic::Integer(32),
    from_bits: |bits| IntegerOverflowFlagsAttr { nsw: bits & 1 != 0, nuw: bits & 2 != 0 },
    to_bits: |flags| u32::from(flags.nsw) | u32::from(flags.nuw) << 1,
};

pub(crate) const FAST_MATH_FLAGS: Flags<FastmathFlagsAttr> = Flags {
    words: FAST_MATH_WORDS,
    keyword: None,
    generic: Generic::Words("llvm.fastmath"),
    from_bits: |bits| FastmathFlags::from_bits_truncate(bits as u8).into(),
    to_bits: |flags| flags.0.bits().into(),
};

verbatim_attrs!("llvm.fastmath");

#[rustfmt::skip]
pub(crate) const INTEGER_PREDICATES: Choice<I> = Choice::new(Generic::Integer(64), &[
    ("eq", 0, I::EQ), ("ne", 1, I::NE), ("slt", 2, I::SLT), ("sle", 3, I::SLE), ("sgt", 4, I::SGT),
    ("sge", 5, I::SGE), ("ult", 6, I::ULT), ("ule", 7, I::ULE), ("ugt", 8, I::UGT), ("uge", 9, I::UGE),
]).quoted();

#[rustfmt::skip]
pub(crate) const FLOAT_PREDICATES: Choice<F> = Choice::new(Generic::Integer(64), &[
    ("_false", 0, F::False), ("oeq", 1, F::OEQ), ("ogt", 2, F::OGT), ("oge", 3, F::OGE),
    ("olt", 4, F::OLT), ("ole", 5, F::OLE), ("one", 6, F::ONE), ("ord", 7, F::ORD),
    ("ueq", 8, F::UEQ), ("ugt", 9, F::UGT), ("uge", 10, F::UGE), ("ult", 11, F::ULT),
    ("ule", 12, F::ULE), ("une", 13, F::UNE), ("uno", 14, F::UNO), ("_true", 15, F::True),
]).quoted();

pub(crate) const OVERFLOW: Prop =
    Prop::field("overflowFlags", &ATTR_KEY_INTEGER_OVERFLOW_FLAGS, &OVERFLOW_FLAGS).always_stored();
pub(crate) const FAST_MATH: Prop =
    Prop::field("fastmathFlags", &ATTR_KEY_FAST_MATH_FLAGS, &FAST_MATH_FLAGS).always_stored();
/// For the ops that have no field for it.
pub(crate) const NAMED_FAST_MATH: Prop = Prop::named("fastmathFlags", &FAST_MATH_FLAGS);
pub(crate) const SAME_SIGN: Prop = Prop::named("ptr.samesign", &Flag("samesign"));
pub(crate) const EXACT: Prop = Prop::named("isExact", &Flag("exact"));
pub(crate) const DISJOINT: Prop = Prop::named("isDisjoint", &Flag("disjoint"));
pub(crate) const INTEGER_PREDICATE: Prop =
    Prop::field("predicate", key!("llvm_icmp_predicate"), &INTEGER_PREDICATES).required();
pub(crate) const FLOAT_PREDICATE: Prop =
    Prop::field("predicate", key!("llvm_fcmp_predicate"), &FLOAT_PREDICATES).required();
pub(crate) const SELECT_FAST_MATH: Prop =
    Prop::field("fastmathFlags", key!("llvm_select_fast_math_flags"), &FAST_MATH_FLAGS);

const COMPARABLE: Rule = Rule::new("an integer or pointer, or a vector of them", |ctx, ty| {
    INTEGERS.allows(ctx, ty) || POINTERS.allows(ctx, ty)
});

pub(super) const fn unary(spec: OpSpec, rule: Rule) -> OpSpec {
    spec.operands(&[Operand::one("value", rule)])
        .results(&[OpResult::like("result", 0)])
        .format("$value attr-dict : type($value)")
}

pub(super) const fn binary(spec: OpSpec, rule: Rule) -> OpSpec {
    unary(spec, rule)
        .operands(&[Operand::one("lhs", rule), Operand::like("rhs", 0)])
        .format("$lhs, $rhs attr-dict : type($lhs)")
}

pub(super) const fn wrapping(spec: OpSpec) -> OpSpec {
    binary(spec, INTEGERS)
        .props(&[OVERFLOW])
        .format("$lhs, $rhs $overflowFlags attr-dict : type($lhs)")
}

pub(super) const fn exact(spec: OpSpec) -> OpSpec {
    binary(spec, INTEGERS).props(&[EXACT]).format("$isExact $lhs, $rhs attr-dict : type($lhs)")
}

pub(super) const fn float(spec: OpSpec) -> OpSpec {
    binary(spec, FLOATS).props(&[FAST_MATH])
}

const fn comparison(spec: OpSpec, rule: Rule) -> OpSpec {
    binary(spec, rule)
        .results(&[OpResult::inferred("result", truth_type)])
        .format("$predicate $lhs, $rhs attr-dict : type($lhs)")
}

pub(super) const fn disjoint(spec: OpSpec) -> OpSpec {
    exact(spec).props(&[DISJOINT]).format("$isDisjoint $lhs, $rhs attr-dict : type($lhs)")
}

pub(super) const fn integer_comparison(spec: OpSpec) -> OpSpec {
    comparison(spec, COMPARABLE).props(&[INTEGER_PREDICATE, SAME_SIGN])
}

pub(super) const fn float_comparison(spec: OpSpec) -> OpSpec {
    comparison(spec, FLOATS).props(&[FLOAT_PREDICATE, FAST_MATH])
}

pub(super) const fn selection(spec: OpSpec) -> OpSpec {
    const CONDITION: Operand = Operand::one("condition", BOOL_LIKE);
    select(spec)
        .operands(&[CONDITION, Operand::one("then", VALUE), Operand::like("otherwise", 1)])
        .props(&[SELECT_FAST_MATH])
        .format("$condition, $then, $otherwise attr-dict : type($condition), type($then)")
}

/// The fast-math flags of an instruction or call.
pub(crate) fn fast_math(ctx: &Context, op: Ptr<Operation>) -> FastmathFlags {
    let op = op.deref(ctx);
    let flags =
        op.attributes.0.values().find_map(|field| field.downcast_ref::<FastmathFlagsAttr>());
    flags.map_or(FastmathFlags::empty(), |flags| flags.0)
}
