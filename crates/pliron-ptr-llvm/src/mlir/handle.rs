//! Tells images and samplers from pointers, in a kernel that has lost its `!kernel_arg_*` lists.
//!
//! For NVPTX and AMDGPU, clang passes a sampler as a pointer into constant memory, and for AMDGPU an
//! image too. Unlike a real pointer, such an argument is neither `noundef` nor aligned.

use pliron_llvm::ops::{LoadOp, StoreOp};
use pliron_ptr::function::{Function, METADATA, set_argument_facts};
use pliron_ptr::symbols::Callee;
use pliron_ptr::target::Target;
use pliron_ptr_syntax::symbol;

use crate::ir::attributes;
use crate::ir::prelude::*;

/// OpenCL's numbers.
const SAMPLER: u32 = 0;
const IMAGE: u32 = 1;
const CONSTANT: u32 = 2;

/// clang gives every function this attribute.
const CLANGS_MARK: &str = "stack-protector-buffer-size";
const LIST: &str = "kernel_arg_addr_space";

/// Gives each handle among a kernel's arguments its OpenCL number.
pub(super) fn mark(ctx: &Context, kernel: Function, target: &Target) {
    let (op, Some(entry)) = (kernel.operation(), kernel.entry(ctx)) else { return };
    let has_entry = |name| attributes::has(ctx, op, name);
    let is_listed = ir::attribute(ctx, op, METADATA).is_some_and(|all| {
        all.downcast_ref().is_some_and(|all: &DictionaryAttr| all.contains(LIST))
    });
    let passes_handles =
        target.samplers_are_constant_pointers || target.images_are_constant_pointers;
    if !passes_handles || !has_entry(CLANGS_MARK) || has_entry(LIST) || is_listed {
        return;
    }
    let mut parameters = kernel.parameters(ctx);
    for (one, value) in parameters.iter_mut().zip(ir::arguments(ctx, entry)) {
        let is_bare = ["llvm.noundef", "llvm.align"]
            .iter()
            .all(|name| !one.facts.attributes().contains(name));
        if is_bare
            && one.facts.opencl_space(ctx).is_none()
            && one.opencl_space_of_type(ctx, target) == Some(CONSTANT)
        {
            let is_image = target.images_are_constant_pointers && !samples(ctx, op, value);
            one.facts.set_opencl_space(ctx, if is_image { IMAGE } else { SAMPLER });
        }
    }
    set_argument_facts(ctx, op, parameters.into_iter().map(|one| one.facts));
}

/// Whether an argument of `kernel` reaches the sampler of a `read_image`. Without optimization it
/// gets there through the stack, and through the function that follows the kernel and has its body.
fn samples(ctx: &Context, kernel: Ptr<Operation>, argument: Value) -> bool {
    let body = kernel.deref(ctx).get_next();
    let (mut pending, mut seen) = (vec![argument], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        for place in value.uses(ctx) {
            let (user, position) = (place.user_op(), place.find_index(ctx));
            if Operation::is_op::<StoreOp>(user, ctx) && position == 0 {
                pending.push(user.operand(ctx, 1));
            } else if Operation::is_op::<LoadOp>(user, ctx) {
                pending.push(user.result(ctx));
            } else if let Some(callee) = Callee::symbol(ctx, user) {
                let name = String::from_utf8_lossy(&symbol::unescape(&callee)).into_owned();
                if position == 1 && name.contains("read_image") && name.contains("ocl_sampler") {
                    return true;
                }
                let body = body.filter(|&body| symbol::defined_by(ctx, body) == Some(callee));
                let entry = body.and_then(|body| body.entry(ctx, 0));
                pending.extend(
                    entry.and_then(|entry| ir::arguments(ctx, entry).get(position).copied()),
                );
            }
        }
    }
    false
}
