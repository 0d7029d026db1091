//! The names of pliron and of the syntax crate that nearly every file needs.

pub(crate) use pliron::attribute::{AttrObj, Attribute};
pub(crate) use pliron::basic_block::BasicBlock;
pub(crate) use pliron::builtin::attributes::{
    IdentifierAttr, StringAttr, TypeAttr, UnitAttr, VecAttr,
};
pub(crate) use pliron::context::{Context, Ptr};
pub(crate) use pliron::identifier::Identifier;
pub(crate) use pliron::linked_list::{ContainsLinkedList, LinkedList};
pub(crate) use pliron::op::Op;
pub(crate) use pliron::operation::Operation;
pub(crate) use pliron::r#type::{TypeHandle, Typed};
pub(crate) use pliron::value::Value;
pub(crate) use pliron_ptr_syntax::builtin::{DictionaryAttr, Shape};
pub(crate) use pliron_ptr_syntax::ir::{self, OpExt, Values};
pub(crate) use pliron_ptr_syntax::parse::Parser;
pub(crate) use pliron_ptr_syntax::print::{Printer, show};
pub(crate) use pliron_ptr_syntax::spec::{OpBuilder, OpResult, OpSpec, Prop};
pub(crate) use pliron_ptr_syntax::{
    Diagnostic, ErrorKind, Result, attach, bail, define_ops, ensure, error, key, limits, model,
};
pub(crate) use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use smallvec::SmallVec;
