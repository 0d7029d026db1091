//! The extent of each root: the greatest of the [bounds](crate::range) on where its accesses end.

use std::collections::HashMap;

use pliron_ptr::flow::Index;
use pliron_ptr_launch::{Extent, Input, Parameter};

use super::body::Lost;
use super::prune::{prune, unless_excluded};
use super::size;
use super::trace::{Chain, Link, Root, Size, Step, Touch, Trace, index_width};
use crate::prelude::*;
use crate::range::{self, Expr, Frame, Goal, Point, Polynomial, Ranges, Span, Widths};

type Formula = pliron_ptr_launch::Expr<Input>;

/// The limit on the bounds in one formula, which a host evaluates at each launch.
const MOST_BOUNDS: usize = 512;
/// A narrower atomic access works on the aligned word that holds it.
const WORD: i128 = 4;

pub(super) struct Extents<'a> {
    ctx: &'a Context,
    target: &'a Target,
    trace: &'a Trace,
    ranges: Ranges<'a>,
    /// The analysis's frame for each of the trace's, once an access has needed it.
    frames: HashMap<usize, Frame>,
    /// What the chain up to each link adds.
    offsets: Vec<Offset>,
    /// Each bound after [`prune`], since many pointers have the same.
    pruned: HashMap<Expr, Expr>,
    /// How a formula refers to each parameter.
    inputs: Vec<Input>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Offset {
    bytes: Polynomial,
    /// The bits at which they wrap.
    width: u32,
    /// What must be zero or less for that to be right.
    conditions: Vec<Expr>,
    /// The [launches](Ranges::exclusions) in which one of its ops never runs.
    exclusions: Vec<Vec<Expr>>,
}

/// Accesses at one point whose offsets differ by constants, as in an unrolled loop. One bound serves
/// them all.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Group {
    point: Point,
    /// The part of the offset, and of the size, that is no constant.
    offset: Offset,
    size: Polynomial,
    is_rounded: bool,
}

/// The constant parts of the first start and of the last end in a [`Group`], and its first access.
struct Hull {
    start: i128,
    end: i128,
    op: Ptr<Operation>,
}

impl<'a> Extents<'a> {
    pub(super) fn new(
        ctx: &'a Context,
        target: &'a Target,
        trace: &'a Trace,
        parameters: &[Parameter],
        from_floats: Widths,
    ) -> Self {
        let kernel = trace.frames[0].function.operation();
        let mut counts = HashMap::<_, usize>::new();
        parameters.iter().for_each(|own| *counts.entry(&own.name).or_default() += 1);
        let input = |(position, own): (usize, &Parameter)| {
            let is_plain = counts[&own.name] == 1 && Input::can_name(&own.name);
            if is_plain { Input::Named(own.name.clone()) } else { Input::Positional(position) }
        };
        let mut extents = Self {
            ctx,
            target,
            trace,
            ranges: Ranges::without(from_floats, ctx, target, kernel, Goal::Launch),
            frames: HashMap::from([(0, Frame::ROOT)]),
            offsets: Vec::new(),
            pruned: HashMap::new(),
            inputs: parameters.iter().enumerate().map(input).collect(),
        };
        for link in &trace.links {
            let offset = extents.follow(link);
            extents.offsets.push(offset);
        }
        extents
    }

    fn follow(&mut self, link: &Link) -> Offset {
        let (ctx, frame, mut offset) = (self.ctx, self.frame(link.frame), self.offset(link.before));
        let bytes = |op| match Role::of(ctx, op) {
            Role::Offset(steps, _) => self.ranges.offset(ctx, frame, &steps),
            _ => Polynomial::UNKNOWN,
        };
        let (pointer, own) = match link.step {
            Step::Offset(op) => {
                for exclusion in self.ranges.exclusions(self.ranges.at(ctx, frame, op)) {
                    if !offset.exclusions.contains(&exclusion) {
                        offset.exclusions.push(exclusion);
                    }
                }
                (op.result(ctx), bytes(op))
            }
            Step::Turns(carried, ref ops) => {
                let step = ops.iter().fold(Polynomial::from(0), |sum, &op| sum + bytes(op));
                let header = carried.defining_block();
                let growth =
                    header.and_then(|header| self.ranges.growth(ctx, frame, header, &step));
                let (growth, conditions) = growth.unwrap_or((Polynomial::UNKNOWN, Vec::new()));
                offset.conditions.extend(conditions);
                (carried, growth)
            }
        };
        let width =
            index_width(ctx, self.target, ir::type_of(ctx, pointer)).unwrap_or(offset.width);
        Offset { bytes: offset.bytes + own, width: offset.width.min(width), ..offset }
    }

    pub(super) fn of(&mut self, root: Root) -> Extent {
        match self.bytes(root) {
            Ok(bytes) => Extent::Bytes(bytes),
            Err(lost) => Extent::Unknown(lost.describe(self.ctx)),
        }
    }

    fn bytes(&mut self, root: Root) -> Result<Formula, Lost> {
        let (mut groups, mut numbers) = (Vec::<(Group, Hull)>::new(), HashMap::new());
        for touch in self.trace.touches(root) {
            let (group, own) = self.group(touch)?;
            let at = *numbers.entry(group.clone()).or_insert(groups.len());
            match groups.get_mut(at) {
                Some((_, hull)) => {
                    (hull.start, hull.end) = (hull.start.min(own.start), hull.end.max(own.end))
                }
                None if at == MOST_BOUNDS => {
                    return Err(Lost(touch.op, "is one of too many different accesses"));
                }
                None => groups.push((group, own)),
            }
        }
        let bounds = groups.into_iter().map(|(group, hull)| {
            let lost =
                Lost(hull.op, "has an offset with no known bound, or one that may be negative");
            self.bound(group, &hull)
                .and_then(|bound| bound.map(&|input| self.input(input)))
                .ok_or(lost)
        });
        let bounds = bounds.collect::<Result<Vec<_>, _>>()?;
        Ok(if bounds.is_empty() { Formula::Constant(0) } else { Formula::max(bounds) })
    }

    fn group(&mut self, touch: &Touch) -> Result<(Group, Hull), Lost> {
        let ((chain, size), frame) = (touch.reach?, self.frame(touch.frame));
        let bytes = match size {
            Size::Of(ty) | Size::Atomic(ty) => {
                let bytes =
                    size::bytes(self.ctx, self.target, (&mut self.ranges, frame), touch.op, ty);
                bytes.unwrap_or(Polynomial::UNKNOWN)
            }
            Size::Bytes(Index::Known(bytes)) => i128::from(bytes.cast_unsigned()).into(),
            Size::Bytes(Index::Value(bytes)) => self.ranges.unsigned(self.ctx, frame, bytes),
        };
        let is_rounded = matches!(size, Size::Atomic(_)) && bytes.constant() < Some(WORD);
        let (point, whole) = (self.ranges.at(self.ctx, frame, touch.op), self.offset(chain));
        let span = Span { offset: whole.bytes, size: bytes, width: whole.width };
        let Span { offset, size, .. } = self.ranges.simplified(point, span);
        let (start, length) = (offset.constant_term(), size.constant().unwrap_or(0));
        let hull = Hull { start, end: start.saturating_add(length), op: touch.op };
        let offset = Offset { bytes: offset - start, ..whole };
        Ok((Group { point, offset, size: size - length, is_rounded }, hull))
    }

    fn bound(&mut self, group: Group, hull: &Hull) -> Option<Expr> {
        let Offset { bytes, width, conditions, exclusions } = group.offset;
        let span =
            Span { offset: bytes + hull.start, size: group.size + hull.end - hull.start, width };
        let end = self.ranges.extent(group.point, &span)?.provided(conditions);
        let end = self.pruned.entry(end).or_insert_with_key(|end| prune(end.clone())).clone();
        let end = unless_excluded(end, [self.ranges.exclusions(group.point), exclusions].concat());
        if !group.is_rounded {
            return Some(end);
        }
        let padded = Expr::strict(vec![end, Expr::Constant(WORD - 1)], Expr::Sum);
        let words = Expr::strict(vec![padded], |mut only| {
            Expr::FloorDiv(Box::new([only.remove(0), Expr::Constant(WORD)]))
        });
        Some(Expr::strict(vec![Expr::Constant(WORD), words], Expr::Product))
    }

    fn input(&self, input: &range::Input) -> Option<Input> {
        match *input {
            range::Input::Argument { position, field: None } => self.inputs.get(position).cloned(),
            range::Input::Argument { .. } => None,
            range::Input::BlockDim(along) => Some(Input::BlockDim(along as usize)),
            range::Input::GridDim(along) => Some(Input::GridDim(along as usize)),
        }
    }

    fn frame(&mut self, number: usize) -> Frame {
        if let Some(&frame) = self.frames.get(&number) {
            return frame;
        }
        let traced = &self.trace.frames[number];
        let (outer, call) = traced.caller.expect("the kernel's frame is known");
        let outer = self.frame(outer);
        let frame = self.ranges.call(self.ctx, outer, call, traced.function.operation());
        self.frames.insert(number, frame);
        frame
    }

    fn offset(&self, chain: Chain) -> Offset {
        let zero =
            || Offset { bytes: 0.into(), width: u64::BITS, conditions: vec![], exclusions: vec![] };
        chain.map_or_else(zero, |last| self.offsets[last].clone())
    }
}
