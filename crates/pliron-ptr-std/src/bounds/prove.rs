//! Drops the comparisons that always pass.
//!
//! The [range analysis](crate::range) knows loop bounds, guards, masks and thread ids. Where a
//! failure stops the thread, each check that stays is also a fact for the ops that it dominates.

use pliron_ptr::verify::Dominators;

use super::Failure;
use super::check::Check;
use super::number::{Below, Int, width};
use crate::prelude::*;
use crate::range::{Frame, Goal, Point, Polynomial, Ranges, Span};

/// How many of the latest earlier checks are looked at, and how many of those are assumed.
const RECENT: usize = 64;
const ASSUMED: usize = 4;

struct Prover<'a> {
    ctx: &'a Context,
    target: &'a Target,
    ranges: Ranges<'a>,
    checks: FxHashMap<Ptr<Operation>, &'a mut Check>,
    stops: bool,
    /// The value and the limit of each comparison that has passed on the way here.
    passed: Vec<[Polynomial; 2]>,
}

pub(super) fn drop_redundant(
    ctx: &Context,
    target: &Target,
    function: Ptr<Operation>,
    checks: &mut [Check],
    failure: Failure,
) {
    let checks: FxHashMap<_, _> =
        checks.iter_mut().filter(|it| !it.is_proved()).map(|it| (it.op, it)).collect();
    if !checks.is_empty() {
        let (ranges, stops) =
            (Ranges::new(ctx, target, function, Goal::Proof), failure == Failure::Stop);
        Prover { ctx, target, ranges, checks, stops, passed: Vec::new() }.regions(function);
    }
}

impl Prover<'_> {
    fn regions(&mut self, owner: Ptr<Operation>) {
        let ctx = self.ctx;
        for region in
            owner.deref(ctx).regions().filter(|region| region.deref(ctx).get_head().is_some())
        {
            let (tree, outer, mut scopes) =
                (Dominators::of(ctx, region), self.passed.len(), Vec::new());
            for block in tree.preorder() {
                while let Some((_, start)) =
                    scopes.pop_if(|(scope, _)| tree.dominates(*scope, block) != Some(true))
                {
                    self.passed.truncate(start);
                }
                scopes.push((block, self.passed.len()));
                for op in block.deref(ctx).iter(ctx) {
                    self.regions(op);
                    if let Some(check) = self.checks.remove(&op) {
                        self.check(check);
                    }
                }
            }
            self.passed.truncate(outer);
        }
    }

    fn check(&mut self, check: &mut Check) {
        let point = self.ranges.at(self.ctx, Frame::ROOT, check.op);
        for condition in &mut check.conditions {
            let Some(below) = *condition else { continue };
            let both = [below.value, below.limit].map(|number| self.signed(number));
            if self.proves(point, &below, &both) {
                *condition = None;
            } else if self.stops && check.lanes.is_none() && below.unless.is_none() {
                self.passed.push(both);
            }
        }
    }

    fn signed(&self, number: Int) -> Polynomial {
        match number {
            Int::Known(number) => i128::from(number).into(),
            Int::Value(value) => self.ranges.signed(Frame::ROOT, value),
        }
    }

    fn proves(&mut self, point: Point, below: &Below, [value, limit]: &[Polynomial; 2]) -> bool {
        let ctx = self.ctx;
        let Some(typed) = below.value.value().or(below.limit.value()) else { return false };
        let width = width(ctx, self.target, ir::type_of(ctx, typed));
        let span = Span { offset: value.clone(), size: 1.into(), width };
        if self.ranges.is_inside(point, &span, limit) {
            return true;
        }
        if let (true, Int::Value(size)) = (below.is_size, below.limit) {
            let size = self.ranges.unsigned(ctx, Frame::ROOT, size);
            let index = match below.value {
                Int::Known(..0) => return false,
                Int::Known(_) => value.clone(),
                Int::Value(index) => self.ranges.unsigned(ctx, Frame::ROOT, index),
            };
            if self.ranges.proves(point, &(size - index - 1)) {
                return true;
            }
        }
        let recent = self.passed.iter().rev().take(RECENT);
        let related =
            recent.filter(|earlier| earlier[0] == *value || earlier[1] == *limit).take(ASSUMED);
        let assumed = related.fold(point, |point, [value, limit]| {
            let point = self.ranges.assume(point, value.clone());
            self.ranges.assume(point, limit.clone() - value.clone() - 1)
        });
        assumed != point && self.ranges.is_inside(assumed, &span, limit)
    }
}
