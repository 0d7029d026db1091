//! What follows from a module's code, and so need not be stated by whoever makes it.

mod interface;
mod requirements;
mod version;
mod widths;

pub(crate) use interface::Uses;
pub(crate) use requirements::{implied_by, requirements};
pub(crate) use version::Version;
pub(crate) use widths::Widths;
