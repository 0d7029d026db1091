//! The LLVM back end of pliron-ptr: MLIR's syntax for [pliron_llvm], the lowering to it, and LLVM IR
//! as text. It needs no LLVM to build or run.
//!
//! ```
//! use pliron_ptr::pliron::context::Context;
//! use pliron_ptr::syntax::parse::Source;
//! use pliron_ptr::{pass, target::TargetChoice, text, verify};
//!
//! let kernel = "func.func @k(%p: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel} { return }";
//! let (ctx, choice) = (&mut Context::new(), TargetChoice::triple("nvptx64-nvidia-cuda"));
//! let module = text::read(ctx, Source::new("k.mlir", kernel), &choice, Default::default())?;
//! let env = pass::Env::new(choice.apply(ctx, module)?);
//! verify::module(ctx, module, &env)?;
//! pass::run(ctx, module, pliron_ptr_llvm::LOWERING, &env)?;
//! let ir = pliron_ptr_llvm::write(ctx, module, &env, text::SpaceNames::Number)?;
//! assert!(ir.contains("define ptx_kernel void @k(ptr addrspace(1) %0)"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
pub mod debug;
mod downgrade;
mod ir;
mod kernel_info;
mod ll;
mod lower;
pub mod metadata;
mod mlir;
pub mod native;
mod prelude;
mod vendor;
mod version;

pub use kernel_info::kernel_info;
pub use ll::link::Linker;
pub use ll::read::outline::Outline;
pub use ll::read::{check_inline_types, read};
pub use ll::write::{write, write_for};
use lower::noalias::ADD_ALIAS_SCOPES;
pub use lower::noalias::SCOPE_NOALIAS;
pub use lower::{
    CONVERT, Effects, Lowerer, Lowering, MathCall, NO_WORKAROUNDS, Query, Routine, TypeLowering,
    Vendor, legalize,
};
pub use mlir::{EXPAND_MLIR_FORMS, mlir_coverage};
use pliron_ptr::function::LOWER_ARG_METADATA;
use pliron_ptr::pass::Pass;
pub use version::Version;
pub use {pliron, pliron_llvm, pliron_ptr};

/// The passes that make a verified module ready to [`write()`].
///
/// A pass of your own before them can turn any attribute of arguments into metadata:
///
/// ```
/// use pliron_ptr::function::Function;
/// use pliron_ptr::pass::{self, Pass, Work};
/// use pliron_ptr::syntax::builtin::string_attr;
/// # use pliron_ptr::{pliron::context::Context, syntax::parse::Source, target::TargetChoice, text};
///
/// const LIST_UNITS: Pass = Pass::new("list-units", "List each argument's unit", Work::Function(|ctx, op, _| {
///     if let Some(function) = Function::of(ctx, op) {
///         function.list_argument_attribute(ctx, "my.unit", "arg_units", string_attr(""))?;
///     }
///     Ok(())
/// }));
///
/// let source = r#"func.func @f(%a: f32 {my.unit = "m"}, %b: i32) { return }"#;
/// # let (ctx, choice) = (&mut Context::new(), TargetChoice::default());
/// let module = text::read(ctx, Source::new("f.mlir", source), &choice, Default::default())?;
/// # let env = pass::Env::new(choice.apply(ctx, module)?);
/// pass::run(ctx, module, &[&[LIST_UNITS], pliron_ptr_llvm::LOWERING].concat(), &env)?;
/// let ir = pliron_ptr_llvm::write(ctx, module, &env, text::SpaceNames::Number)?;
/// assert!(ir.contains("!arg_units") && ir.contains(r#"!{!"m", !""}"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub const LOWERING: &[Pass] = &[
    pliron_ptr_std::gpu::EXTRACT,
    lower::LOWER,
    EXPAND_MLIR_FORMS,
    lower::LEGALIZE,
    LOWER_ARG_METADATA,
    ADD_ALIAS_SCOPES,
];
