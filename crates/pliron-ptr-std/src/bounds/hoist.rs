//! Decides a loop's checks once, in front of it, where that changes no result.
//!
//! | The loop | What is done |
//! |---|---|
//! | Stops on a failure, and does nothing that lasts before that | The check moves out. |
//! | Has no barrier | Loop versioning: one test picks a copy without the checks, or one with them. |
//! | Any other | A comparison that does not change is computed once. |
//!
//! Loops go from the inside out, so the test of one may leave the next too.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_ptr::{flow, interfaces};

use super::Failure;
use super::access::is_computation;
use super::build::Builder;
use super::check::{Check, Subject};
use super::linear::Evolution;
use super::loops::{self, Loop, block_of};
use super::number::{Below, Int};
use crate::arith::{IntegerPredicate, OrIOp};
use crate::prelude::*;
use crate::{cf, scf};

/// How many values of a guard's condition are read.
const MAX_CONDITION: usize = 64;

/// A loop that gets two copies.
pub(super) struct Version {
    pub(super) of: Loop,
    /// The check that picks the fast one.
    pub(super) test: usize,
    /// What the fast one leaves out: each a check, and one of its conditions.
    pub(super) spared: Vec<(usize, usize)>,
}

/// Adds to `checks` those in front of loops, and gives the loops to copy, from the inside out.
pub(super) fn from_loops(
    b: &mut Builder<'_>,
    function: Ptr<Operation>,
    checks: &mut Vec<Check>,
    failure: Failure,
    may_copy: &dyn Fn(&Context, Ptr<Operation>) -> bool,
) -> Vec<Version> {
    let mut by_block = FxHashMap::<Ptr<BasicBlock>, Vec<usize>>::default();
    for (position, check) in checks.iter().enumerate().filter(|(_, check)| !check.is_proved()) {
        by_block.entry(block_of(b.ctx, check.op)).or_default().push(position);
    }
    if by_block.is_empty() {
        return Vec::new();
    }
    let (mut versions, mut is_spared) = (Vec::new(), FxHashSet::default());
    for of in loops::around(b, function, |block| by_block.contains_key(&block)) {
        let is_copyable = of.ops(b.ctx).into_iter().all(|op| may_copy(b.ctx, op))
            && (of.latch.is_none() || of.exits(b.ctx).len() == 1);
        let quiet = Quiet::of(b.ctx, &of).filter(|_| failure == Failure::Stop);
        let mut evolution = Evolution::new(b, &of);
        let (mut asserted, mut tested, mut spared) = (Vec::new(), Vec::new(), Vec::new());
        for &position in of.blocks.iter().filter_map(|block| by_block.get(block)).flatten() {
            let check = &mut checks[position];
            // An inner loop that is empty on some turns would send all of them to the slow copy.
            if check.last_turn.is_some_and(|last| evolution.invariant(b, last).is_none()) {
                continue;
            }
            let tests_first = evolution.turns.as_ref().is_some_and(|turns| turns.tests_first);
            let is_steady = steady_block(b.ctx, &of, check.op)
                .is_some_and(|block| !tests_first || block != of.header);
            let is_plain = check.lanes.is_none() && check.subject != Subject::Version;
            for (at, condition) in check.conditions.iter_mut().enumerate() {
                let below = condition.filter(|_| !is_spared.contains(&(position, at)));
                let Some(hoisted) = below.and_then(|below| evolution.hoist(b, &below)) else {
                    continue;
                };
                if hoisted.conditions.iter().any(Below::is_hopeless) {
                    continue;
                }
                if is_plain
                    && hoisted.is_exact
                    && quiet.as_ref().is_some_and(|it| it.allows(check.op, hoisted.is_invariant))
                {
                    asserted.extend(hoisted.conditions);
                    *condition = None;
                } else if is_copyable && (is_steady || hoisted.is_invariant) {
                    tested.extend(hoisted.conditions);
                    spared.push((position, at));
                } else if hoisted.is_invariant {
                    *condition = b.test_all(&hoisted.conditions).map(Below::only_if);
                }
            }
        }
        let (last_turn, home) =
            (evolution.turns.map(|turns| turns.last), block_of(b.ctx, of.start));
        if !asserted.is_empty() {
            by_block.entry(home).or_default().push(checks.len());
            checks.push(Check { last_turn, ..assertion(b, &of, asserted) });
        }
        if !spared.is_empty() {
            by_block.entry(home).or_default().push(checks.len());
            is_spared.extend(spared.iter().copied());
            checks.push(Check { last_turn, ..Check::new(of.start, Subject::Version, tested) });
            versions.push(Version { of, test: checks.len() - 1, spared });
        }
    }
    versions
}

/// The check that stops a thread in front of an `scf.for`, unless that takes no turn.
fn assertion(b: &mut Builder<'_>, of: &Loop, conditions: Vec<Below>) -> Check {
    let [lower, upper] = [0, 1].map(|at| b.int(of.start.operand(b.ctx, at)));
    let is_empty = match (lower, upper) {
        (Int::Known(lower), Int::Known(upper)) if lower < upper => None,
        _ => Some(b.compare(IntegerPredicate::Sge, lower, upper)),
    };
    let mut check = Check::new(of.start, Subject::Progress, conditions);
    for below in check.conditions.iter_mut().flatten() {
        below.unless =
            below.unless.into_iter().chain(is_empty).reduce(|x, y| b.connect::<OrIOp>(x, y));
    }
    let holds = b.truth(true);
    Check { op: b.add(|ctx| cf::AssertOp::new(ctx, holds, String::new())), ..check }
}

/// The ops that every turn of an `scf.for` runs before it does anything that lasts.
struct Quiet {
    ops: FxHashSet<Ptr<Operation>>,
    /// Whether it never does.
    is_whole: bool,
}

impl Quiet {
    fn of(ctx: &Context, of: &Loop) -> Option<Self> {
        of.counted(ctx).filter(|counted| !counted.is_unsigned(ctx))?;
        let is_quiet = |op: Ptr<Operation>| {
            Operation::is_op::<cf::AssertOp>(op, ctx)
                || ir::implements::<dyn IsTerminatorInterface>(ctx, op)
                || flow::is_pure(ctx, op)
                || op.deref(ctx).num_regions() == 0 && !interfaces::has_side_effects(ctx, op)
        };
        let all: Vec<_> = of.header.deref(ctx).iter(ctx).collect();
        let loud = all
            .iter()
            .position(|&op| !is_quiet(op) || !ir::nested(ctx, op).into_iter().all(is_quiet));
        // The check of the first op with an effect comes before that effect.
        let ops = all[..loud.map_or(all.len(), |at| at + 1)].iter().copied().collect();
        Some(Self { ops, is_whole: loud.is_none() })
    }

    fn allows(&self, op: Ptr<Operation>, is_invariant: bool) -> bool {
        self.ops.contains(&op) && (self.is_whole || is_invariant)
    }
}

/// The loop's own block around `op`, if that runs on every turn as far as the loop's variables decide.
/// An access that a guard keeps from the first or the last turn would fail there, and make the loop
/// slow for nothing.
fn steady_block(ctx: &Context, of: &Loop, mut op: Ptr<Operation>) -> Option<Ptr<BasicBlock>> {
    let region = of.header.deref(ctx).get_parent_region();
    while block_of(ctx, op).deref(ctx).get_parent_region() != region {
        op = op.deref(ctx).get_parent_op(ctx).expect("the op is in the loop");
        if Operation::is_op::<scf::IfOp>(op, ctx) && follows_variable(ctx, of, op.operand(ctx, 0)) {
            return None;
        }
    }
    Some(block_of(ctx, op)).filter(|block| of.on_every_turn.contains(block))
}

/// Whether a condition is computed from a variable of the loop, other than through memory.
fn follows_variable(ctx: &Context, of: &Loop, condition: Value) -> bool {
    let mut pending = vec![condition];
    for _ in 0..MAX_CONDITION {
        let Some(value) = pending.pop() else { return false };
        match value.defining_op() {
            _ if !of.defines(ctx, value) => {}
            Some(op) if is_computation(ctx, op) => pending.extend(op.operands(ctx)),
            Some(_) => {}
            None => return true,
        }
    }
    true
}
