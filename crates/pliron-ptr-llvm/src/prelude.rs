//! The names of the crates below this one that most of its files need.

pub(crate) use pliron_llvm::ops::{FuncOp, GlobalOp};
pub(crate) use pliron_llvm::types::{ArrayType, StructType};
pub(crate) use pliron_ptr::dialect::{Modifiers, Ordering};
pub(crate) use pliron_ptr::function::Function;
pub(crate) use pliron_ptr::pass::{Env, Pass, Work};
pub(crate) use pliron_ptr::space::AddressSpace;
pub(crate) use pliron_ptr::target::Target;
pub(crate) use pliron_ptr_syntax::prelude::*;
pub(crate) use rustc_hash::{FxHashMap, FxHashSet};
