//! What may be said of an access besides its pointer and value.

use pliron::builtin::attributes::BoolAttr;
use pliron_ptr_syntax::spec::codec::{self, Flag};
use pliron_ptr_syntax::spec::{Codec, PropAttr};

use crate::effects::Synchronizes;
use crate::prelude::*;
use crate::space::{Access, AccessKind, Alignment, AtomicKind, ORDERINGS, Ordering};
use crate::target::Scope;

impl PropAttr for Alignment {}
impl PropAttr for AtomicKind {}
impl PropAttr for Ordering {}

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

    /// These modifiers with another alignment.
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
