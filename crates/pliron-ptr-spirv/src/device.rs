//! Host code around the kernels: what `--convert-to-spirv` keeps of it, and what a binary does not.

use pliron::builtin::ops::ModuleOp as Outer;
use pliron::irbuild::cloning::{IrMapping, clone_operation};
use pliron::irbuild::listener::DummyListener;
use pliron::irbuild::rewriter::IRRewriter;
use pliron_ptr::device;
use pliron_ptr::pass;
use pliron_ptr_std::gpu;
use pliron_ptr_syntax::unknown;

use crate::dialect::module::ModuleOp;
use crate::lower;
use crate::prelude::*;

/// `--convert-to-spirv`
pub const CONVERT: Pass =
    Pass::new(lower::CONVERT.name, lower::CONVERT.summary, Work::Container(convert));

pub(crate) const EXTRACT: Pass = Pass::new(
    "extract-device-code",
    "Replace host code and its `gpu.module`s by the device code",
    Work::Container(|ctx, outer, env| match converted(ctx, outer)[..] {
        [] => Ok(pass::run(ctx, outer, &[gpu::EXTRACT], env)?),
        ref modules => {
            gpu::replace_contents(ctx, outer, modules);
            Ok(())
        }
    }),
);

/// Each `spirv.module` that a conversion has put beside the `gpu.module`s of `outer`, or in them.
fn converted(ctx: &Context, outer: Outer) -> Vec<Ptr<Operation>> {
    let mut homes = device::modules(ctx, outer);
    if !homes.is_empty() {
        homes.push(outer);
    }
    let ops = homes.into_iter().flat_map(|home| ir::children(ctx, home.get_operation()));
    ops.filter(|&op| Operation::is_op::<ModuleOp>(op, ctx)).collect()
}

/// As in MLIR, the `gpu.module`s stay beside the result, since the host's launches name them.
fn convert(ctx: &mut Context, outer: Outer, env: &Env) -> Result<()> {
    env.require_whole_module()?;
    if device::modules(ctx, outer).is_empty() {
        unknown::refuse(ctx, outer.get_operation(), "has no lowering to SPIR-V")?;
        return Ok(pass::run(ctx, outer, &[lower::CONVERT], env)?);
    }
    if !converted(ctx, outer).is_empty() {
        return Ok(());
    }
    let (whole, rewriter) = (outer.get_operation(), &mut IRRewriter::<DummyListener>::default());
    let copy = clone_operation(whole, ctx, rewriter, &mut IrMapping::new());
    let module = Operation::get_op(copy, ctx).expect("a module's clone is a module");
    pass::run(ctx, module, crate::LOWERING, env)?;
    let body = whole.entry(ctx, 0).expect("a verified module has a block");
    for op in ir::children(ctx, copy) {
        op.unlink(ctx);
        op.insert_at_back(body, ctx);
    }
    Operation::erase(copy, ctx);
    Ok(())
}
