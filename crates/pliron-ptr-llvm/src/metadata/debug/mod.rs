//! Debug-info nodes: their builder, and their place in an op's location.

mod builder;
mod copy;
mod dwarf;
mod line_tables;
pub(crate) mod location;
pub mod nodes;
pub(crate) mod pointer;

pub use builder::{Builder, Description, Id};
pub(crate) use copy::LocalCopy;
pub use line_tables::ADD_LINE_TABLES;
pub(crate) use location::{Subprogram, position};
pub use location::{at, locate};

/// A global's attribute for its `!dbg`s: an array of `#llvm.di_global_variable_expression`.
pub const GLOBAL_EXPRESSIONS: &str = "dbg_exprs";

/// The named metadata that lists the compile units.
pub(crate) const UNITS: &str = "llvm.dbg.cu";
