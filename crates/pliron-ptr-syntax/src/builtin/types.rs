//! Types that are only carried along.

use pliron::derive::pliron_type;

use crate::prelude::*;

/// `complex<f32>`
#[pliron_type(
    name = "ptr_builtin.complex",
    format = "`<` $element `>`",
    generate_get = true,
    verifier = "succ"
)]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ComplexType {
    /// The type of each part.
    pub element: TypeHandle,
}

/// `tuple<i32, f32>`
#[pliron_type(
    name = "ptr_builtin.tuple",
    format = "`<` vec($members, CharSpace(`,`)) `>`",
    generate_get = true,
    verifier = "succ"
)]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct TupleType {
    /// The types in it.
    pub members: Vec<TypeHandle>,
}

/// A type of an unknown dialect, kept as its text.
#[pliron_type(name = "ptr_builtin.verbatim", generate_get = true, verifier = "succ")]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct VerbatimType {
    /// The text, from the `!` on.
    pub text: String,
}
crate::quoted_syntax!(type VerbatimType);
