//! The words after an instruction's own, such as `nuw` and `fast`.

use pliron::builtin::attributes::BoolAttr;
use pliron::context::Context;
use pliron_llvm::attributes::GepNoWrapFlags;
use pliron_ptr_syntax::spec::{OpBuilder, Prop};

use super::Reader;
use crate::ir::address::NO_WRAP_FLAGS;
use crate::ir::arithmetic::{FAST_MATH_FLAGS, OVERFLOW_FLAGS};

/// The flags that an instruction takes, and the property that holds them.
#[derive(Clone, Copy)]
pub(super) enum Takes {
    Nothing,
    Word(&'static str, &'static Prop),
    Overflow(&'static Prop),
    FastMath(&'static Prop),
    NoWrap,
}

/// The flags that an instruction has.
#[derive(Clone, Copy)]
pub(super) struct Flags {
    takes: Takes,
    bits: u32,
}

impl Flags {
    pub(super) fn new(takes: Takes) -> Self {
        Self { takes, bits: 0 }
    }

    /// Nothing, if the instruction does not take `word`.
    pub(super) fn add(&mut self, word: &str) -> Option<()> {
        let bits = match self.takes {
            Takes::Nothing => None,
            Takes::Word(own, _) => (word == own).then_some(1),
            Takes::Overflow(_) => OVERFLOW_FLAGS.bits_of(word),
            Takes::FastMath(_) => FAST_MATH_FLAGS.bits_of(word),
            Takes::NoWrap => NO_WRAP_FLAGS.bits_of(word),
        };
        bits.filter(|&bits| bits != 0).map(|bits| self.bits |= bits)
    }

    pub(super) fn is_empty(self) -> bool {
        self.bits == 0
    }

    pub(super) fn no_wrap(self) -> GepNoWrapFlags {
        (NO_WRAP_FLAGS.from_bits)(self.bits).0
    }

    /// The same fast-math flags, for another property.
    pub(super) fn held_in(self, prop: &'static Prop) -> Self {
        Self { takes: Takes::FastMath(prop), ..self }
    }

    pub(super) fn apply(self, ctx: &Context, op: &mut OpBuilder) {
        match self.takes {
            _ if self.is_empty() => op,
            Takes::Nothing | Takes::NoWrap => op,
            Takes::Word(_, prop) => op.set(ctx, prop, BoolAttr::new(true)),
            Takes::Overflow(prop) => op.set(ctx, prop, (OVERFLOW_FLAGS.from_bits)(self.bits)),
            Takes::FastMath(prop) => op.set(ctx, prop, (FAST_MATH_FLAGS.from_bits)(self.bits)),
        };
    }
}

impl Reader<'_, '_> {
    pub(super) fn flags(&mut self, takes: Takes) -> Flags {
        let mut flags = Flags::new(takes);
        while self.lexer.eat_word_with(|word| flags.add(word)).is_some() {}
        flags
    }
}
