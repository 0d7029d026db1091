//! Reads and writes MLIR 22 text for [pliron] dialects.
//!
//! It has only the builtin dialect. Another's op joins with an [`OpSpec`](spec::OpSpec), a type with
//! [`type_syntax!`] and an attribute with [`attr_syntax!`]. All three are [models](model), so they
//! can be attached to what other crates define.
//!
//! ```
//! use pliron::context::Context;
//! use pliron_ptr_syntax::{parse, print};
//!
//! let ctx = &mut Context::new();
//! let text = "module @m attributes {a.size = 0x10 : i8} {\n}\n";
//! let module = parse::module(ctx, parse::Source::new("m.mlir", text), Default::default())?;
//! assert_eq!(print::module(ctx, module, Default::default()), text.replace("0x10", "16"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(
    unsafe_code,
    reason = "linkme puts each attachment in a link section; there is no unsafe block"
)]

#[macro_use]
extern crate alloc;

pub mod builtin;
mod diagnostic;
mod diagnostics;
mod document;
mod error_kind;
mod extensions;
pub mod ir;
pub mod limits;
pub mod location;
pub mod model;
pub mod native;
pub mod parse;
#[doc(hidden)]
pub mod prelude;
pub mod print;
pub mod spec;
pub mod symbol;
pub mod unknown;

pub use diagnostic::{Diagnostic, Result, Severity};
pub use diagnostics::Diagnostics;
pub use error_kind::ErrorKind;
pub use extensions::{Extensions, state_of};
pub use pliron;
