//! The polynomial of each value.

use pliron_ptr::dialect::{
    FromPtrOp, GetMetadataOp, MakeMetadataOp, MetadataFieldOp, MetadataType,
};
use pliron_ptr::flow::{Index, Step};
use pliron_ptr::{FieldValue, layout, metadata_fields};

use super::atom::{Atom, Definition, Function, Reading};
use super::control::Case;
use super::{Arithmetic, Frame, Goal, Input, Operator, Point, Polynomial, Query, Ranges};
use crate::gpu::Dimension;
use crate::prelude::*;

/// No target has more threads in one dimension of a workgroup, or more workgroups in one of a grid.
const MAX_BLOCK_DIM: i128 = u16::MAX as i128;
const MAX_GRID_DIM: i128 = u32::MAX as i128;
/// How many `insertvalue`s an `extractvalue` looks through.
const MAX_INSERTS: usize = 64;

impl Ranges<'_> {
    /// An integer of at most 64 bits, read as signed.
    pub fn signed(&self, frame: Frame, value: Value) -> Polynomial {
        self.values.get(&(frame, value)).cloned().unwrap_or(Polynomial::UNKNOWN)
    }

    /// An integer of at most 64 bits, read as unsigned.
    pub fn unsigned(&mut self, ctx: &Context, frame: Frame, value: Value) -> Polynomial {
        let Some(reading) = self.reading(ctx, ir::type_of(ctx, value)) else {
            return Polynomial::UNKNOWN;
        };
        self.atoms.wrap(self.signed(frame, value), Reading { is_signed: false, ..reading })
    }

    /// The lesser of two integers.
    pub fn min(&mut self, a: Polynomial, b: Polynomial) -> Polynomial {
        self.atoms.apply(Function::Min, [a, b], None)
    }

    /// The field at `position` among the [`metadata_fields`] of a fat value, read as signed.
    pub fn field(
        &mut self,
        ctx: &Context,
        frame: Frame,
        value: Value,
        position: usize,
    ) -> Polynomial {
        let ty = ir::type_of(ctx, value);
        let fields =
            metadata_fields(ctx, ir::downcast::<MetadataType>(ctx, ty).map_or(ty, |ty| ty.of()));
        let Some(reading) = fields.get(position).and_then(|field| self.reading(ctx, field.ty))
        else {
            return Polynomial::UNKNOWN;
        };
        let (mut frame, mut value) = (frame, value);
        while let Some(source) = self.source_of_metadata(ctx, frame, value) {
            (frame, value) = source;
        }
        let made = defined_by::<MakeMetadataOp>(ctx, value);
        match (
            made.and_then(|made| made.operands_for(ctx, &fields)[position]),
            fields[position].value,
        ) {
            (Some(given), _) => self.signed(frame, given),
            (_, FieldValue::Known(number)) => self.atoms.wrap(i128::from(number).into(), reading),
            (_, FieldValue::Product(a, b)) if made.is_some() => {
                let product = self.field(ctx, frame, value, a) * self.field(ctx, frame, value, b);
                self.atoms.wrap(product, reading)
            }
            _ => self.leaf(frame, value, Some(position), reading).into(),
        }
    }

    /// The bytes that the steps of an [offset](Role::Offset) add.
    pub fn offset(&self, ctx: &Context, frame: Frame, steps: &[Step]) -> Polynomial {
        let count = |index| match index {
            Index::Known(number) => i128::from(number).into(),
            Index::Value(value) => self.signed(frame, value),
        };
        let bytes = |step: &Step| match *step {
            Step::Bytes(index) => count(index),
            Step::Elements(ty, index) => count(index) * self.size_of(ctx, ty),
            Step::Field(ty, position) => layout::field_offsets(ctx, self.target, ty)
                .and_then(|offsets| Some(i128::from(*offsets.get(position as usize)?).into()))
                .unwrap_or(Polynomial::UNKNOWN),
            _ => Polynomial::UNKNOWN,
        };
        steps.iter().map(bytes).fold(Polynomial::from(0), |sum, bytes| sum + bytes)
    }

    fn size_of(&self, ctx: &Context, ty: TypeHandle) -> Polynomial {
        layout::of(ctx, self.target, ty)
            .map_or(Polynomial::UNKNOWN, |it| i128::from(it.size).into())
    }

    /// The value that `value` has its metadata from.
    fn source_of_metadata(
        &self,
        ctx: &Context,
        frame: Frame,
        value: Value,
    ) -> Option<(Frame, Value)> {
        let inner = defined_by::<FromPtrOp>(ctx, value).and_then(|made| made.metadata(ctx));
        let inner =
            inner.or_else(|| Some(ir::made_by::<GetMetadataOp>(ctx, value)?.operand(ctx, 0)));
        inner.map(|inner| (frame, inner)).or_else(|| self.passed.get(&(frame, value)).copied())
    }

    /// The signed reading of a type that the analysis follows.
    pub(super) fn reading(&self, ctx: &Context, ty: TypeHandle) -> Option<Reading> {
        let bits =
            if is_index(ctx, ty) { self.target.index_width() } else { integer_width(ctx, ty)? };
        let is_followed = (1..=64).contains(&bits) && !self.unknown.contains(bits);
        is_followed.then_some(Reading { bits, is_signed: true })
    }

    fn leaf(&mut self, frame: Frame, value: Value, field: Option<usize>, reading: Reading) -> Atom {
        let definition = match self.arguments.get(&value).filter(|_| frame == Frame::ROOT) {
            Some(&position) => Definition::Input(Input::Argument { position, field }),
            None => Definition::Leaf(frame, value, field),
        };
        self.atoms.intern(definition, reading.range())
    }

    /// Gives an integer an atom of its own.
    pub(super) fn define_leaf(
        &mut self,
        ctx: &Context,
        frame: Frame,
        value: Value,
    ) -> Option<Atom> {
        let atom = self.leaf(frame, value, None, self.reading(ctx, ir::type_of(ctx, value))?);
        self.values.insert((frame, value), atom.into());
        Some(atom)
    }

    /// Defines the results of an op, as far as its regions do not.
    pub(super) fn define_results(
        &mut self,
        ctx: &Context,
        frame: Frame,
        op: Ptr<Operation>,
        point: Point,
    ) {
        let results = op.results(ctx);
        if let [result] = results[..]
            && let Some(reading) = self.reading(ctx, ir::type_of(ctx, result))
        {
            let arithmetic = Arithmetic::of(ctx, op);
            if arithmetic == Arithmetic::Select {
                let cases = [(1, true), (2, false)].map(|(position, holds)| {
                    let chosen = self.branch(ctx, frame, point, op.operand(ctx, 0), holds);
                    Case::new(self, frame, op.operand(ctx, position), chosen, point)
                });
                return self.define_merge(ctx, frame, result, cases.into());
            }
            let value = self.compute(ctx, frame, op, arithmetic, reading);
            if let Some(value) = value.filter(|value| value.terms().is_some()) {
                let value = self.atoms.wrap(value, reading);
                self.values.insert((frame, result), value);
                return;
            }
        }
        for result in results {
            self.define_leaf(ctx, frame, result);
        }
    }

    /// A polynomial that has the same low bits as the result of `op`.
    fn compute(
        &mut self,
        ctx: &Context,
        frame: Frame,
        op: Ptr<Operation>,
        arithmetic: Arithmetic,
        reading: Reading,
    ) -> Option<Polynomial> {
        let operand = |position| op.operand(ctx, position);
        Some(match arithmetic {
            Arithmetic::Signed(operator) => {
                self.binary(operator, [0, 1].map(|at| self.signed(frame, operand(at))), reading)?
            }
            Arithmetic::Unsigned(operator) => {
                let operands = [0, 1].map(|at| self.unsigned(ctx, frame, operand(at)));
                self.binary(operator, operands, Reading { is_signed: false, ..reading })?
            }
            Arithmetic::SignedCast => self.signed(frame, operand(0)),
            Arithmetic::UnsignedCast => self.unsigned(ctx, frame, operand(0)),
            Arithmetic::Launch(query, dimension) => self.launch(query, dimension),
            Arithmetic::Field(position) => self.field(ctx, frame, operand(0), position),
            _ if Operation::is_op::<MetadataFieldOp>(op, ctx) => {
                let of = ir::downcast::<MetadataType>(ctx, op.operand_type(ctx, 0))?.of();
                let read = Operation::get_op::<MetadataFieldOp>(op, ctx)?;
                self.field(
                    ctx,
                    frame,
                    operand(0),
                    read.position_in(ctx, &metadata_fields(ctx, of))?,
                )
            }
            _ => match Role::of(ctx, op) {
                Role::Integer(number) => number.into(),
                Role::Null => 0.into(),
                Role::SizeOf(ty) => self.size_of(ctx, ty),
                Role::Extract(path) => self.signed(frame, inserted(ctx, operand(0), &path)?),
                _ => return None,
            },
        })
    }

    fn binary(
        &mut self,
        operator: Operator,
        [x, y]: [Polynomial; 2],
        reading: Reading,
    ) -> Option<Polynomial> {
        let distance = y.constant().filter(|bits| (0..reading.bits.into()).contains(bits));
        let power = distance.map(|bits| Polynomial::from(1 << bits));
        let is_power = |number: i128| number.count_ones() == 1;
        let (function, operands) = match (operator, y.constant()) {
            (Operator::Add, _) => return Some(x + y),
            (Operator::Sub, _) => return Some(x - y),
            (Operator::Mul, _) => return Some(x * y),
            // LLVM extends the sign of a low half by shifting it up and down again.
            (Operator::Shl, Some(32)) if reading.bits == 64 => {
                return Some(self.atoms.wrap(x, Reading { bits: 32, is_signed: true }) * power?);
            }
            (Operator::Shl, _) => return Some(x * power?),
            (Operator::Xor, Some(-1)) => return Some(-x - 1),
            (Operator::And, Some(mask @ 1..)) if is_power(mask + 1) => {
                return Some(
                    self.atoms.wrap(x, Reading { bits: mask.count_ones(), is_signed: false }),
                );
            }
            // LLVM rounds the count of an unrolled loop down with a run of ones.
            (Operator::And, Some(mask @ 0x4000_0000..)) if is_power(mask + (mask & -mask)) => {
                let (low, bits) = (mask & -mask, mask.ilog2() + 1);
                let kept = self.atoms.wrap(x, Reading { bits, is_signed: false });
                return Some(self.atoms.apply(Function::FloorDiv, [kept, low.into()], None) * low);
            }
            (Operator::And, Some(mask @ ..-1)) if is_power(-mask) => {
                return Some(
                    self.atoms.apply(Function::FloorDiv, [x, (-mask).into()], None) * -mask,
                );
            }
            (Operator::Or, _) if self.are_disjoint(&x, &y) || self.are_disjoint(&y, &x) => {
                return Some(x + y);
            }
            (Operator::Shr, _) if power.is_some() => (Function::FloorDiv, [x, power?]),
            (Operator::Shr, _) if !reading.is_signed => (Function::Shift, [x, y]),
            (Operator::CeilDiv, _) if self.atoms.is_within(&y, [1, i128::MAX]) => {
                (Function::FloorDiv, [x + y.clone() - 1, y])
            }
            (Operator::Shr | Operator::CeilDiv, _) => return None,
            (Operator::Div, _) => (Function::Quotient, [x, y]),
            (Operator::FloorDiv, _) => (Function::FloorDiv, [x, y]),
            (Operator::Rem, _) => (Function::Remainder, [x, y]),
            (Operator::And, _) => (Function::And, [x, y]),
            (Operator::Or, _) => (Function::Or, [x, y]),
            (Operator::Xor, _) => (Function::Xor, [x, y]),
            (Operator::Min, _) => (Function::Min, [x, y]),
            (Operator::Max, _) => (Function::Max, [x, y]),
        };
        Some(self.atoms.apply(function, operands, Some(reading)))
    }

    /// Whether every bit that `low` may have is zero in `high`, as when LLVM writes a sum with `or`.
    fn are_disjoint(&self, high: &Polynomial, low: &Polynomial) -> bool {
        let Some([_, most]) = self.atoms.interval(low).filter(|it| it[0] >= 0) else {
            return false;
        };
        let bits = i128::BITS - most.leading_zeros();
        let high = self.atoms.congruent(high, bits, 8, |_| true);
        high.terms().is_some_and(|terms| terms.iter().all(|term| term.1.trailing_zeros() >= bits))
    }

    pub(super) fn launch(&mut self, query: Query, dimension: Dimension) -> Polynomial {
        let stated = self.block_size.map(|size| i128::from(size[dimension as usize]));
        let (definition, range) = match (query, stated) {
            (Query::BlockDim, Some(size)) => return size.into(),
            (Query::ThreadId, Some(1)) => return 0.into(),
            (Query::BlockDim, None) => {
                (Definition::Input(Input::BlockDim(dimension)), [1, MAX_BLOCK_DIM])
            }
            (Query::GridDim, _) => {
                (Definition::Input(Input::GridDim(dimension)), [1, MAX_GRID_DIM])
            }
            (Query::ThreadId, _) => {
                (Definition::ThreadId(dimension), [0, stated.unwrap_or(MAX_BLOCK_DIM) - 1])
            }
            (Query::BlockId, _) => (Definition::BlockId(dimension), [0, MAX_GRID_DIM - 1]),
            // An OpenCL launch may start its global ids at an offset.
            (Query::GlobalId, _) if self.goal == Goal::Proof => {
                (Definition::GlobalId(dimension), [0, MAX_GRID_DIM * MAX_BLOCK_DIM])
            }
            (Query::GlobalId, _) => {
                let first = self.launch(Query::BlockId, dimension)
                    * self.launch(Query::BlockDim, dimension);
                return first + self.launch(Query::ThreadId, dimension);
            }
        };
        self.atoms.intern(definition, range).into()
    }
}

fn defined_by<T: Op>(ctx: &Context, value: Value) -> Option<T> {
    Operation::get_op(value.defining_op()?, ctx)
}

/// The scalar that was put into `aggregate` at `path`.
pub(crate) fn inserted(ctx: &Context, mut aggregate: Value, path: &[u32]) -> Option<Value> {
    for _ in 0..MAX_INSERTS {
        let op = aggregate.defining_op()?;
        match Role::of(ctx, op) {
            Role::Insert(own) if own == path => return Some(op.operand(ctx, 1)),
            Role::Insert(own) if !path.starts_with(&own) => aggregate = op.operand(ctx, 0),
            _ => break,
        }
    }
    None
}
