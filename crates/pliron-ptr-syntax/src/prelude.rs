//! The names that nearly every file of these crates needs, with or without `std`.

pub use alloc::borrow::ToOwned;
pub use alloc::boxed::Box;
pub use alloc::string::{String, ToString};
pub use alloc::vec::Vec;

pub use pliron::attribute::{AttrObj, Attribute};
pub use pliron::basic_block::BasicBlock;
pub use pliron::builtin::attributes::{IdentifierAttr, StringAttr, TypeAttr, UnitAttr, VecAttr};
pub use pliron::builtin::ops::ModuleOp;
pub use pliron::context::{Context, Ptr};
pub use pliron::identifier::Identifier;
pub use pliron::linked_list::{ContainsLinkedList, LinkedList};
pub use pliron::location::Location;
pub use pliron::op::Op;
pub use pliron::operation::Operation;
pub use pliron::r#type::{TypeHandle, Typed};
pub use pliron::value::Value;
use rustc_hash::FxBuildHasher;
pub use smallvec::SmallVec;

pub use crate::builtin::{
    DictionaryAttr, FloatKind, Shape, element_type, index_type, integer_attr, integer_type,
    integer_width, is_bool, is_index,
};
pub use crate::ir::{self, OpExt, Values};
pub use crate::model::{self, Model};
pub use crate::parse::Parser;
pub use crate::print::{Printer, show, show_attr};
pub use crate::spec::{OpBuilder, OpResult, OpSpec, Prop};
pub use crate::{
    Diagnostic, Diagnostics, ErrorKind, Result, attach, bail, define_ops, ensure, error, key,
    limits, symbol,
};

pub type FxHashMap<K, V> = hashbrown::HashMap<K, V, FxBuildHasher>;
pub type FxHashSet<T> = hashbrown::HashSet<T, FxBuildHasher>;
