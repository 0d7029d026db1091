//! The names of the crates below this one that most of its files need.

pub(crate) use pliron_ptr::Rewriter;
pub(crate) use pliron_ptr::flow::Role;
pub(crate) use pliron_ptr::function::Function;
pub(crate) use pliron_ptr::pass::{Env, Pass, Work};
pub(crate) use pliron_ptr::target::Target;
pub(crate) use pliron_ptr_syntax::prelude::*;
pub(crate) use pliron_ptr_syntax::spec::{Operand, codec, rule};
