//! Reductions over a subgroup and over a workgroup, of any size and with any lanes missing.
//!
//! **A subgroup** is reduced by a butterfly. Before the step of distance `d`, the lanes form
//! *blocks* that differ only in the bits of the distances so far, and every member of a block holds
//! the reduction of all its members. Each then reads the first member of the block `d` away, if
//! that has one. No identity is needed, so a region serves as well as a keyword. With three members:
//!
//! ```text
//! lane      0        1        2        3
//! start     a        b        c        -
//! d = 1     a+b      b+a      c        -      lane 2 finds no member in {3}
//! d = 2     a+b+c    b+a+c    c+a+b    -      lanes 0 and 1 both read lane 2
//! ```
//!
//! **A workgroup** is reduced through [`SLOTS`] slots of workgroup memory. Each subgroup, or each
//! thread unless subgroups are [linear](Subgroups::is_linear), adds its value to a slot, as many in
//! a round as there are slots. Every thread then folds the slots in the same order, and so gets the
//! same bits.

use pliron::irbuild::cloning::{IrMapping, clone_operation};
use pliron::irbuild::listener::DummyListener;
use pliron::irbuild::rewriter::IRRewriter;
use pliron_ptr::dialect::{AddFlags, ElementPtrOp, LoadOp, Modifiers, StoreOp};

use super::reduction::cluster;
use super::shuffle::by_words;
use super::subgroups::{linear_thread, threads};
use super::uniformity::{self, Among};
use super::{AllReduceOp, Members, Reduction, SubgroupReduceOp, Subgroups, memory};
use crate::arith::IntegerPredicate::{Eq, Ne, Ult};
use crate::arith::{MinUIOp, UIToFPOp};
use crate::expand::{self, Expr};
use crate::gpu::BarrierOp;
use crate::prelude::*;

/// One round is enough for 1,024 threads in subgroups of 32.
const SLOTS: u32 = 32;

/// How two values are combined.
#[derive(Clone, Copy)]
enum Combiner {
    Keyword(Reduction),
    Region(Ptr<BasicBlock>),
}

impl Combiner {
    fn apply<'b>(self, a: Expr<'b>, b: Expr<'b>) -> Expr<'b> {
        let block = match self {
            Self::Keyword(kind) => return kind.apply(a, b),
            Self::Region(block) => block,
        };
        a.builder.of(a.builder.with(|r| {
            let mut mapping = IrMapping::new();
            for (&argument, value) in ir::arguments(r.ctx, block).iter().zip([a, b]) {
                mapping.map_value(argument, value.value);
            }
            let mut ops: Vec<_> = block.deref(r.ctx).iter(r.ctx).collect();
            let end = ops.pop().expect("a verified region ends in a yield");
            for op in ops {
                let rewriter = &mut IRRewriter::<DummyListener>::default();
                clone_operation(op, r.ctx, rewriter, &mut mapping).insert_before(r.ctx, r.op);
            }
            mapping.lookup_value_or_default(end.operand(r.ctx, 0))
        }))
    }
}

/// One reduction within each subgroup.
struct Butterfly<'a> {
    subgroups: &'a dyn Subgroups,
    combiner: Combiner,
    /// Whether all the threads of the subgroup run it.
    is_uniform: bool,
    /// The first distance, and the one after the last, if it has clusters.
    distances: Option<[u32; 2]>,
}

impl Butterfly<'_> {
    /// The reduction, unless the target cannot tell which lanes take part.
    fn reduce<'b>(&self, value: Expr<'b>) -> Option<Expr<'b>> {
        let (b, subgroups) = (value.builder, self.subgroups);
        if let (Combiner::Keyword(kind), None) = (self.combiner, self.distances)
            && let Some(result) = subgroups.reduce(kind, value)
        {
            return Some(result);
        }
        if self.is_uniform
            && let Some(count) = subgroups.population(b)
        {
            return Some(self.among(value, Members::First(count)));
        }
        Some(self.among(value, Members::Marked(&subgroups.ballot(b)?)))
    }

    fn among<'b>(&self, value: Expr<'b>, members: Members<'_, 'b>) -> Expr<'b> {
        let (b, lane) = (value.builder, self.subgroups.lane(value.builder));
        let [stride, end] = match self.distances {
            Some(distances) => distances.map(|distance| lane.constant(i128::from(distance))),
            None => [lane.constant(1), self.subgroups.size(b)],
        };
        let alone = match members {
            Members::First(_) => lane.constant(1),
            Members::Marked(ballot) => ballot[0].constant(1),
        };
        // `block` has a bit for each lane of the block that lane 0 is in.
        let [result, ..] = b.repeat([value, stride, alone], |[own, distance, block]| {
            let start = (lane ^ distance) & ((distance - stride) ^ -1);
            let (is_found, source) = first_member(members, start, block);
            let source = is_found.select(source, lane);
            let theirs = by_words(own, |word| self.subgroups.read_lane(word, source, members));
            let next = match self.combiner {
                Combiner::Keyword(kind) => is_found.select(kind.apply(own, theirs), own),
                // A region may divide, or assert something of its operands.
                region => b.when(is_found, || vec![region.apply(own, theirs)], &[own])[0],
            };
            let (further, wider) =
                (distance << 1, block | (block << distance.unsigned(block.width())));
            (further.is(Ult, end), [next, further, wider])
        });
        result
    }
}

/// Whether the `block` that starts at the lane `start` has a member, and the first one.
fn first_member<'b>(
    members: Members<'_, 'b>,
    start: Expr<'b>,
    block: Expr<'b>,
) -> (Expr<'b>, Expr<'b>) {
    let (width, part) = match members {
        Members::First(count) => return (start.is(Ult, count), start),
        Members::Marked(&[low, high]) => (64, start.is(Ult, 64).select(low, high)),
        Members::Marked(ballot) => (ballot[0].width(), ballot[0]),
    };
    let found = (part >> (start & i128::from(width - 1)).unsigned(width)) & block;
    // The exponent of its lowest bit is that bit's position.
    let lowest = (found & (found.constant(0) - found)).to_float::<UIToFPOp>(FloatKind::F32);
    (found.is(Ne, 0), start + ((lowest.bits() >> 23) - 127))
}

pub(super) fn expand_subgroup(
    rewriter: &mut Rewriter<'_>,
    own: SubgroupReduceOp,
    subgroups: &dyn Subgroups,
) -> Result<()> {
    let (ctx, op, target) = (&*rewriter.ctx, rewriter.op, &rewriter.env.target);
    let ((size, stride), value) = (cluster(ctx, op), own.value(ctx));
    if size == Some(1) {
        return rewriter.replace(&[value]);
    }
    let most = subgroups.most_lanes();
    let span = size.map(|size| u64::from(size) * u64::from(stride));
    if let Some(span) = span.filter(|&span| span > most.into()) {
        let problem = error!(
            "has clusters that span {span} lanes, but a subgroup has at most {most} on {target}"
        );
        return Err(op.blame(ctx, problem));
    }
    let butterfly = Butterfly {
        subgroups,
        combiner: Combiner::Keyword(own.op(ctx)),
        is_uniform: own.uniform(ctx),
        distances: size.map(|size| [stride, size * stride]),
    };
    match expand::build(rewriter, |b| Some(butterfly.reduce(b.of(value))?.value)) {
        Some(result) => rewriter.replace(&[result]),
        None => Err(op.blame(rewriter.ctx, uniformity::unproven(Among::Subgroup))),
    }
}

pub(super) fn expand_all(
    rewriter: &mut Rewriter<'_>,
    own: AllReduceOp,
    subgroups: &dyn Subgroups,
) -> Result<()> {
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    if !own.uniform(ctx) {
        return Err(op.blame(ctx, uniformity::unproven(Among::Workgroup)));
    }
    let combiner = match (own.op(ctx), &ir::blocks(ctx, op)[..]) {
        (Some(kind), _) => Combiner::Keyword(kind),
        (None, &[block]) => Combiner::Region(block),
        (None, _) => {
            let problem = error!("cannot be lowered with branches in its region");
            return Err(op.blame(ctx, problem.with_help("use `scf.if` or `arith.select`")));
        }
    };
    let (value, ty) = (own.value(ctx), op.result_type(ctx));
    let slots = memory::workgroup_array(rewriter, "all_reduce", SLOTS, ty)?;
    let butterfly = Butterfly { subgroups, combiner, is_uniform: true, distances: None };
    let result = expand::build(rewriter, |b| {
        let value = b.of(value);
        let of_subgroup = if subgroups.is_linear() { butterfly.reduce(value) } else { None };
        let (part, id, count, leader) = match of_subgroup {
            Some(part) => {
                (part, subgroups.id(b), subgroups.count(b), Some(subgroups.lane(b).is(Eq, 0)))
            }
            None => (value, linear_thread(b), threads(b), None),
        };
        let plain = &Modifiers::default();
        let slot = |position: Expr<'_>| {
            b.value(|ctx| ElementPtrOp::new(ctx, slots, position.value, ty, AddFlags::Inbounds))
                .value
        };
        let load = |slot| b.value(|ctx| LoadOp::new(ctx, slot, ty, plain));
        let [zero, one, most] = [0, 1, SLOTS].map(|number| id.constant(i128::from(number)));

        // PoCL copies all that follows a barrier which a loop of no rounds would skip.
        b.repeat([zero], |[first]| {
            let position = id - first;
            let has_turn = position.is(Ult, most);
            b.only_if(leader.map_or(has_turn, |leader| has_turn & leader), || {
                let slot = slot(position);
                let add = || vec![combiner.apply(load(slot), part)];
                let sum = b.when(first.is(Ne, zero), add, &[part])[0];
                b.add(|ctx| StoreOp::new(ctx, sum.value, slot, plain));
            });
            b.add(BarrierOp::new);
            let next = first + most;
            (next.is(Ult, count), [next])
        });
        let filled = count.binary::<MinUIOp>(most);
        let [total] = b.fold([one, filled, one], [load(slots)], |position, [sum]| {
            [combiner.apply(sum, load(slot(position)))]
        });
        // The next reduction writes the same slots.
        b.add(BarrierOp::new);
        total.value
    });
    rewriter.replace(&[result])
}
