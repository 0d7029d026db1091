//! MLIR's locations on top of pliron's.
//!
//! An op that was read from text with a `loc(...)` has two places: where its text stands, which a
//! diagnostic shows, and the [`stated`] one, which is printed again. Both travel in one fused
//! location.

use pliron::combine::stream::position::SourcePosition;
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron::location::Source;

use crate::prelude::*;

/// Marks a fused location of two parts that has a meaning of its own.
#[pliron_attr(name = "ptr_builtin.location_pair", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pair {
    /// The place in the text, then the stated one.
    Read,
    /// The start and the end of a range.
    Range,
}

impl Pair {
    pub(crate) fn of(self, first: Location, second: Location) -> Location {
        Location::Fused { metadata: Some(Box::new(self)), locations: vec![first, second] }
    }

    pub(crate) fn parts(self, location: &Location) -> Option<&[Location; 2]> {
        let Location::Fused { metadata: Some(mark), locations } = location else { return None };
        (mark.downcast_ref() == Some(&self)).then(|| locations.as_slice().try_into().ok())?
    }
}

pliron::dict_key!(
    /// Holds the locations of a block's arguments, if the text stated any.
    ARGUMENT_LOCATIONS_KEY,
    "ptr_argument_locations"
);

/// The locations of a block's arguments, for which pliron has no field.
#[pliron_attr(
    name = "ptr_builtin.argument_locations",
    format = "`[` vec($0, CharSpace(`,`)) `]`",
    verifier = "succ"
)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArgumentLocationsAttr(pub Vec<Location>);

#[attr_interface_impl]
impl pliron::builtin::attr_interfaces::OutlinedAttr for ArgumentLocationsAttr {}

/// The location of an op that stands `here` in a text, which says that it comes from `stated`.
pub fn with_stated(here: Location, stated: Location) -> Location {
    Pair::Read.of(here, stated)
}

/// The location that the text stated, or else the place in the text.
pub fn stated(location: &Location) -> &Location {
    Pair::Read.parts(location).map_or(location, |[_, stated]| stated)
}

/// The start of `location`, if it is a range.
pub fn range_start(location: &Location) -> Option<&Location> {
    Pair::Range.parts(location).map(|[start, _]| start)
}

/// A file, line and column. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The file's name.
    pub file: String,
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl Position {
    /// The first position in `location`, which is the place in the text if it was read.
    pub fn of(ctx: &Context, location: &Location) -> Option<Self> {
        let (file, line, column) = first_in_file(location)?;
        Some(Self { file: file_name(ctx, file), line: line as usize, column: column as usize })
    }
}

/// The line and column of a location's [`Position`].
pub fn line_and_column(location: &Location) -> Option<(u32, u32)> {
    first_in_file(location).map(|(_, line, column)| (line, column))
}

fn first_in_file(location: &Location) -> Option<(Source, u32, u32)> {
    match location {
        Location::SrcPos { src, pos } => {
            Some((*src, pos.line.cast_unsigned(), pos.column.cast_unsigned()))
        }
        Location::Fused { locations, .. } => locations.iter().find_map(first_in_file),
        Location::Named { child_loc: inner, .. } | Location::CallSite { callee: inner, .. } => {
            first_in_file(inner)
        }
        Location::Unknown => None,
    }
}

impl core::fmt::Display for Position {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

pub(crate) fn file_name(ctx: &Context, source: Source) -> String {
    match source {
        Source::File(key) => pliron::uniqued_any::get(ctx, key).display().to_string(),
        Source::InMemory => "<memory>".to_owned(),
    }
}

/// The location of a line and column of `file`.
pub fn in_file(file: Source, line: u32, column: u32) -> Location {
    Location::SrcPos {
        src: file,
        pos: SourcePosition { line: line.cast_signed(), column: column.cast_signed() },
    }
}
