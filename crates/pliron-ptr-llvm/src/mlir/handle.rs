//! Tells OpenCL's handles from pointers, in a kernel that has lost its `!kernel_arg_*` lists.
//!
//! For NVPTX and AMDGPU, clang passes images, samplers and queues as pointers. Unlike a real
//! pointer, such an argument is neither `noundef` nor aligned. The builtin that it is passed to
//! tells which kind it is.

use pliron_llvm::ops::{LoadOp, StoreOp};
use pliron_ptr::function::{METADATA, set_argument_facts};
use pliron_ptr::memory_space;
use pliron_ptr::symbols::{Callee, SymbolTable};

use crate::ir::attributes;
use crate::prelude::*;

/// OpenCL's numbers. A sampler or queue counts as private, and an image as global.
const PRIVATE: u32 = 0;
const GLOBAL: u32 = 1;
const CONSTANT: u32 = 2;

/// clang gives every function this attribute.
const CLANGS_MARK: &str = "stack-protector-buffer-size";
const LIST: &str = "kernel_arg_addr_space";

pub(super) const MARK_HANDLES: Pass = Pass::new(
    "mark-handles",
    "Give each handle among a kernel's arguments its OpenCL number",
    Work::CallGraph(mark_all),
)
.only_if(|env| {
    env.target.samplers_are_constant_pointers || env.target.images_are_constant_pointers
});

fn mark_all(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let symbols = SymbolTable::of(ctx, module.get_operation());
    let mut modules = Vec::new();
    for block in ir::blocks(ctx, module.get_operation()) {
        for op in block.deref(ctx).iter(ctx) {
            modules.extend(Operation::get_op::<ModuleOp>(op, ctx));
            if let Some(kernel) = Function::of(ctx, op).filter(|&it| has_lost_list(ctx, it)) {
                mark(ctx, kernel, &symbols, env)?;
            }
        }
    }
    modules.into_iter().try_for_each(|inner| mark_all(ctx, inner, env))
}

fn has_lost_list(ctx: &Context, function: Function) -> bool {
    let op = function.operation();
    let is_listed = ir::attribute(ctx, op, METADATA).is_some_and(|all| {
        all.downcast_ref().is_some_and(|all: &DictionaryAttr| all.contains(LIST))
    });
    function.is_kernel(ctx)
        && !is_listed
        && attributes::has(ctx, op, CLANGS_MARK)
        && !attributes::has(ctx, op, LIST)
}

fn mark(ctx: &Context, kernel: Function, symbols: &SymbolTable, env: &Env) -> Result<()> {
    let (op, Some(entry)) = (kernel.operation(), kernel.entry(ctx)) else { return Ok(()) };
    let mut parameters = kernel.parameters(ctx);
    for (position, (one, value)) in parameters.iter_mut().zip(ir::arguments(ctx, entry)).enumerate()
    {
        let has = |name| one.facts.attributes().contains(name);
        if has("llvm.noundef")
            || has("llvm.align")
            || one.facts.opencl_space(ctx).is_some()
            || memory_space(ctx, one.ty).is_none()
        {
            continue;
        }
        let is_constant = one.opencl_space_of_type(ctx, &env.target) == Some(CONSTANT);
        let number = match number_by_use(ctx, value, symbols, env)? {
            Some(number) => number,
            None if !is_constant => continue,
            None if !env.target.images_are_constant_pointers => PRIVATE,
            None => {
                let warning = error!(
                    "takes an image or a sampler as argument #{position} and passes it to no builtin, so `!{LIST}` calls it an image"
                );
                let help =
                    "give the argument a `ptr.kernel_arg_addr_space`, or read the `.ll` file";
                env.warn(op.blame(ctx, warning.with_help(help)));
                GLOBAL
            }
        };
        one.facts.set_opencl_space(ctx, number);
    }
    set_argument_facts(ctx, op, parameters.into_iter().map(|one| one.facts));
    Ok(())
}

/// The number of a handle that reaches a builtin, directly or through stack slots and helpers.
fn number_by_use(
    ctx: &Context,
    argument: Value,
    symbols: &SymbolTable,
    env: &Env,
) -> Result<Option<u32>> {
    let (mut worklist, mut seen) = (vec![argument], FxHashSet::default());
    while let Some(value) = worklist.pop() {
        if !seen.insert(value) {
            continue;
        }
        for place in value.uses(ctx) {
            let (user, position) = (place.user_op(), place.find_index(ctx));
            if Operation::is_op::<StoreOp>(user, ctx) && position == 0 {
                worklist.push(user.operand(ctx, 1));
            } else if Operation::is_op::<LoadOp>(user, ctx) {
                worklist.push(user.result(ctx));
            } else if let Some(callee) = Callee::symbol(ctx, user) {
                ensure!(
                    env.outside_symbol(&callee).is_none(),
                    "a handle cannot be followed into another part"
                );
                let name = String::from_utf8_lossy(&symbol::unescape(&callee)).into_owned();
                let is_sampler = name.contains("read_image") && name.contains("ocl_sampler");
                match (symbols.get(&callee).and_then(|callee| callee.entry(ctx, 0)), position) {
                    (Some(entry), _) => worklist.extend(ir::arguments(ctx, entry).get(position)),
                    (None, 0) if name.contains("ocl_image") => return Ok(Some(GLOBAL)),
                    (None, 0)
                        if name.contains("ocl_queue") || name.starts_with("__enqueue_kernel") =>
                    {
                        return Ok(Some(PRIVATE));
                    }
                    (None, 1) if is_sampler => return Ok(Some(PRIVATE)),
                    _ => {}
                }
            }
        }
    }
    Ok(None)
}
