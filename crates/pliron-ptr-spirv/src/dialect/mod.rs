//! The `spirv` dialect, in MLIR's syntax.
//!
//! Ops that are one instruction each come from one table. The others give a module its structure.

pub(crate) mod attrs;
mod checks;
pub(crate) mod constant;
pub(crate) mod decoration;
pub(crate) mod flow;
mod forms;
pub(crate) mod function;
pub(crate) mod globals;
pub(crate) mod instruction;
pub(crate) mod module;
pub(crate) mod semantics;
pub(crate) mod shapes;
mod signatures;
pub(crate) mod structs;
mod table;
pub(crate) mod types;
pub(crate) mod words;

pub use attrs::StorageClassAttr;
pub use decoration::{Decoration, parameter_decorations};
pub use function::FuncOp;
pub use module::ModuleOp;
pub use types::PointerType;
