//! Loop versioning: the loop that is there becomes the fast one, and a copy keeps the checks.
//!
//! First each condition becomes a value, which a `cf.assert` holds in front of its op. A copy of the
//! op then comes with copies of those, and to spare a condition is to erase its holder.

use pliron::irbuild::cloning::{IrMapping, clone_blocks_into};
use pliron::irbuild::listener::DummyListener;
use pliron::irbuild::rewriter::IRRewriter;

use super::build::Builder;
use super::calls;
use super::check::{Check, Subject};
use super::hoist::Version;
use super::loops::{self, Loop, block_of};
use super::shadow::add_successor_operand;
use crate::prelude::*;
use crate::{cf, scf};

/// A [`Check`] whose conditions are values.
#[derive(Clone)]
pub(super) struct Guard {
    pub(super) op: Ptr<Operation>,
    pub(super) subject: Subject,
    holders: Vec<Option<Ptr<Operation>>>,
    /// The position of the mask, and the holder of the lanes that pass.
    pub(super) lanes: Option<(usize, Ptr<Operation>)>,
}

impl Guard {
    fn new(b: &mut Builder<'_>, check: Check) -> Self {
        b.before(check.op);
        let hold =
            |b: &mut Builder<'_>, holds| b.add(|ctx| cf::AssertOp::new(ctx, holds, String::new()));
        let mut holders = Vec::new();
        for condition in &check.conditions {
            let holds = condition.map(|below| b.test(&below));
            holders.push(holds.map(|holds| hold(b, holds)));
        }
        let lanes = check.lanes.as_ref().filter(|_| !check.is_proved()).map(|(mask, each)| {
            let holds = b.test_all(each).unwrap_or_else(|| b.truth(true));
            (*mask, hold(b, holds))
        });
        Self { op: check.op, subject: check.subject, holders, lanes }
    }

    /// Takes the conditions that are left.
    pub(super) fn take(&mut self, ctx: &mut Context) -> Vec<Value> {
        self.holders
            .iter_mut()
            .filter_map(Option::take)
            .map(|holder| release(ctx, holder))
            .collect()
    }

    fn in_copy(&self, mapping: &IrMapping) -> Self {
        let copy = |op| mapping.lookup_op(op).expect("the op is in the loop that was copied");
        let holders = self.holders.iter().map(|holder| holder.map(copy)).collect();
        let lanes = self.lanes.map(|(mask, holder)| (mask, copy(holder)));
        Self { op: copy(self.op), subject: self.subject, holders, lanes }
    }
}

/// Erases a holder, and gives its condition.
pub(super) fn release(ctx: &mut Context, holder: Ptr<Operation>) -> Value {
    let condition = holder.operand(ctx, 0);
    Operation::erase(holder, ctx);
    condition
}

/// Copies the loops, and gives the guards that are then to be built.
pub(super) fn apply(b: &mut Builder<'_>, checks: Vec<Check>, versions: Vec<Version>) -> Vec<Guard> {
    let mut guards: Vec<_> = checks.into_iter().map(|check| Guard::new(b, check)).collect();
    let mut by_op = FxHashMap::<_, Vec<_>>::default();
    for (position, guard) in guards.iter().enumerate().filter(|_| !versions.is_empty()) {
        by_op.entry(guard.op).or_default().push(position);
    }
    for Version { of, test, spared } in versions.into_iter().rev() {
        b.before(of.start);
        let conditions = guards[test].take(b.ctx);
        if let Some(is_fast) = b.all(&conditions) {
            let inside: Vec<_> =
                of.ops(b.ctx).iter().filter_map(|op| by_op.get(op)).flatten().copied().collect();
            let mapping = if of.latch.is_some() {
                copy_blocks(b, &of, is_fast)
            } else {
                copy_op(b, of.start, is_fast)
            };
            for position in inside {
                let mut copy = guards[position].in_copy(&mapping);
                // The slow copy has no fast loops inside, so the code grows by one copy for each level.
                if copy.subject == Subject::Version {
                    copy.take(b.ctx);
                }
                guards.push(copy);
            }
        }
        for (position, at) in spared {
            guards[position].holders[at].take().map(|holder| release(b.ctx, holder));
        }
    }
    guards.retain(|guard| guard.subject != Subject::Version);
    guards
}

fn copy_op(b: &mut Builder<'_>, fast: Ptr<Operation>, is_fast: Value) -> IrMapping {
    let (mut mapping, results) = (IrMapping::new(), fast.results(b.ctx));
    let (slow, types) = (calls::copy(b.ctx, fast, &mut mapping), ir::types_of(b.ctx, &results));
    let choice = b.add(|ctx| scf::IfOp::new(ctx, is_fast, &types));
    for (old, new) in results.iter().zip(choice.results(b.ctx)) {
        old.replace_all_uses_with(b.ctx, &new);
    }
    b.op = choice;
    fast.unlink(b.ctx);
    for (version, block) in [fast, slow].into_iter().zip(ir::blocks(b.ctx, choice)) {
        version.insert_at_back(block, b.ctx);
        let results = version.results(b.ctx);
        b.inside(block, |r| r.add(|ctx| scf::YieldOp::new(ctx, &results)));
    }
    mapping
}

fn copy_blocks(b: &mut Builder<'_>, of: &Loop, is_fast: Value) -> IrMapping {
    // Both copies leave through one block, which takes the values that are used after the loop.
    let &[exit] = &of.exits(b.ctx)[..] else { unreachable!("only a loop with one exit is copied") };
    let after = block_of_split(b, exit);
    for value in of.escaping(b.ctx) {
        let position = BasicBlock::push_argument(after, b.ctx, b.type_of(value));
        let merged = after.deref(b.ctx).get_argument(position);
        value.replace_some_uses_with(
            b.ctx,
            |ctx, place| !of.contains(block_of(ctx, place.user_op())),
            &merged,
        );
        add_successor_operand(b.ctx, exit, value);
    }
    let (mut mapping, region) = (IrMapping::new(), after.deref(b.ctx).get_parent_region());
    let region = region.expect("the block is in a function");
    clone_blocks_into(
        &of.own,
        region,
        b.ctx,
        &mut IRRewriter::<DummyListener>::default(),
        &mut mapping,
    );
    let (slow, values) =
        (mapping.lookup_block_or_default(of.header), loops::passed(b.ctx, (of.start, 0)));
    b.before(of.start);
    b.add(|ctx| cf::CondBranchOp::new(ctx, is_fast, (of.header, &values), (slow, &values)));
    Operation::erase(of.start, b.ctx);
    mapping
}

fn block_of_split(b: &mut Builder<'_>, edge: loops::Edge) -> Ptr<BasicBlock> {
    let branch = loops::split(b, edge);
    block_of(b.ctx, branch)
}
