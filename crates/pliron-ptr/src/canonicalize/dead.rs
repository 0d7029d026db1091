//! Dead code elimination with a worklist: erasing an op puts the definitions of its operands on it.

use pliron::value::Use;
use pliron_ptr_syntax::builtin::UnregisteredOp;

use crate::flow::{Forget, is_pure};
use crate::interfaces::is_plain_load;
use crate::prelude::*;

/// Whether the regions of an op are known to hold ordinary code.
pub(super) fn is_understood(ctx: &Context, op: Ptr<Operation>) -> bool {
    !Operation::is_op::<UnregisteredOp>(op, ctx)
}

/// Adds the ops in `owner` that have no effect, inner ones first, and returns whether all are such.
fn find_effect_free(
    ctx: &Context,
    owner: Ptr<Operation>,
    effect_free: &mut Vec<Ptr<Operation>>,
) -> bool {
    let mut all = true;
    for block in ir::blocks(ctx, owner) {
        let last = block.deref(ctx).get_tail();
        for op in block.deref(ctx).iter(ctx) {
            let inner = op.deref(ctx).num_regions() == 0
                || is_understood(ctx, op) && find_effect_free(ctx, op, effect_free);
            let is_effect_free = inner && (is_pure(ctx, op) || is_plain_load(ctx, op));
            if is_effect_free && Some(op) != last {
                effect_free.push(op);
            }
            all &= is_effect_free;
        }
    }
    all
}

pub(super) fn forget(ctx: &Context, op: Ptr<Operation>) -> Option<&'static Forget> {
    model::of_op(ctx, op)
}

pub(super) fn erase_in(ctx: &mut Context, function: Ptr<Operation>) {
    let mut worklist = Vec::new();
    find_effect_free(ctx, function, &mut worklist);
    let mut left: FxHashSet<_> = worklist.iter().copied().collect();
    while let Some(op) = worklist.pop() {
        if !left.contains(&op)
            || op.deref(ctx).uses().any(|usage| forget(ctx, usage.user_op()).is_none())
        {
            continue;
        }
        // Debug info must not keep code alive.
        for result in op.results(ctx) {
            let mut seen = FxHashSet::default();
            for user in result.uses(ctx).iter().map(Use::user_op).filter(|&user| seen.insert(user))
            {
                worklist
                    .extend(user.operands(ctx).iter().filter_map(|operand| operand.defining_op()));
                if let Some(Forget(forget)) = forget(ctx, user) {
                    forget(ctx, user, result);
                }
            }
        }
        let mut release = |op: Ptr<Operation>| {
            left.remove(&op);
            worklist.extend(op.operands(ctx).iter().filter_map(|operand| operand.defining_op()));
        };
        release(op);
        ir::walk(ctx, op, &mut release);
        Operation::erase(op, ctx);
    }
}
