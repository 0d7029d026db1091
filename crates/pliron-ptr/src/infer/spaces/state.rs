//! What is known of one pointer. Knowledge only ever gets vaguer, so the analysis ends.

use pliron::context::Ptr;
use pliron::operation::Operation;

use crate::infer::stride::Stride;
use crate::infer::types::Space;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct State {
    /// Only kept for a generic pointer.
    pub(super) space: Known,
    pub(super) place: Place,
    /// Whether it may be the generic null.
    pub(super) may_be_null: bool,
    /// Whether an offset may have taken it out of its allocation, and so out of its space.
    pub(super) may_stray: bool,
}

/// The space that a generic pointer points into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Known {
    /// None so far: it is null or undefined, which fit any space.
    #[default]
    Nothing,
    In(Space),
    /// Any, for the [`Loss`] at this position.
    Lost(u32),
}

/// The memory that a pointer points at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// None so far.
    #[default]
    Nowhere,
    /// The [slot](super::slots::Slot) at this position, at one of these offsets.
    Slot(u32, Stride),
    /// Memory whose contents are not followed.
    Elsewhere,
}

impl State {
    pub(super) fn new(space: Known, place: Place) -> Self {
        Self { space, place, ..Self::default() }
    }

    pub(super) fn null() -> Self {
        Self { may_be_null: true, ..Self::default() }
    }
}

impl Known {
    pub(super) fn space(self) -> Option<Space> {
        match self {
            Self::In(space) => Some(space),
            _ => None,
        }
    }
}

/// Where and why a space stopped being known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loss {
    pub(super) op: Ptr<Operation>,
    pub(super) cause: Cause,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    /// The op is a function, and this is a parameter's position.
    Parameter(usize),
    /// The same, for a parameter that is passed in memory.
    ByValue(usize),
    Produced,
    Returned,
    Loaded,
    /// The slot that held the pointer went out of sight.
    Escaped,
    /// The slot that held the pointer was accessed as something else.
    Punned,
    Merged(Space, Space),
    /// The same, since a function could not be cloned again.
    Budget(Space, Space),
    /// It was cast from a space that is not part of the generic one.
    Outside(Space),
    /// Its type cannot be in this space.
    Type(Space),
}
