//! Finds the space of each memref that names none, on a target whose space 0 is private.
//!
//! Elsewhere such a memref is generic. Here a kernel's arguments and the globals are put in global
//! memory, and every other value gets the space of what it comes from:
//!
//! ```text
//! helper(m) { load m }            helper(m)                { load m }
//! kernel(a) {                     helper_global(m: global) { load m }
//!   helper(subview a)             kernel(a: global) { helper_global(subview a)
//!   helper(alloca)                                    helper(alloca) }
//! }
//! ```
//!
//! It is a forward, context-sensitive analysis on the flat lattice of spaces. Unlike inference it
//! must move every value, whatever its op, so an op's results follow its operands unless a
//! [role](crate::flow::Role) says better, and each op that changes is verified again.

mod graph;
mod rewrite;
mod solve;

use self::graph::{Body, is_unnamed};
use crate::effects::SpaceCast;
use crate::flow::Role;
use crate::function::Function;
use crate::memory_space;
use crate::pass::{Env, Pass, Work};
use crate::prelude::*;
use crate::space::{AddressSpace, MemorySpace, Portable};
use crate::symbols::TypedGlobal;
use crate::target::{Sharing, Target};

/// Gives each memref that names no space the one that it is in, where space 0 is private.
/// [`fat::EXPAND`](crate::fat::EXPAND) does so too; run this before a pass that records spaces.
pub const MEMREF_SPACES: Pass =
    Pass::new(PLACE.name, PLACE.summary, Work::Sequence(&[crate::fat::EXPAND_FUNCTIONS, PLACE]))
        .only_if(|env| is_needed(&env.target));

pub(crate) const PLACE: Pass = Pass::new(
    "place-memrefs",
    "Give each memref that names no space the one that it is in",
    Work::CallGraph(|ctx, module, env| crate::infer::each_module(ctx, module, env, run)),
)
.only_if(|env| is_needed(&env.target));

fn is_needed(target: &Target) -> bool {
    target.sharing(AddressSpace::DEFAULT) == Sharing::Thread
}

/// Whether `op` has a memref that may yet move, so that the target's verdict on it must wait.
pub(crate) fn awaits_space(ctx: &Context, op: Ptr<Operation>, target: &Target) -> bool {
    let is_slot = |op| matches!(Role::of(ctx, op), Role::Stack(..));
    let values = op.operands(ctx).into_iter().chain(op.results(ctx));
    let values = values.filter(|value| !value.defining_op().is_some_and(is_slot));
    let global = model::of_op(ctx, op).map(|TypedGlobal(ty)| ty.value(ctx, op));
    has_unnamed(ctx, values.map(|value| ir::type_of(ctx, value)).chain(global), target)
}

/// Whether one of `types` is a memref that may yet move.
pub(crate) fn has_unnamed(
    ctx: &Context,
    types: impl IntoIterator<Item = TypeHandle>,
    target: &Target,
) -> bool {
    is_needed(target) && types.into_iter().any(|ty| is_unnamed(ctx, ty))
}

/// Whether a memref that names no space is cast to `space` straight from a global.
fn casts_to(ctx: &Context, module: ModuleOp, target: &Target, space: AddressSpace) -> bool {
    let is_symbol = |op| matches!(Role::of(ctx, op), Role::Symbol);
    let mut found = false;
    ir::walk(ctx, module.get_operation(), &mut |op| {
        found |= model::of_op::<SpaceCast>(ctx, op).is_some()
            && op.operand(ctx, 0).defining_op().is_some_and(is_symbol)
            && is_unnamed(ctx, op.operand_type(ctx, 0))
            && memory_space(ctx, op.result_type(ctx))
                .is_some_and(|to| to.resolve(target) == Ok(space));
    });
    found
}

fn run(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let (ops, target) = (ir::children(ctx, module.get_operation()), &env.target);
    let global = Portable::Global.resolve(target).unwrap_or_default();
    let (mut moved, mut errors) = (FxHashSet::default(), Vec::new());
    // Where no global can be in global memory, each thread reads a copy of its own. A constant
    // one may pass for global all the same, which only a cast can ask for.
    let moves_globals = !target.has_per_thread_globals || casts_to(ctx, module, target, global);
    for &op in &ops {
        if let Some(TypedGlobal(prop)) = model::of_op(ctx, op)
            && is_unnamed(ctx, prop.value(ctx, op))
        {
            if moves_globals {
                env.require_whole_module()?;
                prop.set_value(
                    ctx,
                    op,
                    rewrite::in_space(ctx, target, prop.value(ctx, op), global),
                );
                moved.extend(symbol::defined_by(ctx, op));
            }
            errors.extend(rewrite::recheck(ctx, op, env).err());
        }
    }
    let functions: Vec<_> = ops.iter().filter_map(|&op| Function::of(ctx, op)).collect();
    if functions.iter().any(|&function| graph::has_unnamed(ctx, function)) {
        let bodies = Body::read_all(ctx, &functions, &moved, global, target);
        let instances = solve::solve(ctx, &bodies, global)?;
        if instances.iter().any(solve::Instance::moves_anything) {
            env.require_whole_module()?;
        }
        errors.extend(rewrite::apply(ctx, module, &bodies, &instances, env));
    }
    Diagnostics::check(errors).map_err(Into::into)
}
