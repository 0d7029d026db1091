//! pliron's optimizations as passes on each function, and common subexpression elimination.

mod forward;
mod mem2reg;

pub use mem2reg::MEM2REG;
pub use pliron_ptr::opts::{CSE, DCE, SCCP, SIMPLIFY_CFG};
