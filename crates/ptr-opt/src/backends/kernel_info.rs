//! The description of a module's kernels, from whichever back end serves the target.

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron_ptr::pass::Env;
use pliron_ptr_std::kernel_info::{KernelInfo, NOTE_ARGUMENTS};
use pliron_ptr_syntax::{Diagnostics, ErrorKind, error};

use crate::Format;

type Describer = fn(&mut Context, ModuleOp, &Env) -> Result<KernelInfo, Diagnostics>;

/// Each back end, and whether it is the one for Vulkan.
const BACK_ENDS: &[(Describer, bool)] = &[
    #[cfg(feature = "llvm")]
    (pliron_ptr_llvm::kernel_info, false),
    #[cfg(feature = "spirv")]
    (pliron_ptr_spirv::kernel_info, true),
];

/// JSON has no comments, so `//` only serves `--split-input-file`.
pub(super) const FORMAT: Format = Format::new("kernel-info", "json", |ctx, module, env, _| {
    let is_vulkan = env.target.vendor == Some("vulkan");
    let (describe, _) = BACK_ENDS.iter().find(|row| row.1 == is_vulkan).ok_or_else(|| {
        error!("this tool is built without the back end for {}", env.target)
            .of_kind(ErrorKind::Target)
    })?;
    let json = serde_json::to_string_pretty(&describe(ctx, module, env)?);
    Ok((json.expect("every key is a string") + "\n").into_bytes())
})
.text("//")
.with_default_target(pliron_ptr_std::gpu::stated_triple)
.prepared_by(&[NOTE_ARGUMENTS]);
