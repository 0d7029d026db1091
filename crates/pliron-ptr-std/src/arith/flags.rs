//! The properties of arithmetic ops.

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::spec::Prop;
use pliron_ptr_syntax::spec::codec::{Choice, Flag, Flags, Generic};
use pliron_ptr_syntax::{key, verbatim_attrs};

/// A set of flags, by the bits that [`OVERFLOW_WORDS`] or [`FAST_MATH_WORDS`] give them.
#[pliron_attr(name = "ptr_arith.flags", format = "$0", verifier = "succ")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FlagsAttr(pub u32);

/// One case of a list, by the number that MLIR gives it.
#[pliron_attr(name = "ptr_arith.case", format = "$0", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CaseAttr(pub u32);

/// The promises that an integer result does not wrap.
pub const OVERFLOW_WORDS: &[(&str, u32)] = &[("nsw", 1), ("nuw", 2)];
/// LLVM's fast-math flags, with pliron-llvm's bits.
pub const FAST_MATH_WORDS: &[(&str, u32)] = &[
    ("fast", 127),
    ("reassoc", 64),
    ("nnan", 1),
    ("ninf", 2),
    ("nsz", 4),
    ("arcp", 8),
    ("contract", 16),
    ("afn", 32),
];

const fn flags(
    keyword: &'static str,
    generic: &'static str,
    words: &'static [(&'static str, u32)],
) -> Flags<FlagsAttr> {
    Flags {
        words,
        keyword: Some(keyword),
        generic: Generic::Words(generic),
        from_bits: FlagsAttr,
        to_bits: |flags| flags.0,
    }
}

macro_rules! cases {
    ($($number:literal $word:literal),+) => {
        Choice::new(Generic::Integer(64), &[$(($word, $number, CaseAttr($number))),+])
    };
}

/// The predicates of `arith.cmpi`.
pub const INTEGER_PREDICATES: Choice<CaseAttr> =
    cases!(0 "eq", 1 "ne", 2 "slt", 3 "sle", 4 "sgt", 5 "sge", 6 "ult", 7 "ule", 8 "ugt", 9 "uge");
/// The predicates of `arith.cmpf`.
pub const FLOAT_PREDICATES: Choice<CaseAttr> = cases!(0 "false", 1 "oeq", 2 "ogt", 3 "oge", 4 "olt", 5 "ole", 6 "one", 7 "ord", 8 "ueq", 9 "ugt", 10 "uge", 11 "ult", 12 "ule", 13 "une", 14 "uno", 15 "true");
/// The rounding modes of `arith.truncf`.
pub const ROUNDING_MODES: Choice<CaseAttr> =
    cases!(0 "to_nearest_even", 1 "downward", 2 "upward", 3 "toward_zero", 4 "to_nearest_away")
        .generic(Generic::Integer(32));

/// `overflow<nsw, nuw>`, a [`FlagsAttr`].
pub const OVERFLOW: Prop = Prop::field(
    "overflowFlags",
    key!("ptr_overflow"),
    &flags("overflow", "arith.overflow", OVERFLOW_WORDS),
);
/// `fastmath<nnan, ninf>`, a [`FlagsAttr`].
pub const FAST_MATH: Prop = Prop::field(
    "fastmath",
    key!("ptr_fast_math"),
    &flags("fastmath", "arith.fastmath", FAST_MATH_WORDS),
);
/// `exact`: nothing is lost in a division or shift.
pub const EXACT: Prop = Prop::field("isExact", key!("ptr_exact"), &Flag("exact"));
/// One of [`INTEGER_PREDICATES`].
pub const INTEGER_PREDICATE: Prop =
    Prop::field("predicate", key!("ptr_predicate"), &INTEGER_PREDICATES).required();
/// One of [`FLOAT_PREDICATES`].
pub const FLOAT_PREDICATE: Prop =
    Prop::field("predicate", key!("ptr_predicate"), &FLOAT_PREDICATES).required();
/// One of [`ROUNDING_MODES`].
pub const ROUNDING: Prop = Prop::field("roundingmode", key!("ptr_rounding"), &ROUNDING_MODES);

verbatim_attrs!("arith.overflow", "arith.fastmath");
