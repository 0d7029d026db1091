//! Works out address spaces and argument facts across a whole module.
//!
//! Both passes start from the same summary of each function, which is read through the
//! [`flow`](crate::flow) models. They assume what LLVM does: an access through a pointer reaches
//! only the allocation that the pointer was derived from.

mod body;
mod facts;
mod program;
mod spaces;
mod stride;
mod types;

use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr_syntax::Result;
use pliron_ptr_syntax::ir;

pub use facts::noalias;
pub use facts::sync::synchronizing_ops;

use crate::pass::{Env, Pass, Switch, Work};
use crate::prelude::*;

/// `--infer-address-spaces`
pub const ADDRESS_SPACES: Pass = Pass::new(
    "infer-address-spaces",
    "Narrow generic pointers to the spaces that they point into, across calls",
    Work::Module(|ctx, module, env| each_module(ctx, module, env, spaces::run)),
);

/// `--infer-arg-attrs`
pub const ARG_ATTRS: Pass = Pass::new(
    "infer-arg-attrs",
    "Mark pointer arguments readonly, writeonly, readnone, nocapture and aligned where that is proved",
    Work::Module(|ctx, module, env| each_module(ctx, module, env, facts::run)),
);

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
fn each_module(
    ctx: &mut Context,
    module: ModuleOp,
    env: &Env,
    run: fn(&mut Context, ModuleOp, &Env),
) -> Result<()> {
    let blocks = ir::blocks(ctx, module.get_operation());
    let ops: Vec<_> = blocks.iter().flat_map(|block| block.deref(ctx).iter(ctx)).collect();
    for op in ops {
        Operation::get_op(op, ctx).map_or(Ok(()), |inner| each_module(ctx, inner, env, run))?;
    }
    run(ctx, module, env);
    Ok(())
}
