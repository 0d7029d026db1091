//! The verifier's rules for a whole `spirv.module`. A module that passes them can be written.

mod shader;
mod vulkan;

pub(crate) use vulkan::lanes_of;

use pliron_ptr::verify::LinkRule;

use crate::dialect::module::{ModuleOp, in_op};
use crate::prelude::*;
use crate::survey::{self, Version};

attach!(ModuleOp => LinkRule(|ctx, outer, env| {
    let ops = outer.get_operation().entry(ctx, 0).into_iter().flat_map(|body| body.iter(ctx));
    let modules = ops.filter_map(|op| Operation::get_op(op, ctx));
    modules.filter_map(|module| check(ctx, module, &env.target).err()).collect()
}));

fn check(ctx: &Context, module: ModuleOp, target: &Target) -> Result<()> {
    let (needs, ops) = (survey::requirements(ctx, module)?, module.ops(ctx));
    // A module with no entry point is a library, which Vulkan never sees as it is.
    if let Some(version) = Version::of(target).filter(|_| module.has_entry_point(ctx)) {
        vulkan::check(ctx, module, &needs, version)?;
    }
    if module.is_shader(ctx) {
        ops.iter().try_for_each(|&op| shader::check(ctx, op).map_err(in_op(ctx, op)))?;
    }
    // SPIR-V's limits and its structured control flow are defined on the binary form.
    crate::binary::encode(ctx, module, &needs, &Env::new(Target::default())).map(drop)
}
