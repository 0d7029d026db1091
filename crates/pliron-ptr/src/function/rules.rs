//! Verifies argument attributes: the types that they apply to, their values, and their conflicts.

use pliron_ptr_syntax::builtin::{is_float, u64_value, unsigned_value};

use super::facts::{ArgFacts, NO_ALIAS, NO_ALIAS_GROUP, OPENCL_SPACE, SPACE};
use super::kernel::Text;
use crate::memory_space;
use crate::prelude::*;
use crate::space::AddressSpace;

/// The types that an attribute applies to.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Pointer,
    Integer,
    Anything,
}

/// The kind of an attribute's value.
#[derive(Clone, Copy)]
enum Kind {
    Flag,
    Bytes,
    /// A power of two with at most this exponent, and how a message says that.
    Alignment(u32, &'static str),
    Space,
    Type,
    Text(Text),
}

#[rustfmt::skip]
const FACTS: &[(&str, Subject, Kind)] = &[
    (SPACE, Subject::Anything, Kind::Space),
    (OPENCL_SPACE, Subject::Anything, Kind::Space),
    (NO_ALIAS_GROUP, Subject::Pointer, Kind::Space),
    text(Text::Access),
    text(Text::Type),
    text(Text::BaseType),
    text(Text::Qualifiers),
    text(Text::Name),
    ("llvm.align", Subject::Pointer, Kind::Alignment(32, "a power of two, up to the limit of 2^32")),
    ("llvm.alignstack", Subject::Anything, Kind::Alignment(31, "a power of two, up to the limit of 2^31")),
    ("llvm.allocalign", Subject::Integer, Kind::Flag),
    ("llvm.allocptr", Subject::Pointer, Kind::Flag),
    ("llvm.byref", Subject::Pointer, Kind::Type),
    ("llvm.byval", Subject::Pointer, Kind::Type),
    ("llvm.dead_on_return", Subject::Pointer, Kind::Flag),
    ("llvm.dead_on_unwind", Subject::Pointer, Kind::Flag),
    ("llvm.dereferenceable", Subject::Pointer, Kind::Bytes),
    ("llvm.dereferenceable_or_null", Subject::Pointer, Kind::Bytes),
    ("llvm.elementtype", Subject::Pointer, Kind::Type),
    ("llvm.inalloca", Subject::Pointer, Kind::Type),
    ("llvm.inreg", Subject::Anything, Kind::Flag),
    ("llvm.nest", Subject::Pointer, Kind::Flag),
    (NO_ALIAS, Subject::Pointer, Kind::Flag),
    ("llvm.nocapture", Subject::Pointer, Kind::Flag),
    ("llvm.nofree", Subject::Pointer, Kind::Flag),
    ("llvm.nonnull", Subject::Pointer, Kind::Flag),
    ("llvm.noundef", Subject::Anything, Kind::Flag),
    ("llvm.preallocated", Subject::Pointer, Kind::Type),
    ("llvm.readnone", Subject::Pointer, Kind::Flag),
    ("llvm.readonly", Subject::Pointer, Kind::Flag),
    ("llvm.returned", Subject::Anything, Kind::Flag),
    ("llvm.signext", Subject::Integer, Kind::Flag),
    ("llvm.sret", Subject::Pointer, Kind::Type),
    ("llvm.writable", Subject::Pointer, Kind::Flag),
    ("llvm.writeonly", Subject::Pointer, Kind::Flag),
    ("llvm.zeroext", Subject::Integer, Kind::Flag),
];

/// An argument has at most one attribute of each row.
const EXCLUSIVE: [&[&str]; 3] = [
    &["llvm.readonly", "llvm.writeonly", "llvm.readnone"],
    &["llvm.signext", "llvm.zeroext"],
    &["llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca", "llvm.preallocated", "llvm.nest"],
];

const fn text(text: Text) -> (&'static str, Subject, Kind) {
    (text.attribute(), Subject::Anything, Kind::Text(text))
}

impl Kind {
    /// What the value should have been, if it is wrong.
    fn expected(self, ctx: &Context, value: &dyn Attribute) -> Option<&'static str> {
        let (valid, expected) = match self {
            Self::Flag => (value.is::<UnitAttr>(), "no value"),
            Self::Bytes => {
                (u64_value(ctx, value).is_some_and(|bytes| bytes > 0), "a positive integer")
            }
            Self::Alignment(most, expected) => {
                let fits = |bytes: u64| bytes.is_power_of_two() && bytes.ilog2() <= most;
                (u64_value(ctx, value).is_some_and(fits), expected)
            }
            Self::Space => (
                unsigned_value(ctx, value).and_then(AddressSpace::new).is_some(),
                "an integer of at most 24 bits",
            ),
            Self::Type => (value.is::<TypeAttr>(), "a type"),
            Self::Text(text) => return text.expected(value),
        };
        (!valid).then_some(expected)
    }
}

impl ArgFacts {
    pub(super) fn check(&self, ctx: &Context, ty: TypeHandle) -> Result<()> {
        for (name, value) in self.attributes().iter() {
            let Some(&(_, subject, kind)) = FACTS.iter().find(|fact| fact.0 == name) else {
                continue;
            };
            if let Some(expected) = kind.expected(ctx, &**value) {
                bail!("has `{name}` = {}, which must have {expected}", show_attr(ctx, &**value));
            }
            let (fits, what) = match subject {
                Subject::Pointer => (
                    memory_space(ctx, ty).is_some()
                        && (element_type(ctx, ty) == ty || name == "llvm.align"),
                    "pointer-like",
                ),
                Subject::Integer => {
                    (integer_width(ctx, ty).is_some() || is_index(ctx, ty), "an integer")
                }
                Subject::Anything => (true, ""),
            };
            ensure!(fits, "has `{name}`, but its type {} is not {what}", show(ctx, ty));
        }
        ensure!(
            !(self.is_no_alias() && self.states_no_alias(false)),
            "cannot be both Aliased and Restrict, which is what `{NO_ALIAS}` says"
        );
        let lane = element_type(ctx, ty);
        let is_integer = integer_width(ctx, lane).is_some() || is_index(ctx, lane);
        let is_number = is_integer || is_float(ctx, lane);
        ensure!(
            !self.states_no_alias(true) || !is_number,
            "is Restrict, but its type {} is not pointer-like",
            show(ctx, ty)
        );
        ensure!(
            is_integer || !self.attributes().contains("llvm.range"),
            "has `llvm.range`, but its type {} is not an integer",
            show(ctx, ty)
        );
        ensure!(
            !(is_integer || memory_space(ctx, ty).is_some())
                || !self.attributes().contains("ptr.nofpclass"),
            "has `ptr.nofpclass`, but its type {} is not a float",
            show(ctx, ty)
        );
        if self.attributes().iter().nth(1).is_none() {
            return Ok(());
        }
        for names in EXCLUSIVE {
            let mut present = names.iter().filter(|name| self.attributes().contains(name));
            if let (Some(first), Some(second)) = (present.next(), present.next()) {
                bail!("cannot have both `{first}` and `{second}`");
            }
        }
        Ok(())
    }
}

/// Whether there is nothing to check, as for most arguments that a C compiler passes.
pub(super) fn suit_anything(facts: &DictionaryAttr) -> bool {
    facts.iter().all(|(name, value)| name == "llvm.noundef" && value.is::<UnitAttr>())
}
