//! Symbolic range analysis: bounds on integers, from loops, guards, masks and thread ids.
//!
//! Each integer value is a [`Polynomial`] over *atoms*: arguments, ids, loads, block arguments,
//! quotients, and the low bits of a polynomial that may wrap. The polynomial is the value read as
//! signed, exactly. Flags such as `nsw` are ignored, so every answer holds when arithmetic wraps.
//!
//! Each [`Point`] of the function has *facts* `f >= 0`, from the branches that lead to it. A loop's
//! variable has those that induction proves. A bound comes by variable elimination, as in
//! Fourier-Motzkin: `p <= p + k * f` for any `k >= 0`, and `k` is chosen to cancel the last atom of
//! `p`. With `i = block_id * block_dim + thread_id`, the end of `x[i]` under the guard `i < n` is
//!
//! ```text
//! 4i + 4  <=  4i + 4 + 4 * (n - 1 - i)  =  4n
//! ```
//!
//! The [`Goal`] says where elimination stops: at a constant, or at a formula that a host can evaluate.
//! Reading the function takes linear time, and each query a bounded number of steps.
//!
//! ```
//! use pliron_ptr::pliron::{context::Context, op::Op};
//! use pliron_ptr::syntax::ir::{self, OpExt};
//! use pliron_ptr::syntax::parse::{self, Options, Source};
//! use pliron_ptr_std::range::{Frame, Goal, Polynomial, Ranges};
//!
//! let text = "func.func @f(%x: i32) -> i32 {
//!     %c = arith.constant 10 : i32
//!     %r = arith.remui %x, %c : i32
//!     return %r : i32
//! }";
//! let ctx = &mut Context::new();
//! let module = parse::module(ctx, Source::new("f.mlir", text), Options::default()).unwrap();
//! let function = ir::children(ctx, module.get_operation())[0];
//! let end = ir::children(ctx, function)[2];
//!
//! let target = Default::default();
//! let mut ranges = Ranges::new(ctx, &target, function, Goal::Proof);
//! let (point, r) = (ranges.at(ctx, Frame::ROOT, end), ranges.signed(Frame::ROOT, end.operand(ctx, 0)));
//! assert!(ranges.proves(point, &(Polynomial::from(9) - r.clone())));
//! assert!(!ranges.proves(point, &(Polynomial::from(8) - r)));
//! ```

mod arithmetic;
mod atom;
mod control;
mod eliminate;
mod exclusion;
mod expr;
mod facts;
mod induction;
mod polynomial;
mod recurrence;
mod values;

pub use arithmetic::{Arithmetic, Computes, FromFloat, Operator, Query, StatesBlockSize};
use atom::{Atom, Atoms};
use control::Case;
use eliminate::Search;
pub use expr::{Expr, Input};
pub use facts::Point;
use facts::{Guard, Points};
use induction::Loop;
pub use polynomial::Polynomial;
pub(crate) use values::inserted;

use crate::gpu;
use crate::prelude::*;

/// What the bounds are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// To prove something of every run.
    Proof,
    /// To give a host formulas in a kernel's arguments and the sizes of its launch. The launch has
    /// whole workgroups, and its ids start at zero.
    Launch,
}

/// One call of a function, in which its values have a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame(usize);

impl Frame {
    /// That of the function that the analysis starts from.
    pub const ROOT: Self = Self(0);
}

/// Some bytes, at a distance from a base pointer.
#[derive(Clone, Debug)]
pub struct Span {
    /// The distance, of which only the low `width` bits count.
    pub offset: Polynomial,
    /// How many bytes.
    pub size: Polynomial,
    /// The width at which the pointer's offsets wrap.
    pub width: u32,
}

/// A set of widths below 64.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Widths(u64);

impl Widths {
    /// Those to which `module` has a [narrow conversion](FromFloat::narrow).
    pub(crate) fn from_floats(ctx: &Context, module: Ptr<Operation>) -> Self {
        let mut bits = 0;
        ir::walk(ctx, module, &mut |op| {
            bits |= FromFloat::narrow(ctx, op).map_or(0, |width| 1 << width);
        });
        Self(bits)
    }

    fn contains(self, width: u32) -> bool {
        width < 64 && self.0 >> width & 1 != 0
    }
}

/// The analysis of one function in SSA form, and of the calls that it is asked to follow.
///
/// A value that is made later, or lies in or after an irreducible loop, is unknown.
#[derive(Debug)]
pub struct Ranges<'t> {
    target: &'t Target,
    goal: Goal,
    unknown: Widths,
    block_size: Option<[u32; 3]>,
    frames: usize,
    atoms: Atoms,
    points: Points,
    /// The position of each argument of the root function.
    arguments: FxHashMap<Value, usize>,
    /// The caller's operand for each argument of a callee.
    passed: FxHashMap<(Frame, Value), (Frame, Value)>,
    values: FxHashMap<(Frame, Value), Polynomial>,
    blocks: FxHashMap<(Frame, Ptr<BasicBlock>), Point>,
    /// The atoms that are one of several values.
    merges: FxHashMap<Atom, Vec<Case>>,
    loops: FxHashMap<Atom, Loop>,
    search: Search,
}

impl<'t> Ranges<'t> {
    /// Reads a verified function.
    pub fn new(ctx: &Context, target: &'t Target, function: Ptr<Operation>, goal: Goal) -> Self {
        Self::without(Widths::default(), ctx, target, function, goal)
    }

    /// Like [`new`](Self::new), but knows nothing of the integers that have these widths.
    pub(crate) fn without(
        unknown: Widths,
        ctx: &Context,
        target: &'t Target,
        function: Ptr<Operation>,
        goal: Goal,
    ) -> Self {
        let arguments = arguments(ctx, function);
        let stated = || (model::of_op::<StatesBlockSize>(ctx, function)?.0)(ctx, function);
        let mut ranges = Self {
            target,
            goal,
            unknown,
            block_size: gpu::block_size(ctx, function).ok().flatten().or_else(stated),
            frames: 1,
            atoms: Atoms::default(),
            points: Points::default(),
            arguments: arguments.iter().copied().zip(0..).collect(),
            passed: FxHashMap::default(),
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            merges: FxHashMap::default(),
            loops: FxHashMap::default(),
            search: Search::default(),
        };
        for argument in arguments {
            ranges.define_leaf(ctx, Frame::ROOT, argument);
        }
        ranges.read_regions(ctx, Frame::ROOT, function, Point::ENTRY);
        ranges
    }

    /// Reads `callee` with the operands of a direct `call`, and under the guards around it.
    pub fn call(
        &mut self,
        ctx: &Context,
        frame: Frame,
        call: Ptr<Operation>,
        callee: Ptr<Operation>,
    ) -> Frame {
        let inner = Frame(self.frames);
        self.frames += 1;
        for (argument, operand) in arguments(ctx, callee).into_iter().zip(call.operands(ctx)) {
            if ir::type_of(ctx, argument) == ir::type_of(ctx, operand) {
                self.passed.insert((inner, argument), (frame, operand));
                self.values.insert((inner, argument), self.signed(frame, operand));
            }
        }
        self.read_regions(ctx, inner, callee, self.at(ctx, frame, call));
        inner
    }

    /// The point of an op.
    pub fn at(&self, ctx: &Context, frame: Frame, op: Ptr<Operation>) -> Point {
        let block = op.deref(ctx).get_parent_block();
        block.and_then(|block| self.blocks.get(&(frame, block)).copied()).unwrap_or(Point::ENTRY)
    }

    /// The point that is `point`, and where `fact >= 0`.
    pub fn assume(&mut self, point: Point, fact: Polynomial) -> Point {
        self.points.guarded(point, Guard::AtLeastZero(fact))
    }

    /// Whether `claim >= 0` in every run that reaches `point`.
    pub fn proves(&mut self, point: Point, claim: &Polynomial) -> bool {
        self.search.restart();
        self.require(point, claim).is_some_and(|conditions| conditions.is_empty())
    }

    /// Whether `span` lies within the first `limit` bytes in every run that reaches `point`.
    pub fn is_inside(&mut self, point: Point, span: &Span, limit: &Polynomial) -> bool {
        self.search.restart();
        let offset = self.simplest(point, &span.offset, span.width);
        self.proves(point, &offset)
            && self.proves(point, &(limit.clone() - offset - span.size.clone()))
    }

    /// The span with the wraps left out of its offset that make no difference at `point`.
    pub fn simplified(&mut self, point: Point, span: Span) -> Span {
        self.search.restart();
        Span { offset: self.simplest(point, &span.offset, span.width), ..span }
    }

    /// An upper bound on the end of `span`, which is known only for launches in which it does not
    /// start before its base. It may be negative if no thread reaches `point`.
    pub fn extent(&mut self, point: Point, span: &Span) -> Option<Expr> {
        self.search.restart();
        let offset = self.simplest(point, &span.offset, span.width);
        let conditions = self.require(point, &offset)?;
        self.search.restart();
        Some(self.upper_bound(point, &(offset + span.size.clone()))?.provided(conditions))
    }
}

fn arguments(ctx: &Context, function: Ptr<Operation>) -> ir::Values {
    function.entry(ctx, 0).map(|entry| ir::arguments(ctx, entry)).unwrap_or_default()
}
