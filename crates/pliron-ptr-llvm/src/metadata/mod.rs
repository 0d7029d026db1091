//! LLVM's metadata as a graph, in which each node exists once.
//!
//! Each [`Context`](pliron::context::Context) has one [`Store`]. A [`Node`] in it is a tuple or a
//! [debug-info node](Kind), and is either uniqued by its content or distinct. Nothing recurses over
//! the graph, so it may have cycles and any depth.
//!
//! An op refers to a node with a [`NodeAttr`]. Wherever one may stand, a tree of plain attributes
//! may too: an array is a tuple, `unit` is null, and strings and typed constants are themselves.
//!
//! | In LLVM | On the op | Through |
//! |---|---|---|
//! | `!kind !7` | `ptr.metadata = {kind = #node7}` | [`attach`], [`attachments`] |
//! | `!dbg` of an instruction or function | its location | [`attach`], [`crate::debug`] |
//! | `!dbg` of a global | `dbg_exprs = [...]` | [`attach`], [`attachments`] |
//! | `!name = !{...}` | the module's `ptr.named_metadata` | [`add_named`], [`named`] |
//!
//! ```
//! use pliron::context::Context;
//! use pliron_ptr_llvm::metadata::Store;
//!
//! let ctx = &Context::new();
//! let mut store = Store::of_mut(ctx);
//! let name = store.text("llvm.loop.unroll.disable");
//! let hint = store.tuple(&[name]);
//! assert_eq!(hint, store.tuple(&[name]));
//!
//! // !0 = distinct !{!0, !1}
//! let id = store.reserve();
//! store.fill_tuple(id, &[id.into(), hint.into()]);
//! assert_eq!(store.children(id).collect::<Vec<_>>(), [id, hint]);
//! ```
//!
//! A store is `Send` and `Sync`, and no text depends on the order in which its nodes were made.

mod attach;
mod attr;
pub(crate) mod debug;
mod native_table;
mod operand;
pub(crate) mod record;
pub(crate) mod rules;
pub(crate) mod schema;
mod settle;
mod statics;
mod store;
mod verify;

pub(crate) use attach::detach;
pub use attach::{NAMED_METADATA, add_named, attach, attachments, named};
pub use attr::NodeAttr;
pub(crate) use native_table::NativeTable;
pub use operand::{Constant, Node, Operand, Text};
pub(crate) use record::RecordAttr;
pub use schema::nodes::Kind;
pub use store::Store;
pub use verify::verify;
pub(crate) use verify::verify_with;

// Only for its public path: nothing in this folder uses it.
pub use crate::native::adopt;
