//! Debug info: the ops that describe variables, and the source locations of ops.
//!
//! The nodes themselves are [metadata](crate::metadata).

mod location;
mod record;

pub(crate) use location::{Subprogram, position};
pub use location::{at, locate};
pub use record::{Argument, DbgDeclareOp, DbgLabelOp, DbgRecordOp, DbgValueOp, Record, RecordKind};

/// A global's attribute for its `!dbg`s: an array of `#llvm.di_global_variable_expression`.
pub const GLOBAL_EXPRESSIONS: &str = "dbg_exprs";

/// The named metadata that lists the compile units.
pub(crate) const UNITS: &str = "llvm.dbg.cu";

/// The module flag without which LLVM drops all debug info.
pub(crate) const VERSION_FLAG: &str = "Debug Info Version";
