//! What is known of one argument or result.

use pliron::attribute::{AttrObj, Attribute};
use pliron::builtin::attributes::{StringAttr, TypeAttr, UnitAttr, VecAttr};
use pliron::context::Context;
use pliron::r#type::TypeHandle;
use pliron_ptr_syntax::builtin::{
    DictionaryAttr, element_type, integer_attr, integer_type, integer_width, is_float, is_index,
    u64_value, unsigned_value,
};
use pliron_ptr_syntax::print::{show, show_attr};
use pliron_ptr_syntax::{Result, ensure, model};

use super::kernel::Text;
use crate::dialect::Alignment;
use crate::space::AddressSpace;
use crate::{Field, memory_space};

const NO_ALIAS: &str = "llvm.noalias";
const SPACE: &str = "ptr.addr_space";
const OPENCL_SPACE: &str = "ptr.kernel_arg_addr_space";

/// What a fact can be said of.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Pointer,
    Integer,
    Anything,
}

/// What a fact's value is.
#[derive(Clone, Copy)]
enum Kind {
    Flag,
    Bytes,
    /// A power of two, with at most this exponent.
    Alignment(u32),
    Space,
    Type,
    Text(Text),
}

const FACTS: &[(&str, Subject, Kind)] = &[
    (SPACE, Subject::Anything, Kind::Space),
    (OPENCL_SPACE, Subject::Anything, Kind::Space),
    text(Text::Access),
    text(Text::Type),
    text(Text::BaseType),
    text(Text::Qualifiers),
    text(Text::Name),
    ("llvm.align", Subject::Pointer, Kind::Alignment(32)),
    ("llvm.alignstack", Subject::Anything, Kind::Alignment(31)),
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

const fn text(text: Text) -> (&'static str, Subject, Kind) {
    (text.attribute(), Subject::Anything, Kind::Text(text))
}

impl Kind {
    /// What the value should have been, if it is wrong.
    fn complaint(self, ctx: &Context, value: &dyn Attribute) -> Option<&'static str> {
        let (valid, expected) = match self {
            Self::Flag => (value.is::<UnitAttr>(), "no value"),
            Self::Bytes => {
                (u64_value(ctx, value).is_some_and(|bytes| bytes > 0), "a positive integer")
            }
            Self::Alignment(most) => (
                u64_value(ctx, value)
                    .is_some_and(|bytes| bytes.is_power_of_two() && bytes.ilog2() <= most),
                "a power of two that LLVM allows",
            ),
            Self::Space => (
                unsigned_value(ctx, value).and_then(AddressSpace::new).is_some(),
                "an integer of at most 24 bits",
            ),
            Self::Type => (value.is::<TypeAttr>(), "a type"),
            Self::Text(text) => return text.complaint(value),
        };
        (!valid).then_some(expected)
    }
}

/// What is known of an argument or result: a typed view of its attributes, which keeps those of
/// other dialects too. Each back end spells the facts its own way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ArgFacts(DictionaryAttr);

impl From<DictionaryAttr> for ArgFacts {
    fn from(attributes: DictionaryAttr) -> Self {
        Self(attributes)
    }
}

impl From<ArgFacts> for DictionaryAttr {
    fn from(facts: ArgFacts) -> Self {
        facts.0
    }
}

macro_rules! flags {
    ($($(#[$doc:meta])* $get:ident, $set:ident = $name:literal;)+) => {$(
        $(#[$doc])*
        pub fn $get(&self) -> bool {
            self.0.contains($name)
        }

        #[doc = concat!("Makes [`", stringify!($get), "`](Self::", stringify!($get), ") true.")]
        pub fn $set(&mut self) {
            self.0.insert($name, UnitAttr);
        }
    )+};
}

/// The [model] of an attribute in which a back end speaks of aliasing, alone or in a list.
///
/// It gives true for what means `llvm.noalias`, false for the opposite, and else nothing.
#[derive(Debug)]
pub struct StatesNoAlias(pub fn(&dyn Attribute) -> Option<bool>);

/// What each entry of an attribute says about aliasing.
fn aliasing(value: &AttrObj) -> impl Iterator<Item = Option<bool>> {
    let entries = value.downcast_ref().map_or(core::slice::from_ref(value), |VecAttr(list)| list);
    entries.iter().map(|entry| (model::of_attr::<StatesNoAlias>(&**entry)?.0)(&**entry))
}

impl ArgFacts {
    /// `llvm.noalias`, or a back end's [word for it](StatesNoAlias): what is written through the
    /// pointer is reached through no other.
    pub fn is_no_alias(&self) -> bool {
        self.0.contains(NO_ALIAS) || self.states_no_alias(true)
    }

    /// Makes [`is_no_alias`](Self::is_no_alias) true.
    pub fn set_no_alias(&mut self) {
        self.0.insert(NO_ALIAS, UnitAttr);
    }

    fn states_no_alias(&self, wanted: bool) -> bool {
        self.0.iter().any(|(_, value)| aliasing(value).any(|said| said == Some(wanted)))
    }

    /// The same facts, with `llvm.noalias` in place of a back end's [words](StatesNoAlias).
    #[must_use]
    pub fn in_llvm_terms(&self) -> Self {
        let mut facts = self.clone();
        facts.0.retain(|name| {
            self.0.get(name).is_some_and(|value| aliasing(value).any(|said| said.is_none()))
        });
        if self.is_no_alias() {
            facts.set_no_alias();
        }
        facts
    }

    flags! {
        /// `llvm.readonly`: nothing is written through it.
        is_read_only, set_read_only = "llvm.readonly";
        /// `llvm.writeonly`: nothing is read through it.
        is_write_only, set_write_only = "llvm.writeonly";
    }

    /// Whether the pointer stands for a value that is passed in memory.
    pub fn is_by_value(&self) -> bool {
        self.0.contains("llvm.byval") || self.0.contains("llvm.byref")
    }

    /// `llvm.align`: the alignment of the data pointer, or as much of it as an [`Alignment`] holds.
    pub fn alignment(&self, ctx: &Context) -> Option<Alignment> {
        Alignment::new(u64_value(ctx, &**self.0.get("llvm.align")?)?.min(1 << 31))
    }

    /// Sets the [`alignment`](Self::alignment).
    pub fn set_alignment(&mut self, ctx: &Context, alignment: Alignment) {
        self.0.insert(
            "llvm.align",
            integer_attr(ctx, integer_type(ctx, 64), alignment.bytes().into()),
        );
    }

    /// `ptr.addr_space`: its entry in `!arg_addr_space`.
    pub fn space(&self, ctx: &Context) -> Option<u32> {
        self.number(ctx, SPACE)
    }

    /// Sets the [`space`](Self::space).
    pub fn set_space(&mut self, ctx: &Context, number: u32) {
        self.0.insert(SPACE, small_number(ctx, number));
    }

    /// `ptr.kernel_arg_addr_space`: its entry in `!kernel_arg_addr_space`, where its type cannot say.
    pub fn opencl_space(&self, ctx: &Context) -> Option<u32> {
        self.number(ctx, OPENCL_SPACE)
    }

    /// Sets the [`opencl_space`](Self::opencl_space).
    pub fn set_opencl_space(&mut self, ctx: &Context, number: u32) {
        self.0.insert(OPENCL_SPACE, small_number(ctx, number));
    }

    /// Forgets the two spaces, which belong in metadata and not among a parameter's attributes.
    pub fn clear_spaces(&mut self) {
        self.0.retain(|name| name != SPACE && name != OPENCL_SPACE);
    }

    /// Forgets all that `--lower-arg-metadata` turns into metadata.
    pub(super) fn clear_listed(&mut self) {
        self.0.retain(|name| Text::ALL.iter().all(|text| text.attribute() != name));
        self.clear_spaces();
    }

    /// All its attributes.
    pub fn attributes(&self) -> &DictionaryAttr {
        &self.0
    }

    /// All its attributes, to change.
    pub fn attributes_mut(&mut self) -> &mut DictionaryAttr {
        &mut self.0
    }

    fn number(&self, ctx: &Context, name: &str) -> Option<u32> {
        unsigned_value(ctx, &**self.0.get(name)?)
    }

    /// What holds for a field in the metadata of this fat pointer. All else is about
    /// the data, and stays with the data pointer.
    pub(super) fn for_field(&self, ctx: &Context, field: Field) -> Self {
        let mut facts = self.clone();
        facts.0.retain(|name| ["llvm.noundef", SPACE, OPENCL_SPACE].contains(&name));
        if let Some(name) = self.0.get_as::<StringAttr>(Text::Name.attribute()) {
            let name = Text::Name.for_field(ctx, name.as_str(), field);
            facts.0.insert(Text::Name.attribute(), StringAttr::new(name));
        }
        if memory_space(ctx, field.ty).is_none() {
            facts.clear_spaces();
            self.space(ctx).into_iter().for_each(|_| facts.set_space(ctx, 0));
        }
        facts
    }

    pub(super) fn check(&self, ctx: &Context, ty: TypeHandle) -> Result<()> {
        for (name, value) in self.0.iter() {
            let Some(&(_, subject, kind)) = FACTS.iter().find(|fact| fact.0 == name) else {
                continue;
            };
            if let Some(expected) = kind.complaint(ctx, &**value) {
                pliron_ptr_syntax::bail!(
                    "has `{name}` = {}, which must have {expected}",
                    show_attr(ctx, &**value)
                );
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
        let is_number =
            integer_width(ctx, lane).is_some() || is_index(ctx, lane) || is_float(ctx, lane);
        ensure!(
            !self.states_no_alias(true) || !is_number,
            "is Restrict, but its type {} is not pointer-like",
            show(ctx, ty)
        );
        let is_integer = integer_width(ctx, lane).is_some() || is_index(ctx, lane);
        ensure!(
            is_integer || !self.0.contains("llvm.range"),
            "has `llvm.range`, but its type {} is not an integer",
            show(ctx, ty)
        );
        ensure!(
            !(is_integer || memory_space(ctx, ty).is_some()) || !self.0.contains("ptr.nofpclass"),
            "has `ptr.nofpclass`, but its type {} is not a float",
            show(ctx, ty)
        );
        if self.0.iter().nth(1).is_none() {
            return Ok(());
        }
        let exclusive = [
            &["llvm.readonly", "llvm.writeonly", "llvm.readnone"][..],
            &["llvm.signext", "llvm.zeroext"],
            &[
                "llvm.byval",
                "llvm.byref",
                "llvm.sret",
                "llvm.inalloca",
                "llvm.preallocated",
                "llvm.nest",
            ],
        ];
        for names in exclusive {
            let mut present = names.iter().filter(|name| self.0.contains(name));
            if let (Some(first), Some(second)) = (present.next(), present.next()) {
                pliron_ptr_syntax::bail!("cannot have both `{first}` and `{second}`");
            }
        }
        Ok(())
    }
}

/// Whether there is nothing to check, as for most arguments that a C compiler passes.
pub(super) fn suit_anything(facts: &DictionaryAttr) -> bool {
    facts.iter().all(|(name, value)| name == "llvm.noundef" && value.is::<UnitAttr>())
}

fn small_number(ctx: &Context, number: u32) -> AttrObj {
    integer_attr(ctx, integer_type(ctx, 32), number.into())
}
