//! The alignment, ordering, scope and flags of an access, wherever its op keeps them.

use pliron::builtin::attributes::BoolAttr;
use pliron_llvm::attributes::{AlignmentAttr, AtomicOrderingAttr, SyncScopeAttr};
use pliron_llvm::op_interfaces::{
    ATTR_KEY_LLVM_ALIGNMENT, ATTR_KEY_LLVM_VOLATILE, ATTR_KEY_SYNC_SCOPE,
};
use pliron_ptr::dialect::Alignment;
use pliron_ptr::effects::Synchronizes;
use pliron_ptr_syntax::spec::Codec;
use pliron_ptr_syntax::spec::codec::{Choice, Flag, Generic, Number};

use crate::prelude::*;

const ALIGNMENTS: Number<AlignmentAttr> = Number::new(
    "an alignment that is a power of two, at most 2^31",
    Generic::Integer(64),
    |bytes| Alignment::new(bytes).map(|alignment| AlignmentAttr(alignment.bytes())),
    |alignment| alignment.0.into(),
);

/// The orderings that pliron-llvm has, by LLVM's numbers.
pub(super) const ORDERINGS: Choice<AtomicOrderingAttr> = Choice::new(
    Generic::Integer(64),
    &[
        ("monotonic", 2, AtomicOrderingAttr::Monotonic),
        ("acquire", 4, AtomicOrderingAttr::Acquire),
        ("release", 5, AtomicOrderingAttr::Release),
        ("acq_rel", 6, AtomicOrderingAttr::AcqRel),
        ("seq_cst", 7, AtomicOrderingAttr::SeqCst),
    ],
);

pub(crate) const ALL_ORDERINGS: Choice<Ordering> = Choice::new(
    Generic::Integer(64),
    &[
        ("not_atomic", 0, Ordering::NotAtomic),
        ("unordered", 1, Ordering::Unordered),
        ("monotonic", 2, Ordering::Monotonic),
        ("acquire", 4, Ordering::Acquire),
        ("release", 5, Ordering::Release),
        ("acq_rel", 6, Ordering::AcqRel),
        ("seq_cst", 7, Ordering::SeqCst),
    ],
)
.first_is_default();

pub(super) const fn ordering(name: &'static str, key: &'static Identifier) -> Prop {
    Prop::field(name, key, &ORDERINGS).required()
}

pub(crate) const ALIGNMENT: Prop = Prop::field("alignment", &ATTR_KEY_LLVM_ALIGNMENT, &ALIGNMENTS);
/// Marks an access, slot or symbol whose alignment is 2^32, one step more than its field holds.
pub(crate) const WIDEST_ALIGNMENT: &str = "ptr.align_4gib";
pub(crate) const NAMED_ALIGNMENT: Prop = Prop::named("alignment", &Alignment::CODEC);
pub(super) const VOLATILE: Prop =
    Prop::field("volatile_", &ATTR_KEY_LLVM_VOLATILE, &Flag("volatile"));
pub(crate) const NAMED_VOLATILE: Prop = Prop::named("volatile_", &Flag("volatile"));
pub(crate) const NONTEMPORAL: Prop = Prop::named("nontemporal", &Flag("nontemporal"));
pub(crate) const INVARIANT: Prop = Prop::named("invariant", &Flag("invariant"));
pub(crate) const INVARIANT_GROUP: Prop = Prop::named("invariantGroup", &Flag("invariant_group"));
pub(crate) const WEAK: Prop = Prop::named("weak", &Flag("weak"));
pub(super) const SCOPE: Prop =
    Prop::field("syncscope", &ATTR_KEY_SYNC_SCOPE, &Scopes).always_stored();
pub(super) const NAMED_SCOPE: Prop = Prop::named("syncscope", &Scopes);
pub(super) const NAMED_ORDERING: Prop = Prop::named("ordering", &ALL_ORDERINGS);
pub(super) const FAILURE: Prop = ordering("failure_ordering", key!("llvm_cas_failure_ordering"));

pub(super) const SYNCHRONIZES: Synchronizes = Synchronizes { scope, is_portable: false };

fn scope(ctx: &Context, op: Ptr<Operation>) -> Option<String> {
    scope_name(&SCOPE.get(ctx, op).or_else(|| NAMED_SCOPE.get(ctx, op))?)
}

struct Scopes;

impl Codec for Scopes {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.is::<SyncScopeAttr>()
    }

    fn import(&self, _: &Context, generic: AttrObj) -> Option<AttrObj> {
        Some(scope_named(generic.downcast_ref::<StringAttr>()?.as_str()).into())
    }

    fn export(&self, _: &Context, stored: &dyn Attribute) -> AttrObj {
        StringAttr::new(stored.downcast_ref().map(SyncScopeAttr::to_name).unwrap_or_default())
            .into()
    }

    fn default(&self) -> Option<AttrObj> {
        Some(SyncScopeAttr::System.into())
    }
}

pub(super) fn scope_named(name: &str) -> SyncScopeAttr {
    match name {
        "" => SyncScopeAttr::System,
        "singlethread" => SyncScopeAttr::SingleThread,
        _ => SyncScopeAttr::NamedScope(name.into()),
    }
}

fn scope_name(scope: &SyncScopeAttr) -> Option<String> {
    Some(scope.to_name()).filter(|name| !name.is_empty())
}

/// Gives an atomic access or a fence another scope; none means the system.
pub(crate) fn set_scope(ctx: &Context, op: Ptr<Operation>, scope: Option<&str>) {
    let prop = if NAMED_ORDERING.is_set(ctx, op) { &NAMED_SCOPE } else { &SCOPE };
    prop.set(ctx, op, scope_named(scope.unwrap_or_default()));
}

pub(super) fn flag(is_set: bool) -> Option<BoolAttr> {
    is_set.then(|| BoolAttr::new(true))
}

pub(super) fn native(ordering: Ordering) -> Option<AtomicOrderingAttr> {
    ORDERINGS.value(ordering.name())
}

pub(crate) fn portable(ordering: &AtomicOrderingAttr) -> Ordering {
    ORDERINGS.word(ordering).and_then(|word| ALL_ORDERINGS.value(word)).unwrap_or_default()
}

/// The modifiers of a load, store, atomic operation or fence.
pub(crate) fn of(ctx: &Context, op: Ptr<Operation>) -> Modifiers {
    let mut modifiers = Modifiers::default();
    for (key, value) in op.deref(ctx).attributes.0.iter() {
        if let Some(AlignmentAttr(bytes)) = value.downcast_ref() {
            modifiers.alignment = Alignment::new((*bytes).into());
        } else if let Some(ordering) =
            value.downcast_ref().filter(|_| key != key!("llvm_cas_failure_ordering"))
        {
            modifiers.ordering = portable(ordering);
        } else if let Some(&ordering) = value.downcast_ref() {
            modifiers.ordering = ordering;
        } else if let Some(scope) = value.downcast_ref::<SyncScopeAttr>() {
            modifiers.scope = scope_name(scope);
        } else if *key == ATTR_KEY_LLVM_VOLATILE {
            modifiers.volatile |= VOLATILE.is_set(ctx, op);
        } else if let Some(named) = value.downcast_ref::<DictionaryAttr>() {
            for (name, _) in named.iter() {
                match name {
                    "alignment" => {
                        modifiers.alignment = modifiers.alignment.or(NAMED_ALIGNMENT.get(ctx, op))
                    }
                    "ordering" => {
                        modifiers.ordering = NAMED_ORDERING.get(ctx, op).unwrap_or_default()
                    }
                    "syncscope" => {
                        modifiers.scope = NAMED_SCOPE.get(ctx, op).as_ref().and_then(scope_name)
                    }
                    "volatile_" => modifiers.volatile |= NAMED_VOLATILE.is_set(ctx, op),
                    "nontemporal" => modifiers.nontemporal = NONTEMPORAL.is_set(ctx, op),
                    "invariant" => modifiers.invariant = INVARIANT.is_set(ctx, op),
                    "invariantGroup" => modifiers.invariant_group = INVARIANT_GROUP.is_set(ctx, op),
                    "weak" => modifiers.weak = WEAK.is_set(ctx, op),
                    _ => {}
                }
            }
        }
    }
    modifiers
}
