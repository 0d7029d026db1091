//! What follows from a module's code, and so need not be stated by whoever makes it.

mod interface;
mod requirements;
mod widths;

pub(crate) use interface::Uses;
pub(crate) use requirements::requirements;
pub(crate) use widths::Widths;
