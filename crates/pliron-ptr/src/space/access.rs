//! One access to memory, and the rules that hold for it in any space.

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::spec::codec::{Generic, Number};

use super::{AtomicKind, Ordering, Refusal};
use crate::prelude::*;
use crate::ptr_like::is_bare_pointer;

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

/// What an access does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AccessKind {
    /// Reads it.
    Load,
    /// Writes it.
    Store,
    /// Reads, changes and writes it as one step.
    Atomic(AtomicKind),
    /// Compares it and, if equal, writes it as one step.
    CompareExchange,
}

/// One access to memory.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Access {
    /// What it does.
    pub kind: AccessKind,
    /// The type that is read or written.
    pub ty: TypeHandle,
    /// Its atomic ordering.
    pub ordering: Ordering,
    /// The alignment that the op states.
    pub alignment: Option<Alignment>,
}

impl Access {
    /// An access that is not ordered and states no alignment.
    pub fn new(kind: AccessKind, ty: TypeHandle) -> Self {
        Self { kind, ty, ordering: Ordering::NotAtomic, alignment: None }
    }

    /// This access with another ordering and alignment.
    #[must_use]
    pub fn with(self, ordering: Ordering, alignment: Option<Alignment>) -> Self {
        Self { ordering, alignment, ..self }
    }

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
        ensure!(
            !unsuited.contains(&self.ordering),
            "cannot have the ordering `{}`",
            self.ordering.name()
        );
        ensure!(
            !plain || self.ordering == NotAtomic || self.alignment.is_some(),
            "needs an alignment, since it is atomic"
        );
        ensure!(
            self.ordering != NotAtomic || !has_scope,
            "cannot have a sync scope, since it is not atomic"
        );
        Ok(())
    }

    /// Checks the ordering and the type of an access that may be atomic.
    pub fn check_atomic(&self, ctx: &Context) -> Result<()> {
        self.check_ordering(false)?;
        check_atomic_type(ctx, self).map_err(|refusal| {
            refusal.explain(format_args!("cannot work on {}", show(ctx, self.ty)))
        })
    }
}

/// Whether LLVM has an atomic access of this kind for this type.
pub fn check_atomic_type(ctx: &Context, access: &Access) -> Result<(), Refusal> {
    if access.ordering == Ordering::NotAtomic {
        return Ok(());
    }
    let ty = access.ty;
    let fits = |bits: u64| bits >= 8 && bits.is_power_of_two();
    let integer =
        integer_width(ctx, ty).is_some_and(|width| fits(width.into())) || is_index(ctx, ty);
    let lanes = Shape::of(ctx, ty)
        .map(|shape| shape.count().filter(|_| shape.is_vector && shape.scalable == 0).unwrap_or(0));
    let floats = FloatKind::of(ctx, element_type(ctx, ty))
        .is_some_and(|kind| fits(u64::from(kind.width()) * lanes.unwrap_or(1)));
    let allowed = match access.kind {
        AccessKind::Atomic(operation) if operation.is_float() => floats,
        AccessKind::Atomic(AtomicKind::Exchange) | AccessKind::Load | AccessKind::Store => {
            integer || floats && lanes.is_none() || is_bare_pointer(ctx, ty)
        }
        AccessKind::Atomic(_) => integer,
        AccessKind::CompareExchange => integer || is_bare_pointer(ctx, ty),
    };
    allowed.then_some(()).ok_or(Refusal::AtomicType)
}
