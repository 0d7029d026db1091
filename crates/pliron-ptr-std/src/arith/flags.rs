//! The properties of arithmetic ops.

use core::ops::BitOr;

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::spec::PropValue;
use pliron_ptr_syntax::spec::codec::{Choice, Flag, Flags, Generic};
use pliron_ptr_syntax::verbatim_attrs;

use crate::prelude::*;

/// A set of flags, by the bits that [`OVERFLOW_WORDS`] or [`FAST_MATH_WORDS`] give them.
#[pliron_attr(name = "ptr_arith.flags", format = "$0", verifier = "succ")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FlagsAttr(pub u32);

/// One case of a list, by the number that MLIR gives it.
#[pliron_attr(name = "ptr_arith.case", format = "$0", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CaseAttr(pub u32);

/// Defines a set of flags that is stored as a [`FlagsAttr`], and its keywords.
macro_rules! flag_set {
    ($(#[$doc:meta])* $name:ident, $words:ident { $($flag:ident $word:literal $bits:literal: $meaning:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(u32);

        #[doc = concat!("The keyword and bits of each flag of [`", stringify!($name), "`].")]
        pub const $words: &[(&str, u32)] = &[$(($word, $bits)),+];

        impl $name {
            /// No flag.
            pub const NONE: Self = Self(0);
            $(#[doc = $meaning] pub const $flag: Self = Self($bits);)+

            /// Whether it has every flag of `other`.
            pub fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl PropValue for $name {
            fn to_stored(self, _: &Context) -> Option<AttrObj> {
                Some(FlagsAttr(self.0).into())
            }
            fn from_stored(_: &Context, stored: &dyn Attribute) -> Option<Self> {
                stored.downcast_ref().map(|&FlagsAttr(bits)| Self(bits))
            }
        }
    };
}

flag_set! {
    /// The promises that an integer result does not wrap. If one is broken, the result is poison.
    Overflow, OVERFLOW_WORDS {
        NSW "nsw" 1: "It does not wrap as a signed number.",
        NUW "nuw" 2: "It does not wrap as an unsigned number.",
    }
}

// The bits are pliron-llvm's.
flag_set! {
    /// LLVM's fast-math flags.
    FastMath, FAST_MATH_WORDS {
        FAST "fast" 127: "All the others.",
        REASSOC "reassoc" 64: "Operations may be reassociated.",
        NNAN "nnan" 1: "No operand or result is a NaN.",
        NINF "ninf" 2: "No operand or result is infinite.",
        NSZ "nsz" 4: "The sign of a zero does not matter.",
        ARCP "arcp" 8: "A division may multiply by the reciprocal.",
        CONTRACT "contract" 16: "Operations may be fused, as a product and a sum are.",
        AFN "afn" 32: "Functions may be approximate.",
    }
}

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

/// Defines an enum that is stored as a [`CaseAttr`], and its codec for integers of `width` bits.
macro_rules! cases {
    ($(#[$doc:meta])* $name:ident, $codec:ident, $width:literal { $($case:ident $word:literal $number:literal: $meaning:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = $meaning] $case = $number,)+
        }

        #[doc = concat!("The keyword and number of each [`", stringify!($name), "`].")]
        pub const $codec: Choice<CaseAttr> =
            Choice::new(Generic::Integer($width), &[$(($word, $number, CaseAttr($number))),+]);

        impl $name {
            /// The one that MLIR spells as `word`.
            pub fn named(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$case),)+
                    _ => None,
                }
            }
        }

        impl PropValue for $name {
            fn to_stored(self, _: &Context) -> Option<AttrObj> {
                Some(CaseAttr(self as u32).into())
            }
            fn from_stored(_: &Context, stored: &dyn Attribute) -> Option<Self> {
                match stored.downcast_ref::<CaseAttr>()?.0 {
                    $($number => Some(Self::$case),)+
                    _ => None,
                }
            }
        }
    };
}

cases! {
    /// How `arith.cmpi` compares.
    IntegerPredicate, INTEGER_PREDICATES, 64 {
        Eq "eq" 0: "`==`",
        Ne "ne" 1: "`!=`",
        Slt "slt" 2: "`<`, signed",
        Sle "sle" 3: "`<=`, signed",
        Sgt "sgt" 4: "`>`, signed",
        Sge "sge" 5: "`>=`, signed",
        Ult "ult" 6: "`<`, unsigned",
        Ule "ule" 7: "`<=`, unsigned",
        Ugt "ugt" 8: "`>`, unsigned",
        Uge "uge" 9: "`>=`, unsigned",
    }
}

cases! {
    /// How `arith.cmpf` compares.
    FloatPredicate, FLOAT_PREDICATES, 64 {
        False "false" 0: "Never.",
        Oeq "oeq" 1: "`==`, and neither is a NaN.",
        Ogt "ogt" 2: "`>`, and neither is a NaN.",
        Oge "oge" 3: "`>=`, and neither is a NaN.",
        Olt "olt" 4: "`<`, and neither is a NaN.",
        Ole "ole" 5: "`<=`, and neither is a NaN.",
        One "one" 6: "`!=`, and neither is a NaN.",
        Ord "ord" 7: "Neither is a NaN.",
        Ueq "ueq" 8: "`==`, or either is a NaN.",
        Ugt "ugt" 9: "`>`, or either is a NaN.",
        Uge "uge" 10: "`>=`, or either is a NaN.",
        Ult "ult" 11: "`<`, or either is a NaN.",
        Ule "ule" 12: "`<=`, or either is a NaN.",
        Une "une" 13: "`!=`, or either is a NaN.",
        Uno "uno" 14: "Either is a NaN.",
        True "true" 15: "Always.",
    }
}

cases! {
    /// How `arith.truncf` rounds.
    RoundingMode, ROUNDING_MODES, 32 {
        ToNearestEven "to_nearest_even" 0: "To the nearest value, or the even one of two.",
        Downward "downward" 1: "Toward negative infinity.",
        Upward "upward" 2: "Toward positive infinity.",
        TowardZero "toward_zero" 3: "Toward zero.",
        ToNearestAway "to_nearest_away" 4: "To the nearest value, or the one further from zero.",
    }
}

impl IntegerPredicate {
    /// The same order on unsigned numbers.
    #[must_use]
    pub fn unsigned(self) -> Self {
        match self {
            Self::Slt => Self::Ult,
            Self::Sle => Self::Ule,
            Self::Sgt => Self::Ugt,
            Self::Sge => Self::Uge,
            other => other,
        }
    }

    /// Whether it takes the top bit for a sign.
    pub fn is_signed(self) -> bool {
        self != self.unsigned()
    }
}

/// `overflow<nsw, nuw>`, an [`Overflow`].
pub const OVERFLOW: Prop = Prop::field(
    "overflowFlags",
    key!("ptr_overflow"),
    &flags("overflow", "arith.overflow", OVERFLOW_WORDS),
);
/// `fastmath<nnan, ninf>`, a [`FastMath`].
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
