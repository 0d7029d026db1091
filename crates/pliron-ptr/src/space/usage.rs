//! What is asked of a space, and why it may say no.

use core::fmt;

use super::{Access, AccessKind, AddressSpace, MemorySpace};
use crate::prelude::*;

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
    /// A rule of somebody's own space that quotes a number.
    #[error("{}", rule.replace("{}", &number.to_string()))]
    Quoting {
        /// The rule, with `{}` where the number goes.
        rule: &'static str,
        /// The number.
        number: u64,
    },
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
            Self::Unsized | Self::Misplaced | Self::Other(_) | Self::Quoting { .. } => return None,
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
