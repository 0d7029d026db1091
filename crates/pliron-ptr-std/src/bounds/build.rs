//! Builds integer arithmetic, and folds constants.

use std::ops::{Deref, DerefMut};

use pliron_ptr::{FieldValue, fat, metadata_fields};
use pliron_ptr_syntax::builtin::{DenseAttr, bool_type, with_element};

use super::LlvmLike;
use super::calls::CallGraph;
use super::number::Int::{self, Known};
use super::number::{Below, width};
use crate::arith::{self, IntegerPredicate};
use crate::prelude::*;
use crate::vector;

pub(super) struct Builder<'a> {
    rewriter: Rewriter<'a>,
    /// The type of offsets and lengths, which is as wide as any pointer's offsets.
    pub(super) word: TypeHandle,
    pub(super) word_width: u32,
    fields: FxHashMap<(Value, usize), Int>,
    /// What [`length`](Self::length) has given, so that one object has one length everywhere.
    pub(super) lengths: FxHashMap<(Value, u64), Int>,
}

impl<'a> Deref for Builder<'a> {
    type Target = Rewriter<'a>;

    fn deref(&self) -> &Self::Target {
        &self.rewriter
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.rewriter
    }
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        ctx: &'a mut Context,
        env: &'a Env,
        module: Ptr<Operation>,
        graph: &CallGraph,
    ) -> Self {
        let target = &env.target;
        let spaces = target.spaces.iter().map(|info| info.number).chain([Default::default()]);
        let widths = spaces.map(|space| target.layout().pointer(space).index_width.min(64));
        let word_width = widths.fold(target.index_width().min(64), u32::max);
        let has_llvm =
            graph.functions.iter().any(|it| model::of_op::<LlvmLike>(ctx, it.op).is_some());
        let word = match !has_llvm && target.index_width() == 64 {
            true => index_type(ctx),
            false => integer_type(ctx, word_width),
        };
        Self {
            rewriter: Rewriter::before(ctx, env, module),
            word,
            word_width,
            fields: FxHashMap::default(),
            lengths: FxHashMap::default(),
        }
    }

    /// Moves in front of `op`, and takes its location.
    pub(super) fn before(&mut self, op: Ptr<Operation>) {
        let location = op.deref(self.ctx).loc().clone();
        self.op = op;
        self.set_location(location);
    }

    /// Moves to where `value` is first defined.
    pub(super) fn after(&mut self, value: Value) {
        let next = match value.defining_op() {
            Some(op) => op.deref(self.ctx).get_next(),
            None => value.defining_block().and_then(|block| block.deref(self.ctx).get_head()),
        };
        self.before(next.expect("a value that is followed has an op after it"));
    }

    pub(super) fn type_of(&self, value: Value) -> TypeHandle {
        ir::type_of(self.ctx, value)
    }

    pub(super) fn width_of(&self, value: Value) -> u32 {
        width(self.ctx, &self.env.target, self.type_of(value))
    }

    pub(super) fn int(&self, value: Value) -> Int {
        Int::of(self.ctx, &self.env.target, value)
    }

    /// A field of a fat value, which is read once.
    pub(super) fn field(&mut self, value: Value, position: usize) -> Int {
        if let Some(&known) = self.fields.get(&(value, position)) {
            return known;
        }
        let fields = metadata_fields(self.ctx, self.type_of(value));
        if let FieldValue::Known(number) = fields[position].value {
            return Known(number);
        }
        let read = self.beside(value, |b| fat::field(b, value, &fields, position));
        let read = self.int(read);
        self.fields.insert((value, position), read);
        read
    }

    /// `count * factor`, and 0 for a negative count. If the product wraps, it is less than the true one.
    pub(super) fn length(&mut self, count: Value, factor: u64) -> Int {
        if let Some(&known) = self.lengths.get(&(count, factor)) {
            return known;
        }
        let length = self.beside(count, |b| {
            let count = b.max(Int::Value(count), Known(0));
            let length = b.product(count, Known(factor.cast_signed()));
            if factor > 1 { b.max(length, Known(0)) } else { length }
        });
        self.lengths.insert((count, factor), length);
        length
    }

    /// Builds right after the definition of `value`, and then goes on where it was.
    fn beside<R>(&mut self, value: Value, body: impl FnOnce(&mut Self) -> R) -> R {
        let (op, location) = (self.op, self.location().clone());
        self.after(value);
        let result = body(self);
        self.op = op;
        self.set_location(location);
        result
    }

    /// `number` as a value of type `ty`, in every lane if that is a vector.
    pub(super) fn typed(&mut self, number: Int, ty: TypeHandle) -> Value {
        match number {
            Known(number) => self.constants(ty, [number]),
            Int::Value(value) if self.type_of(value) == ty => value,
            Int::Value(value) => self.value(|ctx| vector::BroadcastOp::new(ctx, value, ty)),
        }
    }

    /// A constant with these lanes, or with one for all.
    pub(super) fn constants(
        &mut self,
        ty: TypeHandle,
        lanes: impl IntoIterator<Item = i64>,
    ) -> Value {
        let (ctx, element) = (&*self.ctx, element_type(self.ctx, ty));
        let mut lanes: Vec<_> =
            lanes.into_iter().map(|number| integer_attr(ctx, element, number.into())).collect();
        let attr = match element == ty {
            true => lanes.remove(0),
            false => DenseAttr::new(ctx, ty, lanes).expect("the lanes fit the type").into(),
        };
        self.value(|ctx| arith::ConstantOp::new(ctx, attr))
    }

    pub(super) fn truth(&mut self, holds: bool) -> Value {
        self.typed(Known(holds.into()), bool_type(self.ctx))
    }

    /// Both as values of one type.
    fn alike(&mut self, pair: [Int; 2]) -> [Value; 2] {
        let types = pair.iter().filter_map(|it| it.value()).map(|value| self.type_of(value));
        let ty = types.max_by_key(|&ty| Shape::of(self.ctx, ty).is_some()).unwrap_or(self.word);
        pair.map(|one| self.typed(one, ty))
    }

    /// The `arith` op `T`, which `fold` computes on constants.
    pub(super) fn binary<T: Op>(&mut self, a: Int, b: Int, fold: fn(i64, i64) -> i64) -> Int {
        if let (Known(a), Known(b)) = (a, b) {
            return Known(fold(a, b));
        }
        let operands = self.alike([a, b]);
        Int::Value(self.value(|ctx| arith::apply::<T>(ctx, &operands)))
    }

    pub(super) fn sum(&mut self, a: Int, b: Int) -> Int {
        match (a, b) {
            (Known(0), other) | (other, Known(0)) => other,
            _ => self.binary::<arith::AddIOp>(a, b, i64::wrapping_add),
        }
    }

    pub(super) fn difference(&mut self, a: Int, b: Int) -> Int {
        if b == Known(0) { a } else { self.binary::<arith::SubIOp>(a, b, i64::wrapping_sub) }
    }

    pub(super) fn product(&mut self, a: Int, b: Int) -> Int {
        match (a, b) {
            (Known(0), _) | (_, Known(0)) => Known(0),
            (Known(1), other) | (other, Known(1)) => other,
            _ => self.binary::<arith::MulIOp>(a, b, i64::wrapping_mul),
        }
    }

    /// The unsigned quotient by a `b` that is not zero.
    pub(super) fn quotient(&mut self, a: Int, b: Int) -> Int {
        let fold = |a: i64, b: i64| (a.cast_unsigned() / b.cast_unsigned()).cast_signed();
        if b == Known(1) { a } else { self.binary::<arith::DivUIOp>(a, b, fold) }
    }

    pub(super) fn max(&mut self, a: Int, b: Int) -> Int {
        self.binary::<arith::MaxSIOp>(a, b, i64::max)
    }

    pub(super) fn min(&mut self, a: Int, b: Int) -> Int {
        self.binary::<arith::MinSIOp>(a, b, i64::min)
    }

    pub(super) fn compare(&mut self, predicate: IntegerPredicate, a: Int, b: Int) -> Value {
        let [a, b] = self.alike([a, b]);
        self.value(|ctx| arith::CmpIOp::new(ctx, predicate, a, b))
    }

    pub(super) fn select(&mut self, condition: Value, then: Int, otherwise: Int) -> Int {
        if then == otherwise {
            return then;
        }
        let [then, otherwise] = self.alike([then, otherwise]);
        Int::Value(self.value(|ctx| arith::SelectOp::new(ctx, condition, then, otherwise)))
    }

    /// The logical op `T` of two conditions.
    pub(super) fn connect<T: Op>(&mut self, a: Value, b: Value) -> Value {
        let operands = self.alike([a, b].map(Int::Value));
        self.value(|ctx| arith::apply::<T>(ctx, &operands))
    }

    /// Each lane of `number` as a `lane`, truncated or extended.
    pub(super) fn cast(&mut self, number: Int, lane: TypeHandle, is_signed: bool) -> Int {
        let Int::Value(value) = number else { return number };
        let (ctx, from) = (&*self.ctx, self.type_of(value));
        let to = with_element(ctx, from, lane);
        let has_index = is_index(ctx, element_type(ctx, from)) || is_index(ctx, lane);
        let mut op = match (has_index, is_signed) {
            _ if element_type(ctx, from) == lane => return number,
            (true, true) => OpBuilder::new::<arith::IndexCastOp>(),
            (true, false) => OpBuilder::new::<arith::IndexCastUIOp>(),
            _ if self.width_of(value) > width(ctx, &self.env.target, lane) => {
                OpBuilder::new::<arith::TruncIOp>()
            }
            (false, true) => OpBuilder::new::<arith::ExtSIOp>(),
            (false, false) => OpBuilder::new::<arith::ExtUIOp>(),
        };
        Int::Value(self.build(op.operands(&[value]).results(&[to])).result(self.ctx))
    }

    /// Whether one comparison passes.
    pub(super) fn test(&mut self, below: &Below) -> Value {
        let inside = match (below.value, below.limit, below.unless) {
            _ if below.is_trivial() => return self.truth(true),
            (Known(_), Known(_), Some(condition)) => return condition,
            (Known(_), Known(_), None) => return self.truth(false),
            (value, limit, _) => {
                let limit = self.max(limit, Known(0));
                self.compare(IntegerPredicate::Ult, value, limit)
            }
        };
        below.unless.map_or(inside, |condition| self.connect::<arith::OrIOp>(inside, condition))
    }

    /// Whether all hold; none if there are none.
    pub(super) fn all(&mut self, conditions: &[Value]) -> Option<Value> {
        conditions.iter().copied().reduce(|a, b| self.connect::<arith::AndIOp>(a, b))
    }

    /// Whether all comparisons pass; none if there are none.
    pub(super) fn test_all(&mut self, all: &[Below]) -> Option<Value> {
        let tests: Vec<_> = all.iter().map(|below| self.test(below)).collect();
        self.all(&tests)
    }
}
