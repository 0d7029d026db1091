//! Interprocedural dataflow analyses of pointers.
//!
//! Each starts from the module's call graph (`program`), in which each function's body is reduced
//! to constraints between its pointers (`body`) by way of the [`flow`](crate::flow) models.
//!
//! | Analysis | Module | Direction | Lattice |
//! |---|---|---|---|
//! | [`ADDRESS_SPACES`] | `spaces` | forward, context-sensitive | a space and a points-to state |
//! | [`ARG_ATTRS`]: effects | `facts::effects` | backward | sets of effects |
//! | [`ARG_ATTRS`]: alignment | `facts::alignment` | forward | powers of two |
//! | [`noalias`] | `facts::noalias` | forward | sets of arguments |
//!
//! All are flow-insensitive, and assume LLVM's provenance: an access through a pointer reaches only
//! the allocation that the pointer was derived from.

mod body;
mod congruence;
mod facts;
mod graph;
mod program;
mod spaces;
mod types;

pub use facts::noalias;
pub use facts::sync::synchronizing_ops;
pub use spaces::unnamed::MEMREF_SPACES;
pub(crate) use spaces::unnamed::{PLACE, awaits_space, has_unnamed};

use crate::pass::{Env, Pass, PassOption, Switch, Work};
use crate::prelude::*;

/// `--infer-address-spaces`
pub const ADDRESS_SPACES: Pass = Pass::new(
    "infer-address-spaces",
    "Narrow generic pointers to the spaces that they point into, across calls",
    Work::Module(|ctx, module, env| each_module(ctx, module, env, spaces::run)),
)
.with_options(&[MAX_CLONES.declaration])
.trusted();

/// `--infer-address-spaces=max-clones=4`
pub const MAX_CLONES: PassOption<usize> = PassOption::new(
    "max-clones",
    "how many combinations of argument spaces one function is specialized for",
    || 32,
);

/// `--infer-arg-attrs`
pub const ARG_ATTRS: Pass = Pass::new(
    "infer-arg-attrs",
    "Mark pointer arguments readonly, writeonly, readnone, nocapture and aligned where that is proved",
    Work::Module(|ctx, module, env| each_module(ctx, module, env, facts::run)),
)
.trusted();

/// `--generic-access-remarks`
pub const GENERIC_ACCESS_REMARKS: Switch = Switch::new(
    "generic-access-remarks",
    "With --infer-address-spaces, list each access that stays generic, and where its space was lost",
).requires(ADDRESS_SPACES);

/// `--generic-access-errors`
pub const GENERIC_ACCESS_ERRORS: Switch = Switch::new(
    "generic-access-errors",
    "With --infer-address-spaces, make each access that stays generic an error",
)
.requires(ADDRESS_SPACES);

/// Each module has symbols of its own, so each is a program of its own.
pub(crate) fn each_module(
    ctx: &mut Context,
    module: ModuleOp,
    env: &Env,
    run: fn(&mut Context, ModuleOp, &Env) -> Result<()>,
) -> Result<()> {
    let mut errors = Vec::new();
    for op in ir::children(ctx, module.get_operation()) {
        if let Some(inner) = Operation::get_op(op, ctx)
            && !crate::device::is_left_alone(ctx, op, &env.target)
        {
            errors.extend(each_module(ctx, inner, env, run).err());
        }
    }
    errors.extend(run(ctx, module, env).err());
    Diagnostics::check(errors).map_err(Into::into)
}
