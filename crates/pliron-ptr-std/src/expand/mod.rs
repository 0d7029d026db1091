//! Expansions of an operation into simpler `arith` and `scf` ops, for a back end that lacks it.
//!
//! Each is written as formulas over [`Expr`], whose operators build ops:
//!
//! ```
//! use pliron_ptr::syntax::{Result, ir::OpExt};
//! use pliron_ptr::Rewriter;
//! use pliron_ptr_std::expand;
//!
//! /// Replaces an op by the unsigned average of its operands.
//! fn average(rewriter: &mut Rewriter<'_>) -> Result<()> {
//!     expand::replace(rewriter, |_, operands| {
//!         let (a, b) = (operands[0], operands[1]);
//!         (a & b) + ((a ^ b) >> 1)
//!     })
//! }
//! ```

mod atomic;
mod bfloat;
mod builder;
mod division;
mod float;
pub(crate) mod index;

pub use atomic::{atomic_update, compare_exchange_loop};
pub use bfloat::{from_bfloat, integer_to_bfloat, to_bfloat, to_odd_single};
pub(crate) use builder::replace_and_expand;
pub use builder::{Builder, Expr, Operand, Predicate, build, replace};
pub use division::long_division;
pub use float::{float_to_wide, maximum, minimum, remainder, wide_to_float};
