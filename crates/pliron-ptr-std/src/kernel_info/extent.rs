//! The extent of each root: the greatest of the [bounds](crate::range) on where its accesses end.

use std::collections::HashMap;

use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron_ptr::flow::{Index, Role};
use pliron_ptr::layout;
use pliron_ptr::target::Target;
use pliron_ptr_launch::{Extent, Input, Parameter};
use pliron_ptr_syntax::builtin::Shape;
use pliron_ptr_syntax::ir::OpExt;

use super::body::Lost;
use super::prune::prune;
use super::trace::{Chain, Root, Size, Touch, Trace, index_width};
use crate::range::{self, Expr, Frame, Goal, Point, Polynomial, Ranges, Span};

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
    /// The bytes that the chain up to each link adds, and the width at which they wrap.
    offsets: Vec<(Polynomial, u32)>,
    /// Each bound after [`prune`], since many pointers have the same.
    pruned: HashMap<Expr, Expr>,
    /// How a formula refers to each parameter.
    inputs: Vec<Input>,
}

/// Accesses at one point whose offsets differ by constants, as in an unrolled loop. One bound serves
/// them all.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Group {
    point: Point,
    /// The part of the offset, and of the size, that is no constant.
    offset: Polynomial,
    size: Polynomial,
    width: u32,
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
    ) -> Self {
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
            ranges: Ranges::new(ctx, target, trace.frames[0].function.operation(), Goal::Launch),
            frames: HashMap::from([(0, Frame::ROOT)]),
            offsets: Vec::new(),
            pruned: HashMap::new(),
            inputs: parameters.iter().enumerate().map(input).collect(),
        };
        for link in &trace.links {
            let (frame, (before, width)) = (extents.frame(link.frame), extents.offset(link.before));
            let own = match Role::of(ctx, link.op) {
                Role::Offset(steps, _) => extents.ranges.offset(ctx, frame, &steps),
                _ => Polynomial::UNKNOWN,
            };
            let own_width = index_width(ctx, target, link.op.result_type(ctx)).unwrap_or(width);
            extents.offsets.push((before + own, width.min(own_width)));
        }
        extents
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
                self.stored_bytes(ty).map_or(Polynomial::UNKNOWN, |it| i128::from(it).into())
            }
            Size::Bytes(Index::Known(bytes)) => i128::from(bytes.cast_unsigned()).into(),
            Size::Bytes(Index::Value(bytes)) => self.ranges.unsigned(self.ctx, frame, bytes),
        };
        let is_rounded = matches!(size, Size::Atomic(_)) && bytes.constant() < Some(WORD);
        let (point, (offset, width)) =
            (self.ranges.at(self.ctx, frame, touch.op), self.offset(chain));
        let Span { offset, size, .. } =
            self.ranges.simplified(point, Span { offset, size: bytes, width });
        let (start, length) = (offset.constant_term(), size.constant().unwrap_or(0));
        let hull = Hull { start, end: start.saturating_add(length), op: touch.op };
        Ok((Group { point, offset: offset - start, size: size - length, width, is_rounded }, hull))
    }

    fn bound(&mut self, group: Group, hull: &Hull) -> Option<Expr> {
        let (offset, size) = (group.offset + hull.start, group.size + hull.end - hull.start);
        let end = self.ranges.extent(group.point, &Span { offset, size, width: group.width })?;
        let end = self.pruned.entry(end).or_insert_with_key(|end| prune(end.clone())).clone();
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

    fn offset(&self, chain: Chain) -> (Polynomial, u32) {
        chain.map_or((0.into(), u64::BITS), |last| self.offsets[last].clone())
    }

    /// The bytes that an access of `ty` touches. A vector of three lanes leaves its padding alone.
    fn stored_bytes(&self, ty: TypeHandle) -> Option<u64> {
        let size = |ty| Some(layout::of(self.ctx, self.target, ty).ok()?.size);
        let row = Shape::of(self.ctx, ty).filter(|shape| shape.sizes.len() == 1);
        let lanes = row.and_then(|row| row.count()?.checked_mul(size(row.element)?));
        Some(size(ty)?.min(lanes.unwrap_or(u64::MAX)))
    }
}
