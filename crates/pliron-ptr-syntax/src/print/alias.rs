//! `#name = ...`, in front of the module.

use core::mem::{replace, take};

use super::Printer;
use crate::prelude::*;

/// The [model](crate::model) of an attribute that only names something which the context keeps.
///
/// Its aliases do not count towards the [limits](crate::limits), so they may form a graph of any
/// depth. A location that is fused with it is always written, since the output depends on it;
/// so are all locations in a function whose own is `fused<handle>[position]`.
#[derive(Debug)]
pub struct Handle {
    /// Writes a location that is fused with the attribute, or declines to.
    pub print_location: fn(&dyn Attribute, &mut Printer<'_>) -> bool,
}

impl Model for Handle {}

impl Handle {
    /// Whether a function's `location` gives a meaning to the plain positions of its ops.
    pub(super) fn scopes(location: &Location) -> bool {
        Self::is_in(location)
            && !matches!(location, Location::Fused { locations, .. } if locations.is_empty())
    }

    /// Whether `location` is fused with a handle anywhere.
    pub(super) fn is_in(location: &Location) -> bool {
        match location {
            Location::Fused { metadata, locations } => {
                metadata.as_ref().is_some_and(|attr| model::of_attr::<Self>(&**attr).is_some())
                    || locations.iter().any(Self::is_in)
            }
            Location::CallSite { callee, caller } => Self::is_in(callee) || Self::is_in(caller),
            Location::Named { child_loc, .. } => Self::is_in(child_loc),
            Location::SrcPos { .. } | Location::Unknown => false,
        }
    }
}

impl Printer<'_> {
    /// Whether the text has a place for aliases, as a module's has and a lone attribute's has not.
    pub fn has_aliases(&self) -> bool {
        self.definitions.is_some()
    }

    /// Adds the line that `write` writes, `#name = ...`, in front of the module.
    pub fn define_alias(&mut self, write: impl FnOnce(&mut Self)) {
        let outer = (take(&mut self.out), take(&mut self.known_types), take(&mut self.in_type));
        write(self);
        let line = replace(&mut self.out, outer.0);
        (self.known_types, self.in_type) = (outer.1, outer.2);
        self.definitions.get_or_insert_default().extend([&line, "\n"]);
    }
}
