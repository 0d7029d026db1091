//! Keeps debug info true when a value goes, a function is cloned, or its pointers change space.

mod forget;
mod subprogram;
mod variables;

pub(super) use subprogram::copy_subprogram;
pub(super) use variables::follow_spaces;
