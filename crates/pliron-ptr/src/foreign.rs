//! What the back ends share in order to process, in turn, what another dialect's models build.
//!
//! Our own expansions and lowerings build only ops that are final, so a function with no foreign op
//! is rewritten in one walk.

use crate::prelude::*;

/// How many expansions or lowerings may follow from one op. A cycle of them would never end.
pub const STEPS: usize = 16;

/// Whether `op` is of a dialect that these crates do not define.
pub fn is_foreign(ctx: &Context, op: Ptr<Operation>) -> bool {
    let id = Operation::get_opid(op, ctx);
    let dialect: &str = id.dialect.as_ref();
    dialect != "ptr" && !dialect.starts_with("ptr_")
}

/// The error for an op that is still to be rewritten after [`STEPS`] steps.
pub fn endless(ctx: &Context, op: Ptr<Operation>) -> Diagnostic {
    let error = limits::exceeded("is rewritten in more steps", STEPS);
    op.blame(ctx, error.with_help("each model must replace its op by simpler ones"))
}

/// Runs `change`, which leaves the neighbours of `op` alone, and gives the ops then between them.
pub fn in_place_of(
    ctx: &mut Context,
    op: Ptr<Operation>,
    change: impl FnOnce(&mut Context) -> Result<()>,
) -> Result<Vec<Ptr<Operation>>> {
    let block = op.deref(ctx).get_parent_block().expect("the op is in a module");
    let (before, after) = (op.deref(ctx).get_prev(), op.deref(ctx).get_next());
    change(ctx)?;
    let first = match before {
        Some(before) => before.deref(ctx).get_next(),
        None => block.deref(ctx).get_head(),
    };
    let ops = core::iter::successors(first, |op| op.deref(ctx).get_next());
    Ok(ops.take_while(|&op| Some(op) != after).collect())
}
