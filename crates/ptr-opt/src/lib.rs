//! The driver of pliron-ptr: reads a module, verifies it, runs passes and writes the result.
//!
//! A tool for your own dialect is a [`Driver`] with your passes and targets added. It has all of
//! `ptr-opt`'s flags, and reads the ops of every dialect crate that the program names.
//!
//! ```
//! let input = "func.func private @f(!ptr.ptr<shared>)";
//! let arguments = ["--target", "nvptx64-nvidia-cuda"];
//! let outcome = ptr_opt::Driver::new("my-opt").run(arguments, input.as_bytes());
//! assert_eq!(outcome.status, 0);
//! assert!(String::from_utf8_lossy(&outcome.output).contains("#llvm.address_space<3>"));
//! ```

mod allocator;
mod backends;
mod command;
mod compile;
mod driver;
mod expectations;
mod foreign;
mod format;
mod names;
mod outline;
mod output;
mod parts;
mod pipeline;
mod report;
mod steps;
#[cfg(feature = "testing")]
pub mod testing;
mod text_formats;

pub use allocator::Allocator;
pub use driver::{Driver, Outcome};
pub use format::{Format, Input, Linker, Settings};
pub use {pliron, pliron_ptr};
