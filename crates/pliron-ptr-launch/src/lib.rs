//! The host's side of pliron-ptr: what `ptr-opt --emit kernel-info` says of each kernel, and the
//! check of a launch against that. It holds no compiler.
//!
//! ```
//! use pliron_ptr_launch::{Argument, KernelInfo, Launch};
//!
//! fn may_scale(json: &str, n: i64, bytes: u64) -> Result<(), Box<dyn std::error::Error>> {
//!     let info: KernelInfo = serde_json::from_str(json)?;
//!     let scale = info.kernel("scale").ok_or("there is no such kernel")?;
//!     let arguments = [Argument::Integer(n.into()), Argument::Memory(bytes)];
//!     Ok(scale.check(&Launch::new([16, 1, 1], [64, 1, 1], &arguments))?)
//! }
//! ```

mod check;
mod expr;
mod extent;
mod formula;
mod info;
mod simplify;

pub use check::{Argument, Launch, LaunchError};
pub use expr::Expr;
pub use extent::{Extent, Input, Loss};
pub use formula::FormulaError;
pub use info::{
    Access, Kernel, KernelInfo, Kind, LaunchSizedMemory, Parameter, ParameterBlock, Passing,
    Requirements,
};
