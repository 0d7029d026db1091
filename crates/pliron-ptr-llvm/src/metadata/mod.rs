//! LLVM's metadata as a graph, in which each node exists once.
//!
//! Each [`Context`](pliron::context::Context) has one [`Store`]. A [`Node`] in it is a tuple or a
//! [debug-info node](Kind), and is either known by its content or distinct. Nothing recurses over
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
//! # In this crate
//!
//! **The `.ll` reader** has its methods in `read/metadata.rs`:
//! - `metadata_definition` at a top-level `!`, and `finish_metadata` once at the end. Until then a
//!   node that is defined further down has no content, so look into nodes only after it.
//! - `attachment` at each `!kind !7`, then [`attach`] once for the op, after its location is set.
//!   The `!dbg` of a phi goes in the block's `ArgumentLocationsAttr`, as `debug::at(here, node)`.
//! - `debug_record` at `#dbg_`. It gives an op to insert, whose values may be defined later.
//! - `metadata_operand` after the type `metadata`, as in a call.
//! - [`Store::flat_tuple`] after the finish, to turn `kernel_arg_*` lists into the plain arrays
//!   that [`pliron_ptr::function`] understands.
//!
//! **The `.ll` writer** has its methods in `write/metadata.rs`: `attachment` notes a node for the op
//! that is being written, `attachments` writes all of an op's in LLVM's order, `metadata_operand`
//! writes an argument of a call, and `metadata().0.add_named` extends a list that an op stands for.
//!
//! **MLIR's own attributes for metadata** (TBAA, alias scopes, loop annotations) become nodes
//! through [`Store::tuple`], [`Store::distinct_tuple`], [`Store::reserve`] and [`Store::operand`].
//! `distinct[N]<>` is read and numbered by the syntax crate's `DistinctAttr`, which can be the key
//! of a map to nodes. An attribute that is shared through many aliases should be small and have the
//! model `print::Handle`; `Printer::define_alias` writes it once. `Writer::location` gives the
//! `DILocation` for a `loc(...)`.
//!
//! **Threads.** A store is plain data that is `Send` and `Sync`, and only its typed constants
//! belong to a context. No text depends on the order in which nodes were made.

mod attach;
mod attr;
mod check;
pub(crate) mod field;
mod foreign;
mod kind;
pub(crate) mod mlir;
pub(crate) mod names;
mod operand;
mod settle;
mod statics;
mod store;
mod writer;

pub use attach::{NAMED_METADATA, add_named, attach, attachments, named};
pub use attr::NodeAttr;
pub use check::verify;
pub use foreign::adopt;
pub use kind::Kind;
pub use operand::{Constant, Node, Operand, Text};
pub use store::Store;
pub(crate) use writer::Writer;
