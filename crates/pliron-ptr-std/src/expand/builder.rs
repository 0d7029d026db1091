//! Builds `arith` and `scf` ops from Rust expressions.

use core::cell::RefCell;
use core::cmp::Ordering;
use core::{fmt, ops};

use pliron_ptr::fat::Expansion;
use pliron_ptr_syntax::builtin::{DenseAttr, FloatAttr, IndexAttr, with_element};

use crate::prelude::*;
use crate::{arith, scf};

/// Runs `body` with a builder that inserts where `rewriter` does.
pub fn build<R>(rewriter: &mut Rewriter<'_>, body: impl FnOnce(Builder<'_>) -> R) -> R {
    body(Builder(&RefCell::new(rewriter)))
}

/// Replaces the rewriter's op, which has one result, by a formula of its operands.
pub fn replace(
    rewriter: &mut Rewriter<'_>,
    formula: impl for<'b> FnOnce(Builder<'b>, &[Expr<'b>]) -> Expr<'b>,
) -> Result<()> {
    let operands = rewriter.op.operands(rewriter.ctx);
    let result = build(rewriter, |b| formula(b, &b.all(&operands)).value);
    rewriter.replace(&[result])
}

/// Replaces the rewriter's op by `new`, and expands that, which no later walk would.
pub(crate) fn replace_and_expand(rewriter: &mut Rewriter<'_>, new: Ptr<Operation>) -> Result<()> {
    rewriter.replace_with(new)?;
    rewriter.op = new;
    model::of_op(rewriter.ctx, new).map_or(Ok(()), |Expansion(expand)| expand(rewriter))
}

/// Hides the rewriter's lifetimes, so that [`Builder`] and [`Expr`] need only one.
trait Lend {
    fn lend(&self, borrower: &mut dyn FnMut(&mut Rewriter<'_>));
}

impl Lend for RefCell<&mut Rewriter<'_>> {
    fn lend(&self, borrower: &mut dyn FnMut(&mut Rewriter<'_>)) {
        borrower(&mut self.borrow_mut());
    }
}

/// The insertion point that the [`Expr`]s of one expansion share.
#[derive(Clone, Copy)]
pub struct Builder<'b>(&'b dyn Lend);

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").finish_non_exhaustive()
    }
}

impl<'b> Builder<'b> {
    /// Lends the rewriter, to build an op of any dialect. `body` must not use an [`Expr`]'s methods.
    pub fn with<R>(self, body: impl FnOnce(&mut Rewriter<'_>) -> R) -> R {
        let (mut body, mut result) = (Some(body), None);
        self.0.lend(&mut |rewriter| result = body.take().map(|body| body(rewriter)));
        result.expect("the rewriter is lent once")
    }

    /// A value that is already there.
    pub fn of(self, value: Value) -> Expr<'b> {
        Expr { builder: self, value }
    }

    /// [`of`](Self::of) each value.
    pub fn all(self, values: &[Value]) -> Vec<Expr<'b>> {
        values.iter().map(|&value| self.of(value)).collect()
    }

    /// Inserts the op that `make` constructs. `make` must not use an [`Expr`]'s methods.
    #[allow(clippy::should_implement_trait, reason = "it is the rewriter's `add`, and no sum")]
    pub fn add<T: Op>(self, make: impl FnOnce(&mut Context) -> T) -> Ptr<Operation> {
        self.with(|r| r.add(make))
    }

    /// [`add`](Self::add)s an op, and gives its result.
    pub fn value<T: Op>(self, make: impl FnOnce(&mut Context) -> T) -> Expr<'b> {
        self.of(self.with(|r| r.value(make)))
    }

    /// An `arith.constant`.
    pub fn constant(self, value: impl Into<AttrObj>) -> Expr<'b> {
        self.value(|ctx| arith::ConstantOp::new(ctx, value))
    }

    /// A constant of type `index`.
    pub fn index(self, number: i64) -> Expr<'b> {
        self.constant(IndexAttr(number))
    }

    /// An `scf.for` over `[lower, upper, step]`. `body` is given the induction variable.
    pub fn for_each(self, bounds: [Expr<'b>; 3], body: impl FnOnce(Expr<'b>)) {
        self.fold(bounds, [], |index, []| {
            body(index);
            []
        });
    }

    /// An `scf.for` that carries a state. `step` gives the next state, and the loop the last.
    pub fn fold<const N: usize>(
        self,
        bounds: [Expr<'b>; 3],
        initial: [Expr<'b>; N],
        step: impl FnOnce(Expr<'b>, [Expr<'b>; N]) -> [Expr<'b>; N],
    ) -> [Expr<'b>; N] {
        let (bounds, initial) = (bounds.map(|one| one.value), initial.map(|one| one.value));
        let counted = self.add(|ctx| scf::ForOp::new(ctx, bounds, &initial));
        self.fill::<scf::YieldOp>(counted, 0, |arguments| {
            let state = core::array::from_fn(|position| arguments[position + 1]);
            (None, step(arguments[0], state).to_vec())
        });
        let results = self.with(|r| counted.results(r.ctx));
        core::array::from_fn(|position| self.of(results[position]))
    }

    /// `if condition { then() }`
    pub fn only_if(self, condition: Expr<'b>, then: impl FnOnce()) {
        let branch = || {
            then();
            Vec::new()
        };
        self.when(condition, branch, &[]);
    }

    /// `if condition { then() } else { otherwise }`, for any number of values.
    pub fn when(
        self,
        condition: Expr<'b>,
        then: impl FnOnce() -> Vec<Expr<'b>>,
        otherwise: &[Expr<'b>],
    ) -> Vec<Expr<'b>> {
        let types: Vec<_> = otherwise.iter().map(|value| value.ty()).collect();
        let choice = self.with(|r| r.add(|ctx| scf::IfOp::new(ctx, condition.value, &types)));
        self.fill::<scf::YieldOp>(choice, 0, |_| (None, then()));
        self.fill::<scf::YieldOp>(choice, 1, |_| (None, otherwise.to_vec()));
        self.all(&self.with(|r| choice.results(r.ctx)))
    }

    /// A loop that runs at least once. `step` gives whether to go on, and the next state.
    pub fn repeat<const N: usize>(
        self,
        initial: [Expr<'b>; N],
        step: impl FnOnce([Expr<'b>; N]) -> (Expr<'b>, [Expr<'b>; N]),
    ) -> [Expr<'b>; N] {
        let (values, types) = (initial.map(|one| one.value), initial.map(Expr::ty));
        let repeat = self.with(|r| r.add(|ctx| scf::WhileOp::new(ctx, &values, &types)));
        self.fill::<scf::ConditionOp>(repeat, 0, |state| {
            let (go_on, next) = step(core::array::from_fn(|position| state[position]));
            (Some(go_on), next.to_vec())
        });
        self.fill::<scf::YieldOp>(repeat, 1, |state| (None, state.to_vec()));
        let results = self.with(|r| repeat.results(r.ctx));
        core::array::from_fn(|position| self.of(results[position]))
    }

    /// Builds a region of `owner`. It ends in a `T` of the condition and values that `body` gives.
    fn fill<T: Op>(
        self,
        owner: Ptr<Operation>,
        region: usize,
        body: impl FnOnce(&[Expr<'b>]) -> (Option<Expr<'b>>, Vec<Expr<'b>>),
    ) {
        let (outside, arguments) = self.with(|r| {
            let block = owner.entry(r.ctx, region).expect("a new op has its blocks");
            let placeholder = scf::YieldOp::new(r.ctx, &[]).get_operation();
            placeholder.insert_at_back(block, r.ctx);
            (core::mem::replace(&mut r.op, placeholder), ir::arguments(r.ctx, block))
        });
        let (condition, passed) = body(&self.all(&arguments));
        let passed: Vec<_> = passed.iter().map(|one| one.value).collect();
        self.with(|r| {
            let condition = condition.map(|condition| condition.value);
            r.build(OpBuilder::new::<T>().operands(condition.as_slice()).group(&passed));
            Operation::erase(core::mem::replace(&mut r.op, outside), r.ctx);
        });
    }
}

/// A number or a vector of numbers. Its operators build integer ops, and `>>` brings in zeros.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'b> {
    /// Where ops on it go.
    pub builder: Builder<'b>,
    /// The value itself.
    pub value: Value,
}

/// The right-hand side of an op: an [`Expr`], or a literal that takes the left-hand side's type.
pub trait Operand<'b> {
    /// It, with the type of `model`.
    fn like(self, model: Expr<'b>) -> Expr<'b>;
}

impl<'b> Operand<'b> for Expr<'b> {
    fn like(self, _: Expr<'b>) -> Expr<'b> {
        self
    }
}

impl<'b> Operand<'b> for i128 {
    fn like(self, model: Expr<'b>) -> Expr<'b> {
        let ty = model.ty();
        model.splat(model.builder.with(|r| integer_attr(r.ctx, element_type(r.ctx, ty), self)))
    }
}

impl<'b> Operand<'b> for f64 {
    fn like(self, model: Expr<'b>) -> Expr<'b> {
        let kind = model.float_kind().expect("a float literal stands beside a float");
        model.splat(FloatAttr::new(kind, self).into())
    }
}

/// An [`IntegerPredicate`](arith::IntegerPredicate) or a [`FloatPredicate`](arith::FloatPredicate).
pub trait Predicate {
    /// Inserts the comparison, and gives its result.
    fn compare(self, rewriter: &mut Rewriter<'_>, lhs: Value, rhs: Value) -> Value;
}

impl Predicate for arith::IntegerPredicate {
    fn compare(self, rewriter: &mut Rewriter<'_>, lhs: Value, rhs: Value) -> Value {
        rewriter.value(|ctx| arith::CmpIOp::new(ctx, self, lhs, rhs))
    }
}

impl Predicate for arith::FloatPredicate {
    fn compare(self, rewriter: &mut Rewriter<'_>, lhs: Value, rhs: Value) -> Value {
        rewriter.value(|ctx| arith::CmpFOp::new(ctx, self, lhs, rhs))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)+) => {$(
        impl<'b, T: Operand<'b>> ops::$trait<T> for Expr<'b> {
            type Output = Self;

            fn $method(self, rhs: T) -> Self {
                self.binary::<arith::$op>(rhs)
            }
        }
    )+};
}

operators! {
    Add add AddIOp,
    Sub sub SubIOp,
    Mul mul MulIOp,
    BitAnd bitand AndIOp,
    BitOr bitor OrIOp,
    BitXor bitxor XOrIOp,
    Shl shl ShLIOp,
    Shr shr ShRUIOp,
}

impl<'b> Expr<'b> {
    /// Its type.
    pub fn ty(self) -> TypeHandle {
        self.builder.with(|r| ir::type_of(r.ctx, self.value))
    }

    /// The bits of each lane.
    pub fn width(self) -> u32 {
        let ty = self.ty();
        self.builder.with(|r| {
            arith::number_width(r.ctx, element_type(r.ctx, ty))
                .unwrap_or_else(|| r.env.target.index_width())
        })
    }

    /// The format of its lanes, if they are floats.
    pub fn float_kind(self) -> Option<FloatKind> {
        let ty = self.ty();
        self.builder.with(|r| FloatKind::of(r.ctx, element_type(r.ctx, ty)))
    }

    /// A constant of its type.
    pub fn constant(self, number: impl Operand<'b>) -> Self {
        number.like(self)
    }

    fn splat(self, lane: AttrObj) -> Self {
        let ty = self.ty();
        self.builder.of(self.builder.with(|r| {
            let value = if element_type(r.ctx, ty) == ty {
                lane
            } else {
                DenseAttr::new(r.ctx, ty, [lane]).expect("the lane has the element's type").into()
            };
            r.value(|ctx| arith::ConstantOp::new(ctx, value))
        }))
    }

    fn build(self, op: &mut OpBuilder) -> Self {
        self.builder.of(self.builder.with(|r| r.build(op).result(r.ctx)))
    }

    /// The op `T` of it and `rhs`.
    pub fn binary<T: Op>(self, rhs: impl Operand<'b>) -> Self {
        self.build(OpBuilder::new::<T>().operands(&[self.value, rhs.like(self).value]))
    }

    /// Compares it with `rhs`.
    pub fn is(self, predicate: impl Predicate, rhs: impl Operand<'b>) -> Self {
        let rhs = rhs.like(self).value;
        self.builder.of(self.builder.with(|r| predicate.compare(r, self.value, rhs)))
    }

    /// `then` where it is true, and `otherwise` where it is false.
    pub fn select(self, then: Self, otherwise: impl Operand<'b>) -> Self {
        let operands = [self.value, then.value, otherwise.like(then).value];
        self.build(OpBuilder::new::<arith::SelectOp>().operands(&operands))
    }

    /// The cast `T` of each lane to the type `lane`, unless it has that type.
    pub fn cast<T: Op>(self, lane: TypeHandle) -> Self {
        let own = self.ty();
        let ty = self.builder.with(|r| with_element(r.ctx, own, lane));
        if ty == own {
            return self;
        }
        self.build(OpBuilder::new::<T>().operands(&[self.value]).results(&[ty]))
    }

    /// The cast `T` of each lane to an integer.
    pub fn to_integer<T: Op>(self, width: u32) -> Self {
        self.cast::<T>(self.builder.with(|r| integer_type(r.ctx, width)))
    }

    /// The cast `T` of each lane to a float.
    pub fn to_float<T: Op>(self, kind: FloatKind) -> Self {
        self.cast::<T>(self.builder.with(|r| kind.ty(r.ctx)))
    }

    /// The bits of each lane, as an integer.
    pub fn bits(self) -> Self {
        self.to_integer::<arith::BitcastOp>(self.width())
    }

    /// Each lane at another width, truncated or extended with zeros.
    pub fn unsigned(self, width: u32) -> Self {
        self.resize::<arith::ExtUIOp>(width)
    }

    /// Each lane at another width, truncated or extended with its sign.
    pub fn signed(self, width: u32) -> Self {
        self.resize::<arith::ExtSIOp>(width)
    }

    fn resize<Extend: Op>(self, width: u32) -> Self {
        match self.width().cmp(&width) {
            Ordering::Greater => self.to_integer::<arith::TruncIOp>(width),
            _ => self.to_integer::<Extend>(width),
        }
    }

    /// Each float lane in another format, rounded or extended.
    pub fn in_format(self, kind: FloatKind) -> Self {
        match self.width().cmp(&kind.width()) {
            Ordering::Greater => self.to_float::<arith::TruncFOp>(kind),
            _ => self.to_float::<arith::ExtFOp>(kind),
        }
    }

    /// Its negation where `condition` holds.
    pub fn negated_if(self, condition: Self) -> Self {
        condition.select(self.constant(0) - self, self)
    }
}
