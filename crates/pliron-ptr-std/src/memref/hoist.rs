//! Moves a `memref.alloca` of fixed size to the start of its function. Anywhere else LLVM counts a
//! slot as dynamic, which GPUs lack, and a loop would grow the stack.
//!
//! One slot serves every iteration of a `for` loop if no iteration can reach that of another, which
//! an escape analysis over the uses of the address shows. Other loops get a new slot each time.

use pliron_ptr::dialect::PtrDiffOp;
use pliron_ptr::effects::{MemoryAccess, SpaceCast};
use pliron_ptr::ptr_like;

use crate::arith::number_width;
use crate::prelude::*;
use crate::{affine, flow, scf};

/// How many values made from one address are followed, which keeps the pass linear.
const BUDGET: usize = 512;

/// The op before which `alloca` can stand instead.
pub(super) fn place(
    ctx: &Context,
    alloca: Ptr<Operation>,
    target: &Target,
) -> Option<Ptr<Operation>> {
    let (mut op, mut innermost_loop) = (alloca, None);
    loop {
        let block = op.deref(ctx).get_parent_block()?;
        op = block.deref(ctx).get_parent_op(ctx)?;
        if let Some(function) = Function::of(ctx, op) {
            let is_safe = match innermost_loop {
                Some(around) => !escapes(ctx, alloca, around, target),
                None => block.deref(ctx).get_prev().is_none(),
            };
            return function.entry(ctx).filter(|_| is_safe)?.deref(ctx).get_head();
        }
        if Operation::is_op::<scf::ForOp>(op, ctx) || Operation::is_op::<affine::ForOp>(op, ctx) {
            innermost_loop.get_or_insert(op);
        } else if !runs_at_most_once(ctx, op, block)
            && (innermost_loop.is_none() || !Operation::is_op::<scf::WhileOp>(op, ctx))
        {
            return None;
        }
    }
}

/// Whether `block` runs at most once each time that `owner` does.
fn runs_at_most_once(ctx: &Context, owner: Ptr<Operation>, block: Ptr<BasicBlock>) -> bool {
    Operation::is_op::<scf::IfOp>(owner, ctx)
        || Operation::is_op::<affine::IfOp>(owner, ctx)
        || scf::runs_once(ctx, owner) && block.deref(ctx).get_prev().is_none()
}

/// Whether the address that `alloca` gives may outlive an iteration of the loop `around` it.
fn escapes(ctx: &Context, alloca: Ptr<Operation>, around: Ptr<Operation>, target: &Target) -> bool {
    let (mut aliases, mut next) = (alloca.results(ctx).to_vec(), 0);
    while let Some(&address) = aliases.get(next) {
        next += 1;
        for place in address.uses(ctx) {
            let (user, position) = (place.user_op(), place.find_index(ctx));
            if model::of_op::<MemoryAccess>(ctx, user).is_some_and(|it| it.pointer == position) {
                continue;
            }
            let parent = user.deref(ctx).get_parent_op(ctx);
            let is_yield =
                flow::is_yield(ctx, user) || Operation::is_op::<scf::ConditionOp>(user, ctx);
            // The op whose results and block arguments may be the address.
            let carrier = match (Role::of(ctx, user), parent) {
                (Role::Inspect | Role::Compare { .. } | Role::Marker | Role::Transfer(_), _) => {
                    continue;
                }
                (Role::Call, _) if target.is_gpu() && !can_keep_pointers(ctx, user) => continue,
                (Role::Forward(_) | Role::Offset(..) | Role::Derive, _) => user,
                (Role::Branch, Some(parent)) => parent,
                (_, Some(parent)) if is_yield && parent != around => parent,
                _ if Operation::is_op::<PtrDiffOp>(user, ctx) => continue,
                _ if model::of_op::<SpaceCast>(ctx, user).is_some() => user,
                _ => return true,
            };
            let blocks = ir::blocks(ctx, carrier).into_iter();
            let values =
                blocks.flat_map(|block| ir::arguments(ctx, block)).chain(carrier.results(ctx));
            for value in values.filter(|value| !is_number(ctx, value.get_type(ctx))) {
                if !aliases.contains(&value) {
                    aliases.push(value);
                }
            }
            if aliases.len() > BUDGET {
                return true;
            }
        }
    }
    false
}

fn is_number(ctx: &Context, ty: TypeHandle) -> bool {
    let element = element_type(ctx, ty);
    is_index(ctx, element) || number_width(ctx, element).is_some()
}

/// Whether a call has a result or a buffer that could hold a pointer. A kernel has no dynamic
/// stack to fall back on, so there a callee that has neither is trusted not to keep the address.
fn can_keep_pointers(ctx: &Context, call: Ptr<Operation>) -> bool {
    let is_plain = |ty| match ptr_like(ctx, ty) {
        Some(pointer) => pointer.element_type(ctx).is_none_or(|element| is_number(ctx, element)),
        None => true,
    };
    let call = call.deref(ctx);
    !call.result_types().all(|ty| is_number(ctx, ty))
        || !call.operands().all(|operand| is_plain(operand.get_type(ctx)))
}
