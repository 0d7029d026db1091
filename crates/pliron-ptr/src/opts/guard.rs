//! Keeps from pliron's passes what they would get wrong.

use pliron::builtin::op_interfaces::BranchOpInterface;
use pliron::builtin::ops::ConstantOp;
use pliron::irbuild::IRStatus;
use pliron::opts::constants::ConstFoldInterface;
use pliron::value::Use;
use pliron_ptr_syntax::builtin::UnregisteredOp;
use pliron_ptr_syntax::spec::name_of;
use pliron_ptr_syntax::spec::rule::{FLOAT_LIKE, INTEGER_LIKE};

use super::Unfoldable;
use crate::effects::DebugOnly;
use crate::flow::{Forget, Integers, Role};
use crate::function::Function;
use crate::pass::Env;
use crate::prelude::*;
use crate::verify::{Dominators, erase_unreachable_blocks};

/// Finding the operands of one successor takes time in the number of all.
const MOST_SUCCESSORS: usize = 4096;

/// Warns that a pass leaves `function` as it is.
pub fn skip(ctx: &Context, function: Ptr<Operation>, env: &Env, pass: &str, reason: &str) {
    env.warn(function.locate(ctx, error!("`--{pass}` skips this function, since {reason}")));
}

/// Whether `function` is one with a body whose control flow pliron can follow. If so, this erases
/// its unreachable blocks, where values may be used before they are defined.
pub fn admits(ctx: &mut Context, function: Ptr<Operation>, env: &Env, pass: &str) -> bool {
    if Function::of(ctx, function).is_none() {
        return false;
    }
    let ops = ir::nested(ctx, function);
    if let Some(reason) = ops.iter().find_map(|&op| obstacle(ctx, op)) {
        skip(ctx, function, env, pass, &reason);
        return false;
    }
    let owners: Vec<_> = ops.into_iter().filter(|op| op.deref(ctx).num_regions() > 0).collect();
    for owner in owners.into_iter().rev().chain([function]) {
        erase_unreachable_blocks(ctx, owner);
    }
    function.entry(ctx, 0).is_some()
}

fn obstacle(ctx: &Context, op: Ptr<Operation>) -> Option<String> {
    let (successors, regions) = (op.deref(ctx).get_num_successors(), op.deref(ctx).num_regions());
    if successors > MOST_SUCCESSORS {
        return Some(format!("a branch has more than {MOST_SUCCESSORS} successors"));
    }
    let is_unknown = successors > 0 && !ir::implements::<dyn BranchOpInterface>(ctx, op)
        || regions > 0 && Operation::is_op::<UnregisteredOp>(op, ctx);
    is_unknown.then(|| format!("the control flow of `{}` is not known", name_of(ctx, op)))
}

/// An op of which nothing is known, outside any block.
pub fn opaque_op(
    ctx: &mut Context,
    operands: &[Value],
    results: Vec<TypeHandle>,
) -> Ptr<Operation> {
    let kind = UnregisteredOp::get_concrete_op_info();
    Operation::new(ctx, kind, results, operands.to_vec(), Vec::new(), 0)
}

/// Runs `pass` while an opaque op stands in for each op that must not be folded.
pub(super) fn while_folding(
    ctx: &mut Context,
    function: Ptr<Operation>,
    env: &Env,
    pass: fn(Ptr<Operation>, &mut Context) -> pliron::result::Result<IRStatus>,
) -> Result<()> {
    let mut hidden = FxHashMap::default();
    for op in ir::nested(ctx, function) {
        if describes_argument(ctx, op) {
            Operation::erase(op, ctx);
        } else if is_unfoldable(ctx, op, env) {
            let stand_in = opaque_op(ctx, &[], ir::types_of(ctx, &op.results(ctx)));
            swap(ctx, op, stand_in);
            hidden.insert(stand_in, op);
        }
    }
    let outcome = pass(function, ctx);
    for stand_in in ir::nested(ctx, function) {
        if let Some(op) = hidden.remove(&stand_in) {
            swap(ctx, stand_in, op);
            Operation::erase(stand_in, ctx);
        }
    }
    for unreachable in hidden.into_values() {
        Operation::erase(unreachable, ctx);
    }
    outcome?;
    Ok(())
}

/// Whether `op` holds optional facts about a block argument, which the pass may replace.
fn describes_argument(ctx: &Context, op: Ptr<Operation>) -> bool {
    model::of_op::<DebugOnly>(ctx, op).is_some()
        && model::of_op::<Forget>(ctx, op).is_none()
        && matches!(Role::of(ctx, op), Role::Marker)
        && op.operands(ctx).iter().any(|operand| operand.defining_block().is_some())
}

fn is_unfoldable(ctx: &Context, op: Ptr<Operation>, env: &Env) -> bool {
    // A fold knows no target, and takes `index` to have at least 32 bits.
    let is_narrow = env.target.index_width() < 32
        && op.deref(ctx).num_regions() == 0
        && op.deref(ctx).result_types().any(|ty| is_index(ctx, ty))
        && ir::implements::<dyn ConstFoldInterface>(ctx, op);
    is_narrow || model::of_op(ctx, op).is_some_and(|Unfoldable(test)| test(ctx, op))
}

/// Gives the place, the operands and the uses of `old` to `new`.
fn swap(ctx: &Context, old: Ptr<Operation>, new: Ptr<Operation>) {
    for operand in old.operands(ctx) {
        Operation::pop_operand(old, ctx);
        Operation::push_operand(new, ctx, operand);
    }
    for (old, new) in old.results(ctx).iter().zip(&new.results(ctx)) {
        old.replace_all_uses_with(ctx, new);
    }
    new.insert_before(ctx, old);
    old.unlink(ctx);
}

/// Takes from debug records each value that may be erased while they stay, on which pliron aborts.
pub(super) fn forget_undominated(ctx: &mut Context, function: Ptr<Operation>) {
    let tree = Dominators::of(ctx, function.deref(ctx).get_region(0));
    let forget = |ctx: &Context, op| model::of_op::<Forget>(ctx, op);
    let mut values = Vec::new();
    ir::walk(ctx, function, &mut |op| {
        if forget(ctx, op).is_some() {
            values.extend(op.operands(ctx).into_iter().filter(|value| {
                let blocks = value.get_parent_block(ctx).zip(op.deref(ctx).get_parent_block());
                blocks.is_some_and(|(home, user)| tree.dominates(home, user) == Some(false))
            }));
        }
    });
    let mut done = FxHashSet::default();
    for value in values.into_iter().filter(|&value| done.insert(value)) {
        let users: FxHashSet<_> = value.uses(ctx).iter().map(Use::user_op).collect();
        for user in users {
            if let Some(Forget(forget)) = forget(ctx, user) {
                forget(ctx, user, value);
            }
        }
    }
}

/// Replaces each `builtin.constant`, which MLIR lacks, by the constant of the function's dialect.
pub fn adopt_constants(ctx: &mut Context, function: Ptr<Operation>) {
    let Some(Integers { constant, .. }) = model::of_op(ctx, function) else { return };
    for op in ir::nested(ctx, function) {
        let Some(old) = Operation::get_op::<ConstantOp>(op, ctx) else { continue };
        if [INTEGER_LIKE, FLOAT_LIKE].iter().any(|rule| rule.allows(ctx, op.result_type(ctx))) {
            let value: AttrObj = pliron::dyn_clone::clone_box(&*old.get_value(ctx));
            let (new, location) = (constant(ctx, value), op.deref(ctx).loc().clone());
            new.deref_mut(ctx).set_loc(location);
            new.insert_before(ctx, op);
            ir::replace(ctx, op, &[new.result(ctx)]);
        }
    }
}
