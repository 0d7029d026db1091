//! Host code and device code.
//!
//! A `gpu.module` is a [`ModuleOp`] of another [kind](OpSpec::module_kind), so whatever works on a
//! module works on it. All that stands outside such modules is then host code. A target is for one
//! of the two sides: passes leave the other as it is, and the verifier checks it against no target.

use crate::prelude::*;
use crate::target::Target;

/// MLIR's name for a module of device code.
pub const MODULE: &str = "gpu.module";

/// Whether `op` is a `gpu.module`.
pub fn is_module(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<ModuleOp>(op, ctx)
        && OpSpec::of(ctx, op).is_some_and(|spec| spec.name() == MODULE)
}

/// Each `gpu.module` in `root` and in the plain modules inside it, in order.
pub fn modules(ctx: &Context, root: ModuleOp) -> Vec<ModuleOp> {
    let body = root.get_operation().entry(ctx, 0);
    let ops = body.into_iter().flat_map(|body| body.deref(ctx).iter(ctx));
    let mut found = Vec::new();
    for inner in ops.filter_map(|op| Operation::get_op::<ModuleOp>(op, ctx)) {
        if is_module(ctx, inner.get_operation()) {
            found.push(inner);
        } else {
            found.extend(modules(ctx, inner));
        }
    }
    found
}

/// Whether `target` is a machine that runs only host code.
pub(crate) fn is_host(target: &Target) -> bool {
    target.triple().is_some() && !target.is_gpu()
}

/// Whether `op` is device code, and `target` a host.
pub(crate) fn is_left_alone(ctx: &Context, op: Ptr<Operation>, target: &Target) -> bool {
    is_host(target) && is_module(ctx, op)
}

/// The modules that passes run on for `target`: a GPU's device modules, or else `root`.
pub fn compiled_for(ctx: &Context, root: ModuleOp, target: &Target) -> Vec<ModuleOp> {
    let devices = if target.is_gpu() { modules(ctx, root) } else { Vec::new() };
    if devices.is_empty() { vec![root] } else { devices }
}
