//! What is asked of a space, and why it may say no.

use core::fmt;

use pliron::context::Context;
use pliron::r#type::TypeHandle;
use pliron_ptr_syntax::builtin::{FloatKind, Shape, element_type, integer_width, is_index};
use pliron_ptr_syntax::{Diagnostic, ErrorKind, error};

use super::{AddressSpace, MemorySpace};
use crate::dialect::{Alignment, AtomicKind, Ordering};
use crate::ptr_like::is_bare_pointer;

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

    /// The same with this ordering and alignment.
    #[must_use]
    pub fn with(self, ordering: Ordering, alignment: Option<Alignment>) -> Self {
        Self { ordering, alignment, ..self }
    }
}

/// Something done with a pointer into a space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Usage<'a> {
    /// An access through it.
    Access(Access),
    /// A cast of it to this other space.
    CastTo(&'a dyn MemorySpace),
    /// A cast to it from this other space.
    CastFrom(&'a dyn MemorySpace),
    /// A cast to or from an integer.
    IntegerCast,
}

impl Usage<'_> {
    /// Whether it may change memory.
    pub fn writes(&self) -> bool {
        matches!(self, Self::Access(access) if access.kind != AccessKind::Load)
    }
}

/// Why a space cannot be used so. It is cheap to make, so a pass may ask in order to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The target lacks the space.
    #[error("the target has no such space")]
    NotOnTarget,
    /// A write to memory that is only read.
    #[error("the space is read-only")]
    ReadOnly,
    /// An access through what is no address.
    #[error(
        "a pointer in this space is a handle, with no memory behind it that can be accessed so"
    )]
    Handle,
    /// An atomic operation that the space lacks.
    #[error("the space lacks this atomic operation")]
    NoAtomics,
    /// A type that no atomic operation of this kind takes.
    #[error("the type is not supported for this atomic access")]
    AtomicType,
    /// An atomic access that is wider than any that the target has.
    #[error("an atomic access has at most {widest} bits")]
    AtomicWidth {
        /// The bits of the target's widest.
        widest: u32,
    },
    /// An atomic access that is aligned to less than its size.
    #[error("an atomic access must be aligned to its size")]
    Misaligned,
    /// A type that is not held in memory.
    #[error("the type must be an LLVM type with a size")]
    Unsized,
    /// A cast between spaces that share no address.
    #[error("the spaces are disjoint, so no address in one is valid in the other")]
    Disjoint,
    /// A cast between an integer and a pointer that has no address.
    #[error("pointers in this space are not integers")]
    NotIntegral,
    /// A stack slot, global, initial value or kernel argument in a space that has none.
    #[error("the space cannot hold this")]
    Misplaced,
    /// A rule of somebody's own space.
    #[error("{0}")]
    Other(&'static str),
}

impl Refusal {
    /// The way out, if there is one.
    pub fn help(self) -> Option<&'static str> {
        Some(match self {
            Self::NotOnTarget => {
                "use one of the spaces that `--describe-target` lists, or another target"
            }
            Self::ReadOnly => "keep data that changes in a writable space, such as global memory",
            Self::Handle => {
                "use the target's intrinsics for it, or a pointer in a space that holds memory"
            }
            Self::NoAtomics => {
                "use a plain load and store if no other thread sees the memory, or else move the data to a space that has atomics"
            }
            Self::AtomicType => {
                "use an integer or float whose width is a power of two, at least 8 bits, that suits the operation"
            }
            Self::AtomicWidth { .. } => "use a narrower type, or guard the data with a lock",
            Self::Misaligned => "align the data to its size, and state that alignment",
            Self::Disjoint => {
                "copy the data to the other space, or keep the pointer in a space that encloses both"
            }
            Self::NotIntegral => "keep the pointer and an offset from it instead",
            Self::Unsized | Self::Misplaced | Self::Other(_) => return None,
        })
    }

    /// The error "`attempt`: the reason", with the way out.
    pub fn explain(self, attempt: impl fmt::Display) -> Diagnostic {
        self.explain_in(None, attempt)
    }

    /// As [`explain`](Self::explain), where the number of the space is known.
    pub fn explain_in(self, space: Option<AddressSpace>, attempt: impl fmt::Display) -> Diagnostic {
        let error = self.classify(space, error!("{attempt}: {self}"));
        match self.help() {
            Some(help) => error.with_help(help),
            None => error,
        }
    }

    /// Marks `error`, which has a message of its own, as this refusal.
    pub(crate) fn classify(self, space: Option<AddressSpace>, error: Diagnostic) -> Diagnostic {
        error.of_kind(ErrorKind::Space(space.map(u32::from))).caused_by(self)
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
