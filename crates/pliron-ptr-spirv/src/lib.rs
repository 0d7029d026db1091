//! The SPIR-V back end of pliron-ptr: MLIR's `spirv` dialect, the binary form, and a lowering for
//! Vulkan in which global memory is reached through physical storage buffer pointers.
//!
//! Each value is lowered to [`Scalar`]s: a vector to its lanes, and a memref to its pointer and its
//! fields. A pointer becomes a 64-bit integer. For global memory that is its address. Vulkan has no
//! addresses for other memory, so there it is an offset into one of a set of variables that is
//! known statically.
//!
//! ```
//! use pliron::context::Context;
//! use pliron::linked_list::ContainsLinkedList;
//! use pliron::{op::Op, operation::Operation};
//! use pliron_ptr::pass::{self, Env};
//! use pliron_ptr::target::Target;
//! use pliron_ptr_spirv::dialect::{ModuleOp, parameter_decorations};
//! use pliron_ptr_spirv::{LOWERING, read, write};
//! use pliron_ptr_syntax::{ir::OpExt, parse};
//!
//! let text = r#"
//!   func.func @k(%n: i32, %p: !ptr.ptr<#gpu.address_space<global>> {llvm.noalias})
//!       attributes {gpu.kernel} {
//!     ptr.store %n, %p : i32, !ptr.ptr<#gpu.address_space<global>>
//!     return
//!   }"#;
//! let ctx = &mut Context::new();
//! let env = Env::new(Target::for_triple("spirv-unknown-vulkan1.2-compute").unwrap());
//! let module = parse::module(ctx, parse::Source::new("k.mlir", text), Default::default())?;
//! pass::run(ctx, module, LOWERING, &env)?;
//! let bytes = write(ctx, module, &env)?;
//!
//! let body = read(ctx, &bytes)?.get_operation().entry(ctx, 0).unwrap();
//! let again: ModuleOp = Operation::get_op(body.iter(ctx).next().unwrap(), ctx).unwrap();
//! let decorations = parameter_decorations(ctx, again.function(ctx, "k_body").unwrap())?;
//! assert!(decorations[0].is_empty());
//! assert_eq!(decorations[1][0].to_string(), "Restrict");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod device;
pub mod dialect;
mod kernel_info;
mod lower;
mod prelude;
mod survey;
mod switches;
mod verify;

pub use binary::{read, write};
pub use device::CONVERT;
pub use kernel_info::kernel_info;
pub use lower::{Lowerer, Lowering, Scalar, default_target};
use pliron_ptr::pass::Pass;
pub use switches::MAX_PUSH_CONSTANTS;
pub use {pliron, pliron_ptr};

/// The passes that make a verified module ready to [`write()`].
pub const LOWERING: &[Pass] = &[device::EXTRACT, CONVERT];
