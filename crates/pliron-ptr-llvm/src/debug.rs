//! Debug info: types and scopes, the ops that describe variables, and the locations of ops.
//!
//! The nodes are [metadata](crate::metadata). A front end makes them with a [`Builder`]; for a type
//! that refers to itself it reserves an id first.
//!
//! ```
//! use pliron::context::Context;
//! use pliron_ptr::space::AddressSpace;
//! use pliron_ptr_llvm::debug::Builder;
//! use pliron_ptr_llvm::debug::nodes::{BasicType, CompositeType, DerivedType, Encoding, Tag};
//! use pliron_ptr_llvm::metadata::{Kind, Store};
//!
//! let ctx = &Context::new();
//! let debug = Builder::new(ctx);
//!
//! // struct List { struct List *next; int value; }
//! let list = debug.reserve::<CompositeType>();
//! let int = debug.add(BasicType::new("int", 32, Encoding::SIGNED));
//! let pointer = DerivedType::new(Tag::POINTER).memory_space(&AddressSpace::DEFAULT);
//! let pointer = debug.add(pointer.base_type(list));
//! let member = |name, size| DerivedType::new(Tag::MEMBER).name(name).scope(list).size(size);
//! let members = [
//!     debug.add(member("next", 64).base_type(pointer)),
//!     debug.add(member("value", 32).base_type(int).offset(64)),
//! ];
//! debug.fill(list, CompositeType::new(Tag::STRUCTURE).name("List").size(128).elements(members));
//!
//! let store = Store::of(ctx);
//! assert_eq!(store.field(pointer.into(), "baseType").node(), Some(list.into()));
//! assert_eq!(store.kind(list.into()), Some(Kind::CompositeType));
//! ```

pub use crate::ir::debug_record::{
    Argument, DbgDeclareOp, DbgLabelOp, DbgRecordOp, DbgValueOp, Record, RecordKind,
};
pub use crate::metadata::debug::{
    ADD_LINE_TABLES, Builder, Description, GLOBAL_EXPRESSIONS, Id, at, locate, nodes,
};
pub use crate::mlir::legalize::{MOST_COPIES, UNROLL};
