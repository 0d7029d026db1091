//! The parts of MLIR's `func`, `arith`, `math`, `index`, `affine`, `cf`, `scf`, `memref`, `vector`
//! and `gpu` dialects that kernels need around pointers.
//!
//! The MLIR names are MLIR's. The pliron ids start with `ptr_`, so that these ops can share a
//! program with other crates' `arith` or `memref`. Each op's `new` builds it outside any block,
//! and each operand and result has an accessor of its name.
//!
//! Items that are hidden from these docs are shared with the `llvm` dialect, and may change.

pub mod affine;
pub mod arith;
pub mod bounds;
mod builtin;
pub mod cf;
pub mod collective;
pub mod expand;
mod flow;
pub mod func;
pub mod gpu;
pub mod index;
mod interfaces;
pub mod kernel_info;
pub mod math;
pub mod memref;
pub mod opts;
mod outside;
mod prelude;
pub mod range;
pub mod scf;
pub mod ub;
mod unrealized;
pub mod vector;

pub use builtin::expand_function;
pub use index::check::CHECK_INDICES;
pub use unrealized::UnrealizedCastOp;

pub use {pliron, pliron_ptr};
