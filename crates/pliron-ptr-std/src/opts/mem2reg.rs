//! `--mem2reg`: chooses the slots to promote, and hands them to pliron's pass.
//!
//! That pass follows no access into a region, and takes time in slots times ops. So [`forward`]
//! first promotes within each block and its `scf` regions, and leaves to pliron only the values
//! that cross from one block to another.

use std::collections::HashMap;

use pliron::op::op_cast;
use pliron::opts::mem2reg::{AllocInfo, PromotableAllocationInterface, PromotableOpKind, mem2reg};
use pliron::pass::AnalysisManager;
use pliron_ptr::interfaces::{is_shared, promotion_kind};
use pliron_ptr::opts::guard;

use super::forward;
use crate::prelude::*;
use crate::scf::is_structured;

/// `--mem2reg`
pub const MEM2REG: Pass = Pass::new(
    "mem2reg",
    "Turn variables on the stack into SSA values, through branches and `scf` regions",
    Work::Function(run),
);

/// How many slots times ops pliron is given, and the slots that it is given in any case.
const BUDGET: usize = 1 << 22;
const LEAST_SLOTS: usize = 64;
/// pliron's dominator tree can take time in the square of this.
const MOST_BLOCKS: usize = 1 << 14;

/// A variable that is only loaded and stored whole.
pub(super) struct Slot {
    pub(super) alloca: Ptr<Operation>,
    pub(super) info: AllocInfo,
    /// Each access, with the value that it stores.
    pub(super) accesses: Vec<(Ptr<Operation>, Option<Value>)>,
    pub(super) crosses_blocks: bool,
}

/// For each block of the function and of the `scf` ops in it, the function's block that holds it.
type Homes = HashMap<Ptr<BasicBlock>, Ptr<BasicBlock>>;

fn run(ctx: &mut Context, function: Ptr<Operation>, env: &Env) -> Result<()> {
    if !guard::admits(ctx, function, env, "mem2reg") {
        return Ok(());
    }
    let (ops, homes) = (ir::nested(ctx, function), homes(ctx, function));
    let is_small = ir::blocks(ctx, function).len() <= MOST_BLOCKS;
    let most = if is_small { LEAST_SLOTS.max(BUDGET / ops.len().max(1)) } else { 0 };
    let (mut slots, mut kept, mut crossing, mut has_foreign) = (Vec::new(), Vec::new(), 0, false);
    for op in ops {
        if !ir::implements::<dyn PromotableAllocationInterface>(ctx, op) {
            continue;
        }
        if !matches!(Role::of(ctx, op), Role::Stack(..)) {
            has_foreign = true;
            continue;
        }
        let slot = Slot::of(ctx, op, &homes).filter(|_| !is_shared(ctx, op));
        crossing += usize::from(slot.as_ref().is_some_and(|slot| slot.crosses_blocks));
        match slot.filter(|slot| !slot.crosses_blocks || crossing <= most) {
            Some(slot) => slots.push(slot),
            None => kept.push(op.result(ctx)),
        }
    }
    if crossing > most {
        let left = crossing - most;
        let warning = error!(
            "`--mem2reg` leaves {left} variables in memory, since this function is too large"
        );
        env.warn(function.locate(ctx, warning));
    }
    forward::run(ctx, function, &slots)?;
    if is_small && (crossing > 0 || has_foreign) {
        // pliron-llvm's loads and stores offer themselves even if volatile, atomic or of another type.
        let pin = guard::opaque_op(ctx, &kept, Vec::new());
        let outcome = mem2reg(function, ctx, &mut AnalysisManager::default());
        Operation::erase(pin, ctx);
        outcome?;
    }
    guard::adopt_constants(ctx, function);
    Ok(())
}

fn homes(ctx: &Context, function: Ptr<Operation>) -> Homes {
    let mut pending: Vec<_> = ir::blocks(ctx, function).into_iter().map(|top| (top, top)).collect();
    let mut homes = Homes::new();
    while let Some((block, top)) = pending.pop() {
        homes.insert(block, top);
        for op in block.iter(ctx).filter(|&op| is_structured(ctx, op)) {
            pending.extend(ir::blocks(ctx, op).into_iter().map(|inner| (inner, top)));
        }
    }
    homes
}

impl Slot {
    fn of(ctx: &Context, alloca: Ptr<Operation>, homes: &Homes) -> Option<Self> {
        let home = |op: Ptr<Operation>| homes.get(&op.deref(ctx).get_parent_block()?);
        let object = Operation::get_op_dyn(alloca, ctx);
        let infos = op_cast::<dyn PromotableAllocationInterface>(object.op_ref())?.alloc_info(ctx);
        let ([info], own): ([AllocInfo; 1], _) = (infos.try_into().ok()?, home(alloca)?);
        let (mut accesses, mut crosses_blocks) = (Vec::new(), false);
        for user in info.ptr.uses(ctx).iter().map(|place| place.user_op()) {
            crosses_blocks |= home(user)? != own;
            accesses.push(match promotion_kind(ctx, user, &info) {
                PromotableOpKind::Load => (user, None),
                PromotableOpKind::Store(value) => (user, Some(value)),
                _ => return None,
            });
        }
        Some(Self { alloca, info, accesses, crosses_blocks })
    }
}
