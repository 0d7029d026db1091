//! What may be said of an access besides its pointer and value.

use pliron::attribute::{AttrObj, Attribute};
use pliron::builtin::attributes::{BoolAttr, StringAttr, VecAttr};
use pliron::context::{Context, Ptr};
use pliron::derive::pliron_attr;
use pliron::operation::Operation;
use pliron_ptr_syntax::parse::Parser;
use pliron_ptr_syntax::print::Printer;
use pliron_ptr_syntax::spec::codec::{self, Choice, Flag, Generic, Number};
use pliron_ptr_syntax::spec::{Codec, OpBuilder, Prop};
use pliron_ptr_syntax::{Result, key};

use crate::effects::Synchronizes;
use crate::prelude::*;
use crate::space::{Access, AccessKind};
use crate::target::Scope;

/// An alignment in bytes: a power of two.
#[pliron_attr(name = "ptr.alignment", format = "$0", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Alignment(u32);

impl Alignment {
    /// The codec of an alignment that is an `i64` in the generic form.
    pub const CODEC: Number<Self> = Number::new(
        "an alignment that is a power of two, at most 2^31",
        Generic::Integer(64),
        Self::new,
        |alignment| alignment.0.into(),
    );

    /// The alignment of this many bytes, if that is a power of two of at most 2<sup>31</sup>.
    pub fn new(bytes: u64) -> Option<Self> {
        u32::try_from(bytes).ok().filter(|bytes| bytes.is_power_of_two()).map(Self)
    }

    /// The number of bytes.
    pub fn bytes(self) -> u32 {
        self.0
    }
}

/// MLIR's generic form has `[4]` for this dialect's alignments, and `[]` for none.
struct OptionalAlignment;

impl Codec for OptionalAlignment {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        Alignment::CODEC.holds(stored)
    }
    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        match generic.downcast_ref::<VecAttr>().map(|list| &list.0[..]) {
            Some([]) => Some(generic),
            Some([only]) => Alignment::CODEC.import(ctx, only.clone()),
            _ => Alignment::CODEC.import(ctx, generic),
        }
    }
    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        VecAttr(vec![Alignment::CODEC.export(ctx, stored)]).into()
    }
    fn is_default(&self, stored: &dyn Attribute) -> bool {
        stored.is::<VecAttr>()
    }
    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        Alignment::CODEC.parse(p)
    }
    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        Alignment::CODEC.print(p, stored);
    }
    fn expectation(&self) -> Option<String> {
        Alignment::CODEC.expectation()
    }
}

/// How an access is ordered with those of other threads, as in LLVM's memory model.
#[pliron_attr(name = "ptr.ordering", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ordering {
    /// A plain access.
    #[default]
    NotAtomic,
    /// Atomic, and in no order even with others to the same address.
    Unordered,
    /// Atomic, and in one order with others to the same address.
    Monotonic,
    /// Later accesses stay after it.
    Acquire,
    /// Earlier accesses stay before it.
    Release,
    /// Both acquire and release.
    AcqRel,
    /// Acquire and release, in one order with all others of its kind.
    SeqCst,
}

pub(super) const ORDERINGS: Choice<Ordering> = Choice::new(
    Generic::Integer(32),
    &[
        ("not_atomic", 0, Ordering::NotAtomic),
        ("unordered", 1, Ordering::Unordered),
        ("monotonic", 2, Ordering::Monotonic),
        ("acquire", 3, Ordering::Acquire),
        ("release", 4, Ordering::Release),
        ("acq_rel", 5, Ordering::AcqRel),
        ("seq_cst", 6, Ordering::SeqCst),
    ],
);

impl Ordering {
    /// Its word in MLIR and LLVM.
    pub fn name(self) -> &'static str {
        ORDERINGS.word(&self).expect("every ordering has a word")
    }

    /// Whether later accesses stay after it.
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    /// Whether earlier accesses stay before it.
    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }
}

impl Access {
    /// Checks that the ordering suits the kind of access, and that an atomic load or store states
    /// its alignment.
    pub fn check_ordering(&self, has_scope: bool) -> Result<()> {
        use Ordering::{AcqRel, Acquire, NotAtomic, Release, Unordered};
        let plain = matches!(self.kind, AccessKind::Load | AccessKind::Store);
        let unsuited = match self.kind {
            AccessKind::Load => [Release, AcqRel],
            AccessKind::Store => [Acquire, AcqRel],
            _ => [NotAtomic, Unordered],
        };
        pliron_ptr_syntax::ensure!(
            !unsuited.contains(&self.ordering),
            "cannot have the ordering `{}`",
            self.ordering.name()
        );
        pliron_ptr_syntax::ensure!(
            !plain || self.ordering == NotAtomic || self.alignment.is_some(),
            "needs an alignment, since it is atomic"
        );
        pliron_ptr_syntax::ensure!(
            self.ordering != NotAtomic || !has_scope,
            "cannot have a sync scope, since it is not atomic"
        );
        Ok(())
    }
}

pub(super) const ALIGNMENT: Prop =
    Prop::field("alignment", key!("ptr_alignment"), &OptionalAlignment);
pub(super) const VOLATILE: Prop = Prop::field("volatile_", key!("ptr_volatile"), &Flag("volatile"));
pub(super) const NONTEMPORAL: Prop =
    Prop::field("nontemporal", key!("ptr_nontemporal"), &Flag("nontemporal"));
pub(super) const INVARIANT: Prop =
    Prop::field("invariant", key!("ptr_invariant"), &Flag("invariant"));
pub(super) const INVARIANT_GROUP: Prop =
    Prop::field("invariantGroup", key!("ptr_invariant_group"), &Flag("invariant_group"));
pub(super) const WEAK: Prop = Prop::field("weak", key!("ptr_weak"), &Flag("weak"));
pub(super) const ORDERING: Prop =
    Prop::field("ordering", key!("ptr_ordering"), &ORDERINGS.first_is_default());
pub(super) const SCOPE: Prop = Prop::field("syncscope", key!("ptr_syncscope"), &codec::STRING);

pub(super) const SYNCHRONIZES: Synchronizes = Synchronizes {
    scope: |ctx, op| SCOPE.get::<StringAttr>(ctx, op).map(String::from),
    is_portable: true,
};

pub(super) fn access(
    ctx: &Context,
    op: Ptr<Operation>,
    kind: AccessKind,
    ty: pliron::r#type::TypeHandle,
) -> Access {
    Access::new(kind, ty).with(ORDERING.get(ctx, op).unwrap_or_default(), ALIGNMENT.get(ctx, op))
}

/// The modifiers of a load, store or atomic operation. An op ignores those that it cannot have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modifiers {
    /// The alignment of the pointer; without one, that of the type.
    pub alignment: Option<Alignment>,
    /// The atomic ordering.
    pub ordering: Ordering,
    /// The name of a portable [`Scope`] or one of the target's; without one, the system.
    pub scope: Option<String>,
    /// The access must happen exactly as written.
    pub volatile: bool,
    /// The data will not be needed again soon.
    pub nontemporal: bool,
    /// The memory never changes.
    pub invariant: bool,
    /// All accesses so marked through this pointer see one value.
    pub invariant_group: bool,
    /// A compare-exchange may fail though the values are equal.
    pub weak: bool,
}

impl Modifiers {
    /// Those of an atomic access.
    pub fn atomic(ordering: Ordering, scope: Scope) -> Self {
        Self { ordering, scope: Some(scope.name().to_owned()), ..Self::default() }
    }

    /// The same with this alignment.
    #[must_use]
    pub fn aligned(self, alignment: Option<Alignment>) -> Self {
        Self { alignment, ..self }
    }

    /// Those of a `ptr` op.
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Self {
        if op.deref(ctx).attributes.0.is_empty() {
            return Self::default();
        }
        Self {
            alignment: ALIGNMENT.get(ctx, op),
            ordering: ORDERING.get(ctx, op).unwrap_or_default(),
            scope: (SYNCHRONIZES.scope)(ctx, op),
            volatile: VOLATILE.is_set(ctx, op),
            nontemporal: NONTEMPORAL.is_set(ctx, op),
            invariant: INVARIANT.is_set(ctx, op),
            invariant_group: INVARIANT_GROUP.is_set(ctx, op),
            weak: WEAK.is_set(ctx, op),
        }
    }

    /// Sets those that are among `props`.
    pub(super) fn apply<'b>(
        &self,
        ctx: &Context,
        op: &'b mut OpBuilder,
        props: &[Prop],
    ) -> &'b mut OpBuilder {
        let flag = |set: bool| set.then(|| AttrObj::from(BoolAttr::new(true)));
        let values = [
            (ALIGNMENT, self.alignment.map(AttrObj::from)),
            (
                ORDERING,
                Some(self.ordering)
                    .filter(|&ordering| ordering != Ordering::NotAtomic)
                    .map(AttrObj::from),
            ),
            (SCOPE, self.scope.clone().map(|name| StringAttr::new(name).into())),
            (VOLATILE, flag(self.volatile)),
            (NONTEMPORAL, flag(self.nontemporal)),
            (INVARIANT, flag(self.invariant)),
            (INVARIANT_GROUP, flag(self.invariant_group)),
            (WEAK, flag(self.weak)),
        ];
        for (prop, value) in values {
            op.set_some(
                ctx,
                &prop,
                value.filter(|_| props.iter().any(|own| own.name() == prop.name())),
            );
        }
        op
    }
}
