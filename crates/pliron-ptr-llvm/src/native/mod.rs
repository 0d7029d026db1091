//! From pliron-llvm's own attributes to ours, and back to them for its exporter.
//!
//! pliron-llvm's `to_llvm_ir` reads only the fields of its own ops. [`export()`] moves there what has
//! such a field, and returns the rest as [`Pending`] settings, each of which is one call of LLVM's
//! C API on the exported module.
//!
//! ```
//! use pliron_ptr::pliron::context::Context;
//! use pliron_ptr::{pass, syntax::parse::Source, target::TargetChoice, text};
//! use pliron_ptr_llvm::native::{self, Setting, Site};
//!
//! let kernel = "func.func @k(%p: !ptr.ptr<1>) attributes {gpu.kernel} { return }";
//! let (ctx, choice) = (&mut Context::new(), TargetChoice::triple("nvptx64-nvidia-cuda"));
//! let module = text::read(ctx, Source::new("k.mlir", kernel), &choice, Default::default())?;
//! let env = pass::Env::new(choice.apply(ctx, module)?);
//! pass::run(ctx, module, pliron_ptr_llvm::LOWERING, &env)?;
//!
//! let pending = native::export(ctx, module, &env)?;
//! assert_eq!(pending[0].site, Site::Symbol("k".into()));
//! assert_eq!(pending[0].setting, Setting::CallingConvention(71));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adopt;
mod attributes;
mod export;
mod nodes;
mod pending;
mod reshape;

pub use adopt::adopt;
pub use export::export;
pub use pending::{Pending, Setting, Site, TAG};
