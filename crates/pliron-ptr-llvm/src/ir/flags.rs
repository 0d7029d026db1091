//! The keywords that may follow a mnemonic, such as `nuw` and `fast`, as sets of bits.

use pliron::builtin::attributes::BoolAttr;

use super::address::{self, NO_WRAP_FLAGS};
use super::arithmetic::{self, FAST_MATH_FLAGS, OVERFLOW_FLAGS};
use super::types::takes_fast_math;
use super::{call, cast};
use crate::prelude::*;

/// The flags that an instruction takes, and the property that holds them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flags {
    /// In LLVM's order. A keyword for several bits comes before those that it implies.
    keywords: &'static [(&'static str, u32)],
    prop: Option<&'static Prop>,
    attribute: fn(u32) -> AttrObj,
    /// MLIR allows fast-math flags on any `select`, call or phi, and LLVM only on those of floats.
    needs_floats: bool,
}

pub(crate) const NONE: Flags = Flags {
    keywords: &[],
    prop: None,
    attribute: |_| BoolAttr::new(true).into(),
    needs_floats: false,
};
pub(crate) const EXACT: Flags =
    Flags { keywords: &[("exact", 1)], ..NONE.held_in(&arithmetic::EXACT) };
pub(crate) const DISJOINT: Flags =
    Flags { keywords: &[("disjoint", 1)], ..NONE.held_in(&arithmetic::DISJOINT) };
pub(crate) const SAME_SIGN: Flags =
    Flags { keywords: &[("samesign", 1)], ..NONE.held_in(&arithmetic::SAME_SIGN) };
pub(crate) const NON_NEGATIVE: Flags =
    Flags { keywords: &[("nneg", 1)], ..NONE.held_in(&cast::NON_NEGATIVE) };
pub(crate) const IN_ALLOCA: Flags =
    Flags { keywords: &[("inalloca", 1)], ..NONE.held_in(&address::IN_ALLOCA) };
pub(crate) const OVERFLOW: Flags = Flags {
    keywords: &[("nuw", 2), ("nsw", 1)],
    attribute: |bits| (OVERFLOW_FLAGS.from_bits)(bits).into(),
    ..NONE.held_in(&arithmetic::OVERFLOW)
};
pub(crate) const TRUNCATION: Flags = OVERFLOW.held_in(&cast::TRUNCATION_OVERFLOW);
pub(crate) const NO_WRAP: Flags = Flags {
    keywords: NO_WRAP_FLAGS.words,
    attribute: |bits| (NO_WRAP_FLAGS.from_bits)(bits).into(),
    ..NONE.held_in(&address::NO_WRAP)
};
pub(crate) const FAST_MATH: Flags = Flags {
    keywords: FAST_MATH_FLAGS.words,
    attribute: |bits| (FAST_MATH_FLAGS.from_bits)(bits).into(),
    ..NONE.held_in(&arithmetic::FAST_MATH)
};
pub(crate) const SELECT: Flags =
    Flags { needs_floats: true, ..FAST_MATH.held_in(&arithmetic::SELECT_FAST_MATH) };
pub(crate) const CALL: Flags = SELECT.held_in(&call::CALL_FAST_MATH);
pub(crate) const INTRINSIC: Flags = SELECT.held_in(&call::INTRINSIC_FAST_MATH);
pub(crate) const PHI_OR_ASSEMBLY: Flags = SELECT.held_in(&arithmetic::NAMED_FAST_MATH);

impl Flags {
    const fn held_in(self, prop: &'static Prop) -> Self {
        Self { prop: Some(prop), ..self }
    }

    /// The bits of `keyword`, if it is one of these flags.
    pub(crate) fn bits_of(&self, keyword: &str) -> Option<u32> {
        self.keywords.iter().find(|row| row.0 == keyword).map(|row| row.1)
    }

    pub(crate) fn keywords(&self, mut bits: u32) -> impl Iterator<Item = &'static str> + use<> {
        self.keywords.iter().filter_map(move |&(keyword, own)| {
            if bits & own != own {
                return None;
            }
            bits &= !own;
            Some(keyword)
        })
    }

    /// The bits that are set on `op`, and that mean something for the type of its value.
    pub(crate) fn get(&self, ctx: &Context, op: Ptr<Operation>) -> u32 {
        let bits = self.prop.and_then(|prop| prop.with(ctx, op, to_bits)).unwrap_or(0);
        let ty = || op.deref(ctx).result_types().next().unwrap_or_else(|| op.operand_type(ctx, 0));
        if bits == 0 || self.needs_floats && !takes_fast_math(ctx, ty()) { 0 } else { bits }
    }

    pub(crate) fn set(&self, ctx: &Context, op: &mut OpBuilder, bits: u32) {
        if let Some(prop) = self.prop.filter(|_| bits != 0) {
            op.set(ctx, prop, (self.attribute)(bits));
        }
    }
}

fn to_bits(flags: &dyn Attribute) -> u32 {
    (flags.downcast_ref().map(FAST_MATH_FLAGS.to_bits))
        .or_else(|| flags.downcast_ref().map(OVERFLOW_FLAGS.to_bits))
        .or_else(|| flags.downcast_ref().map(NO_WRAP_FLAGS.to_bits))
        .unwrap_or_else(|| (flags.downcast_ref() == Some(&BoolAttr::new(true))).into())
}
