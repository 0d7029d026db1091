//! Behaviour attached to ops, types and attributes from outside.
//!
//! Rust lets a crate implement a trait only if it owns the trait or the type, so a crate that joins
//! our interfaces to somebody else's dialect could implement none of them. A *model* is instead a
//! plain static value, usually a struct of functions, that [`attach!`](crate::attach) files under
//! the Rust type of its subject. A subject has at most one model of each Rust type.
//!
//! ```
//! use pliron::builtin::types::FP32Type;
//! use pliron_ptr_syntax::{attach, model};
//!
//! struct Cost(u32);
//! impl model::Model for Cost {}
//! attach!(FP32Type => Cost(4));
//!
//! let ctx = &pliron::context::Context::new();
//! assert_eq!(model::of_type::<Cost>(ctx, FP32Type::get(ctx).into()).unwrap().0, 4);
//! ```

use core::any::{Any, TypeId};

use pliron::std_deps::sync::LazyLock;

use crate::prelude::*;

/// A type whose values can be attached. A mistaken value would never be looked up, so it does not compile:
///
/// ```compile_fail,E0277
/// pliron_ptr_syntax::attach!(pliron::builtin::types::FP32Type => 4);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a model",
    note = "a model of your own needs `impl model::Model for {Self} {{}}`"
)]
pub trait Model: Any + Sync {
    /// Checks the model against the others of its subject, such as the op's spec. This runs once, in
    /// [`check_names`](crate::spec::check_names), and a message follows "a model of `Subject`".
    fn check(&self, _subject: TypeId) -> Result<()> {
        Ok(())
    }
}

#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "only `attach!` names it")]
pub struct Attachment {
    pub subject: TypeId,
    pub subject_name: &'static str,
    pub kind: TypeId,
    pub model: &'static dyn Model,
}

impl Attachment {
    pub const fn new<Subject: 'static, M: Model>(
        subject_name: &'static str,
        model: &'static M,
    ) -> Self {
        Self { subject: TypeId::of::<Subject>(), subject_name, kind: TypeId::of::<M>(), model }
    }
}

#[doc(hidden)]
#[pliron::linkme::distributed_slice]
#[linkme(crate = pliron::linkme)]
pub static ATTACHMENTS: [&[Attachment]];

fn attachments() -> impl Iterator<Item = &'static Attachment> {
    ATTACHMENTS.iter().copied().flatten()
}

static INDEX: LazyLock<FxHashMap<(TypeId, TypeId), &(dyn Any + Sync)>> = LazyLock::new(|| {
    let count = ATTACHMENTS.iter().map(|group| group.len()).sum();
    let mut index = FxHashMap::with_capacity_and_hasher(count, Default::default());
    for &Attachment { subject, subject_name, kind, model } in attachments() {
        let earlier = index.insert((subject, kind), model as &(dyn Any + Sync));
        assert!(earlier.is_none(), "two models of one kind are attached to `{subject_name}`");
    }
    index
});

/// What is wrong with the program's models.
pub(crate) fn faults() -> Vec<String> {
    let mut faults = Vec::new();
    for Attachment { subject, subject_name, model, .. } in attachments() {
        if let Err(fault) = model.check(*subject) {
            faults.push(format!("a model of `{subject_name}` {}", fault.message()));
        }
    }
    faults.sort();
    faults
}

/// Attaches [models](crate::model) to ops, types or attributes: `Subject => MODEL, ...`.
///
/// Several subjects may share one model: `A | B => MODEL`. Each model is a constant expression.
#[macro_export]
macro_rules! attach {
    ($($($subject:ty)|+ => $model:expr),+ $(,)?) => {
        const _: () = {
            #[$crate::pliron::linkme::distributed_slice($crate::model::ATTACHMENTS)]
            #[linkme(crate = $crate::pliron::linkme)]
            static ATTACHED: &[$crate::model::Attachment] = &[$($(
                $crate::model::Attachment::new::<$subject, _>(::core::stringify!($subject), &$model)
            ),+),+];
        };
    };
}

/// The model `M` of the op, type or attribute whose Rust type is `subject`.
#[inline]
pub fn of<M: Any>(subject: TypeId) -> Option<&'static M> {
    (*INDEX.get(&(subject, TypeId::of::<M>()))? as &dyn Any).downcast_ref()
}

/// The model `M` of an op.
pub fn of_op<M: Any>(ctx: &Context, op: Ptr<Operation>) -> Option<&'static M> {
    of(crate::ir::kind(ctx, op))
}

/// The model `M` of a type.
pub fn of_type<M: Any>(ctx: &Context, ty: TypeHandle) -> Option<&'static M> {
    of((&*ty.deref(ctx) as &dyn Any).type_id())
}

/// The model `M` of an attribute.
pub fn of_attr<M: Any>(attr: &dyn Attribute) -> Option<&'static M> {
    of((attr as &dyn Any).type_id())
}

/// Every model of type `M`, in no particular order.
pub fn all<M: Any>() -> impl Iterator<Item = &'static M> {
    let own = attachments().filter(|attachment| attachment.kind == TypeId::of::<M>());
    own.filter_map(|attachment| (attachment.model as &dyn Any).downcast_ref())
}
