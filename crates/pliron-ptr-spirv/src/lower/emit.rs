//! Adds instructions to the function being built.

use pliron_ptr_syntax::builtin::bool_type;
use tracel_rspirv::spirv::Op;

use super::Lowerer;
use crate::dialect::constant::{ConstantOp, scalar};
use crate::dialect::instruction::{Code, Row};
use crate::dialect::shapes::INDICES;
use crate::dialect::types::{Kind, member};
use crate::dialect::words::{Word, Words};
use crate::prelude::*;

/// Where the ops of one function go.
pub(super) struct Frame {
    entry: Ptr<BasicBlock>,
    pub block: Ptr<BasicBlock>,
    /// The type that the function returns.
    pub result: Option<TypeHandle>,
    /// The factors of each product that may be fused with a sum.
    pub factors: FxHashMap<Value, [Value; 2]>,
    /// The last of the constants and variables at the start.
    last_hoisted: Option<Ptr<Operation>>,
    constants: FxHashMap<(TypeHandle, u64), Value>,
    known: FxHashMap<Value, u64>,
    /// How many low bits of a sum or product are sure to be 0.
    low_zeros: FxHashMap<Value, u32>,
}

impl Frame {
    pub(super) fn new(entry: Ptr<BasicBlock>) -> Self {
        Self {
            entry,
            block: entry,
            result: None,
            factors: FxHashMap::default(),
            last_hoisted: None,
            constants: FxHashMap::default(),
            known: FxHashMap::default(),
            low_zeros: FxHashMap::default(),
        }
    }
}

pub(super) fn start(code: impl Into<Code>) -> OpBuilder {
    Row::of(code).expect("the lowering uses only what the table has").start()
}

impl Lowerer<'_> {
    pub(super) fn add(&mut self, op: &mut OpBuilder) -> Ptr<Operation> {
        self.ids += u32::from(!op.result_types().is_empty());
        let op = op.build(self.ctx);
        op.deref_mut(self.ctx).set_loc(self.location.clone());
        op.insert_at_back(self.frame.block, self.ctx);
        op
    }

    pub(super) fn add_to_module(&mut self, op: Ptr<Operation>) {
        op.deref_mut(self.ctx).set_loc(self.location.clone());
        op.insert_at_back(self.module.body(self.ctx), self.ctx);
    }

    /// Puts an op at the start of the function, and gives its result.
    pub(super) fn hoist(&mut self, op: Ptr<Operation>) -> Value {
        op.deref_mut(self.ctx).set_loc(self.location.clone());
        match self.frame.last_hoisted.replace(op) {
            Some(last) => op.insert_after(self.ctx, last),
            None => op.insert_at_front(self.frame.entry, self.ctx),
        }
        op.result(self.ctx)
    }

    /// An instruction whose first properties are these words.
    pub(super) fn with_words(
        &mut self,
        code: Op,
        words: &[u32],
        operands: &[Value],
        result: Option<TypeHandle>,
    ) -> Ptr<Operation> {
        let (row, mut op) =
            (Row::of(code).expect("the lowering uses only what the table has"), start(code));
        for (prop, &word) in row.shape.props.iter().zip(words) {
            op.set(self.ctx, prop, Word(word));
        }
        self.add(op.group(operands).results(result.as_slice()))
    }

    pub(super) fn typed(
        &mut self,
        code: impl Into<Code>,
        operands: &[Value],
        result: TypeHandle,
    ) -> Value {
        self.add(start(code).group(operands).results(&[result])).result(self.ctx)
    }

    /// An instruction whose result has the type of its first operand.
    pub(super) fn same(&mut self, code: impl Into<Code>, operands: &[Value]) -> Value {
        self.typed(code, operands, self.type_of(operands[0]))
    }

    pub(super) fn test(&mut self, code: Op, operands: &[Value]) -> Value {
        self.typed(code, operands, bool_type(self.ctx))
    }

    pub(super) fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.typed(Op::Select, &[condition, then, otherwise], self.type_of(then))
    }

    pub(super) fn extract(&mut self, composite: Value, position: u32) -> Value {
        let ty = member(self.ctx, self.type_of(composite), position)
            .expect("the lowering made the composite");
        let index = AttrObj::from(Words(vec![position]));
        let mut op = start(Op::CompositeExtract);
        op.group(&[composite]).results(&[ty]).set(self.ctx, &INDICES, index);
        self.add(&mut op).result(self.ctx)
    }

    pub(super) fn int(&self, width: u32) -> TypeHandle {
        integer_type(self.ctx, width)
    }

    pub(super) fn type_of(&self, value: Value) -> TypeHandle {
        value.get_type(self.ctx)
    }

    /// The bits in a scalar type.
    pub(super) fn width(&self, ty: TypeHandle) -> u32 {
        Kind::of(self.ctx, ty).and_then(|kind| kind.width()).unwrap_or(1)
    }

    pub(super) fn constant(&mut self, ty: TypeHandle, bits: u64) -> Value {
        let bits = bits & u64::MAX >> (64 - self.width(ty));
        if let Some(&known) = self.frame.constants.get(&(ty, bits)) {
            return known;
        }
        let op = ConstantOp::build(self.ctx, scalar(self.ctx, ty, bits), ty);
        let value = self.hoist(op);
        self.frame.constants.insert((ty, bits), value);
        self.frame.known.insert(value, bits);
        value
    }

    /// A constant of the type of `model`.
    pub(super) fn like(&mut self, model: Value, bits: u64) -> Value {
        self.constant(self.type_of(model), bits)
    }

    pub(super) fn known(&self, value: Value) -> Option<u64> {
        self.frame.known.get(&value).copied()
    }

    /// How many low bits of an integer are sure to be 0.
    pub(super) fn low_zeros(&self, value: Value) -> u32 {
        let computed = || self.frame.low_zeros.get(&value).copied().unwrap_or(0);
        self.known(value).map_or_else(computed, u64::trailing_zeros)
    }

    fn with_low_zeros(&mut self, code: Op, operands: [Value; 2], count: u32) -> Value {
        let result = self.same(code, &operands);
        if count > 0 {
            self.frame.low_zeros.insert(result, count.min(u64::BITS));
        }
        result
    }

    pub(super) fn sum(&mut self, a: Value, b: Value) -> Value {
        match (self.known(a), self.known(b)) {
            (Some(x), Some(y)) => self.like(a, x.wrapping_add(y)),
            (Some(0), _) => b,
            (_, Some(0)) => a,
            _ => self.with_low_zeros(Op::IAdd, [a, b], self.low_zeros(a).min(self.low_zeros(b))),
        }
    }

    pub(super) fn product(&mut self, a: Value, b: Value) -> Value {
        match (self.known(a), self.known(b)) {
            (Some(x), Some(y)) => self.like(a, x.wrapping_mul(y)),
            (Some(1), _) => b,
            (_, Some(1)) => a,
            _ => self.with_low_zeros(Op::IMul, [a, b], self.low_zeros(a) + self.low_zeros(b)),
        }
    }

    /// An instruction on a value and a constant of its type.
    pub(super) fn by(&mut self, code: Op, value: Value, bits: u64) -> Value {
        if bits == 0 && matches!(code, Op::IAdd | Op::ShiftLeftLogical | Op::ShiftRightLogical) {
            return value;
        }
        let constant = self.like(value, bits);
        self.same(code, &[value, constant])
    }

    /// An integer or boolean in another width.
    pub(super) fn resize(&mut self, value: Value, ty: TypeHandle, signed: bool) -> Value {
        let (from, to) = (self.width(self.type_of(value)), self.width(ty));
        match self.known(value) {
            _ if from == to => value,
            Some(bits) if signed => self
                .constant(ty, ((bits << (64 - from)).cast_signed() >> (64 - from)).cast_unsigned()),
            Some(bits) => self.constant(ty, bits),
            None if from == 1 => {
                let (truth, zero) =
                    (self.constant(ty, if signed { u64::MAX } else { 1 }), self.constant(ty, 0));
                self.select(value, truth, zero)
            }
            None if to == 1 => {
                let (low, zero) = (self.by(Op::BitwiseAnd, value, 1), self.like(value, 0));
                self.test(Op::INotEqual, &[low, zero])
            }
            None => self.typed(if signed { Op::SConvert } else { Op::UConvert }, &[value], ty),
        }
    }

    /// [Resizes](Self::resize) the scalar for an integer type, whose sign bit may not be its container's.
    pub(super) fn resize_leaf(
        &mut self,
        mut value: Value,
        leaf: TypeHandle,
        ty: TypeHandle,
        signed: bool,
    ) -> Value {
        let spare = if signed { self.width(self.type_of(value)) - self.precision(leaf) } else { 0 };
        if spare > 0 {
            value = self.by(Op::ShiftLeftLogical, value, spare.into());
            value = self.by(Op::ShiftRightArithmetic, value, spare.into());
        }
        self.resize(value, ty, signed)
    }

    /// An integer of the type `ty` with `width` bits for each lane, the first lowest.
    pub(super) fn pack(&mut self, lanes: &[Value], width: u32, ty: TypeHandle) -> Value {
        let mut whole = None;
        for (&lane, position) in lanes.iter().zip(0..) {
            let bits = self.reinterpret(lane, self.int(self.width(self.type_of(lane))));
            let bits = self.resize(bits, ty, false);
            let bits = self.by(Op::ShiftLeftLogical, bits, position * u64::from(width));
            whole = Some(whole.map_or(bits, |low| self.same(Op::BitwiseOr, &[low, bits])));
        }
        whole.expect("a vector has a lane")
    }

    /// Undoes [`pack`](Self::pack). A lane that is narrower than `ty` keeps bits of the next.
    pub(super) fn unpack(
        &mut self,
        whole: Value,
        ty: TypeHandle,
        width: u32,
        lanes: usize,
    ) -> Vec<Value> {
        let lane = |position: u64| {
            let bits = self.by(Op::ShiftRightLogical, whole, position * u64::from(width));
            let bits = self.resize(bits, self.int(self.width(ty)), false);
            self.reinterpret(bits, ty)
        };
        (0..lanes as u64).map(lane).collect()
    }

    /// A value's bits in another type. A boolean stands for an integer that is 0 or 1.
    pub(super) fn reinterpret(&mut self, value: Value, ty: TypeHandle) -> Value {
        match self.type_of(value) {
            own if own == ty => value,
            own if self.width(own) == 1 || self.width(ty) == 1 => self.resize(value, ty, false),
            _ => self.typed(Op::Bitcast, &[value], ty),
        }
    }
}
