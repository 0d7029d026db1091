//! pliron's optimizations as passes on each function, and common subexpression elimination.
//!
//! pliron's passes also run on our ops as they are. The ones here add guards against the inputs on
//! which those panic, are wrong or take quadratic time. `pliron_ptr_std::opts` adds `mem2reg`.

mod cse;
#[doc(hidden)]
pub mod guard;

use pliron::builtin::op_interfaces::BranchOpInterface;
use pliron::irbuild::IRStatus;
use pliron::op::op_cast;
use pliron::opts;

use crate::flow::Label;
use crate::pass::{Env, Pass, Work};
use crate::prelude::*;

/// `--sccp`
pub const SCCP: Pass =
    Pass::new("sccp", "Propagate constants through arithmetic and branches", Work::Function(sccp));

/// `--simplify-cfg`
pub const SIMPLIFY_CFG: Pass = Pass::new(
    "simplify-cfg",
    "Fold branches on constants, remove unreachable blocks, and merge blocks",
    Work::Function(simplify_cfg),
);

/// `--dce`
pub const DCE: Pass =
    Pass::new("dce", "Remove unused ops and block arguments", Work::Function(dce));

/// `--cse`
pub const CSE: Pass = Pass::new(
    "cse",
    "Reuse the results of equal ops that touch no memory",
    Work::Function(cse::run),
);

/// The [model] of an op whose results depend on nothing but its operands and attributes, in one
/// thread, so that [`CSE`] may reuse them. A load or an allocation is not such an op.
#[derive(Debug)]
pub struct Deterministic;
impl model::Model for Deterministic {}

/// The [model] of an op whose `ConstFoldInterface` must not be asked when this says so.
#[derive(Debug)]
pub struct Unfoldable(pub fn(&Context, Ptr<Operation>) -> bool);
impl model::Model for Unfoldable {}

/// The [model] of an allocation. It builds, outside any block, what a load gives before any store,
/// in place of the op's `default_value`.
#[derive(Debug)]
pub struct Uninitialized(pub fn(&mut Context, TypeHandle) -> Ptr<Operation>);
impl model::Model for Uninitialized {}

/// How often dead ops and dead block arguments are removed in turn, which keeps [`DCE`] linear.
const DCE_ROUNDS: usize = 8;

fn sccp(ctx: &mut Context, function: Ptr<Operation>, env: &Env) -> Result<()> {
    if guard::admits(ctx, function, env, "sccp") {
        guard::while_folding(ctx, function, env, opts::constants::sccp::sccp)?;
        guard::adopt_constants(ctx, function);
    }
    Ok(())
}

fn simplify_cfg(ctx: &mut Context, function: Ptr<Operation>, env: &Env) -> Result<()> {
    // pliron would merge or erase a block whose address is taken.
    let has_label =
        ir::nested(ctx, function).iter().any(|&op| model::of_op::<Label>(ctx, op).is_some());
    if has_label {
        guard::skip(ctx, function, env, "simplify-cfg", "the address of a block is taken");
    } else if guard::admits(ctx, function, env, "simplify-cfg") {
        guard::forget_undominated(ctx, function);
        guard::while_folding(ctx, function, env, opts::simplify_cfg::simplify_cfg)?;
    }
    Ok(())
}

fn dce(ctx: &mut Context, function: Ptr<Operation>, env: &Env) -> Result<()> {
    if !guard::admits(ctx, function, env, "dce") {
        return Ok(());
    }
    for _ in 0..DCE_ROUNDS {
        let blocks = ir::blocks(ctx, function).into_iter().filter(|&block| !is_entry(ctx, block));
        let arguments: Vec<_> = blocks.flat_map(|block| ir::arguments(ctx, block)).collect();
        // pliron panics on an argument that dies of two uses at once, so it sees all as used.
        let pin = guard::opaque_op(ctx, &arguments, Vec::new());
        let status = opts::dce::dce(function, ctx);
        Operation::erase(pin, ctx);
        if status? | remove_unused(ctx, arguments) == IRStatus::Unchanged {
            break;
        }
    }
    Ok(())
}

fn is_entry(ctx: &Context, block: Ptr<BasicBlock>) -> bool {
    block.deref(ctx).get_prev().is_none()
}

/// Removes the block arguments that are unused, or only passed to such arguments.
fn remove_unused(ctx: &mut Context, mut worklist: Vec<Value>) -> IRStatus {
    let mut removed = FxHashSet::default();
    while let Some(argument) = worklist.pop() {
        let Some(block) = argument.defining_block() else { continue };
        if is_entry(ctx, block) || removed.contains(&argument) || argument.is_used(ctx) {
            continue;
        }
        let position = argument.find_index(ctx);
        for edge in block.uses(ctx) {
            let (op, successor) =
                (Operation::get_op_dyn(edge.user_op(), ctx), edge.find_index(ctx));
            let branch =
                op_cast::<dyn BranchOpInterface>(op.op_ref()).expect("the guard saw to it");
            worklist.push(branch.remove_successor_operand(ctx, successor, position));
        }
        BasicBlock::remove_argument(block, ctx, position);
        removed.insert(argument);
    }
    (!removed.is_empty()).into()
}
