//! The lattice of address-space inference.
//!
//! A pointer's [`State`] is the product of four lattices, each of finite height:
//!
//! ```text
//! space:       Bottom < In(a spelling of N) < In(the number N) < Top
//! points_to:   Bottom < Slot(s, offsets) < Slot(s, more offsets) < Top
//! may_be_null, may_be_out_of_bounds:   false < true
//! ```
//!
//! A spelling is an attribute that resolves to N, such as `#gpu.address_space<workgroup>`.
//! Two different spaces, or two different slots, join to `Top`. The offsets are a [`Congruence`],
//! whose ascending chains are finite. Every state starts at the bottom and changes only by
//! [`Solver::join`], so it can rise only a bounded number of times.

use super::solve::Solver;
use crate::infer::congruence::Congruence;
use crate::infer::types::Space;
use crate::prelude::*;

/// The abstract value of one pointer. The default is the bottom of the lattice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct State {
    /// Only tracked for a generic pointer.
    pub(super) space: SpaceState,
    pub(super) points_to: PointsTo,
    /// Whether it may be the generic null.
    pub(super) may_be_null: bool,
    /// Whether an offset may have taken it out of its allocation, and so out of its space.
    pub(super) may_be_out_of_bounds: bool,
}

/// The space that a generic pointer points into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum SpaceState {
    /// No value has reached it but null or undefined ones, which fit any space.
    #[default]
    Bottom,
    In(Space),
    /// Any space. The index of the first [`Loss`] is kept for diagnostics, and never changes.
    Top(u32),
}

/// The memory that a pointer points at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum PointsTo {
    #[default]
    Bottom,
    /// The [slot](super::slots::Slot) with this index, at one of these offsets.
    Slot(u32, Congruence),
    /// Untracked memory, which includes every slot that has escaped.
    Top,
}

impl State {
    pub(super) fn new(space: SpaceState, points_to: PointsTo) -> Self {
        Self { space, points_to, ..Self::default() }
    }

    pub(super) fn null() -> Self {
        Self { may_be_null: true, ..Self::default() }
    }
}

impl SpaceState {
    pub(super) fn space(self) -> Option<Space> {
        if let Self::In(space) = self { Some(space) } else { None }
    }
}

impl Solver<'_> {
    /// The least upper bound of two states. A slot escapes when a pointer to it
    /// is joined to `Top`, since accesses through that pointer are no longer tracked.
    pub(super) fn join(&mut self, old: State, new: State) -> State {
        use SpaceState::{Bottom, In, Top};
        let space = match (old.space, new.space) {
            (top @ Top(_), _) | (_, top @ Top(_)) => top,
            (Bottom, space) | (space, Bottom) => space,
            (In(a), In(b)) if a == b => old.space,
            (In(a), In(b)) if a.number == b.number => In(self.program.types.numbered(a.number)),
            (In(a), In(b)) => self.lost(Cause::Merged(a, b)),
        };
        let points_to = match (old.points_to, new.points_to) {
            (PointsTo::Bottom, other) | (other, PointsTo::Bottom) => other,
            (PointsTo::Slot(a, here), PointsTo::Slot(b, there)) if a == b => {
                PointsTo::Slot(a, here.join(there))
            }
            (a, b) => {
                self.escape(a);
                self.escape(b);
                PointsTo::Top
            }
        };
        let may_be_null = old.may_be_null || new.may_be_null;
        let may_be_out_of_bounds = old.may_be_out_of_bounds || new.may_be_out_of_bounds;
        State { space, points_to, may_be_null, may_be_out_of_bounds }
    }
}

/// The op at which a pointer's space rose to the top, and why.
pub(super) type Loss = (Ptr<Operation>, Cause);

#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    /// The op is a function, and external callers pass the parameter at this position.
    Parameter(usize),
    /// The op is a kernel, whose parameter at this position is passed in memory.
    ByValue(usize),
    /// The op does not say where its result points.
    Produced,
    /// The op calls a function whose body is not known.
    Returned,
    /// The op loads the pointer from untracked memory.
    Loaded,
    /// The slot that held the pointer escaped.
    Escaped,
    /// The slot that held the pointer was accessed as another type.
    Punned,
    /// Two spaces were joined.
    Merged(Space, Space),
    /// Two spaces were joined in a parameter, since the budget allowed no further context.
    Budget(Space, Space),
    /// It was cast from a space that is not part of the generic one.
    Outside(Space),
    /// Its type cannot be in this space.
    Type(Space),
}
