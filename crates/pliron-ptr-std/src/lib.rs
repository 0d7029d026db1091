//! The parts of MLIR's `func`, `arith`, `index`, `cf`, `scf`, `memref` and `gpu` dialects that
//! kernels need around pointers.
//!
//! The MLIR names are MLIR's. The pliron ids start with `ptr_`, so that these ops can share a
//! program with other crates' `arith` or `memref`. An op with no constructor of its own is built
//! with [`OpBuilder`](pliron_ptr_syntax::spec::OpBuilder).
//!
//! Items that are hidden from these docs are shared with the `llvm` dialect, and may change.

pub mod arith;
mod builtin;
pub mod cf;
pub mod expand;
mod flow;
pub mod func;
pub mod gpu;
mod index;
mod interfaces;
pub mod memref;
pub mod opts;
pub mod scf;

pub use builtin::expand_function;
pub use index::CHECK_INDICES;

pub use {pliron, pliron_ptr};
