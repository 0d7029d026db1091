//! Pointers, memory spaces and targets for [pliron].
//!
//! - [`dialect`] has the `ptr` ops, types and attributes.
//! - [`space`] and [`PtrLike`] are the interfaces that a dialect implements to take part.
//! - [`target`] and [`layout`] say what each space is on a machine.
//! - [`function`] holds what is known of arguments, and turns it into metadata.
//! - [`device`] tells host code from a `gpu.module`'s.
//! - [`symbols`] has the symbol table and the interface of calls.
//! - [`infer`], [`canonicalize`] and [`alias`] work on any op that says how pointers [`flow`].
//! - [`verify`] checks a module, and [`pass`] changes one.
//!
//! ```
//! use pliron_ptr::pliron::context::Context;
//! use pliron_ptr::{dialect::PtrType, space::Portable, target::Target};
//!
//! let ctx = &Context::new();
//! let shared = PtrType::get(ctx, Portable::Workgroup);
//! let amdgpu = Target::for_triple("amdgcn-amd-amdhsa").unwrap();
//! assert_eq!(pliron_ptr::layout::of(ctx, &amdgpu, shared)?.size, 4);
//! # Ok::<(), pliron_ptr::syntax::Diagnostic>(())
//! ```

#![cfg_attr(not(feature = "std"), no_std)]

#[macro_use]
extern crate alloc;

pub mod alias;
pub mod canonicalize;
pub mod device;
pub mod dialect;
pub mod effects;
pub mod fat;
pub mod flow;
#[doc(hidden)]
pub mod foreign;
pub mod function;
pub mod infer;
#[doc(hidden)]
pub mod interfaces;
pub mod layout;
pub mod opts;
pub mod pass;
mod ptr_like;
mod rewriter;
pub mod space;
pub mod symbols;
pub mod target;
pub mod text;
pub mod verify;

pub use pliron;
pub use pliron_ptr_syntax as syntax;
use pliron_ptr_syntax::prelude;
pub use ptr_like::{
    Field, FieldValue, ForeignPointer, PortablePointer, PtrLike, memory_space, metadata_fields,
    ptr_like,
};
pub use rewriter::Rewriter;
