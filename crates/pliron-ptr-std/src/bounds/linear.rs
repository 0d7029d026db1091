//! Integers that are linear in the turn of a loop: `first + slope * turn`, in wrapping arithmetic.
//!
//! Such a value is in `0..limit` on every turn if it is on the first and on the last, and
//! `|slope| * last turn` does not overflow. All three are comparisons that can be made before the
//! loop, and may leave the next loop in turn. For `x[2 * i + 1]` with `i` from 0 to `n`, they are
//!
//! ```text
//! 0 <= 1 < size        0 <= 1 + 2 * (n - 1) < size        0 <= n - 1 < MAX / 2
//! ```

use pliron::irbuild::cloning::IrMapping;
use pliron_ptr::dialect::{GetMetadataOp, MetadataFieldOp};

use super::build::Builder;
use super::calls;
use super::loops::{self, Loop};
use super::number::Int::{self, Known};
use super::number::{Below, largest, width};
use super::turns::{Turns, counted_turns};
use crate::arith;
use crate::prelude::*;
use crate::range::{Arithmetic, Operator};
use crate::scf::BOUNDS;

/// How deep an expression is read, and how many conditions it may rest on.
const MAX_DEPTH: usize = 24;
const MAX_CONDITIONS: usize = 24;

#[derive(Clone)]
pub(super) struct Linear {
    pub(super) first: Int,
    pub(super) slope: Int,
    /// What must hold for the formula to be right: that an integer which is extended does not wrap.
    pub(super) conditions: Vec<Below>,
}

impl Linear {
    fn fixed(first: Int) -> Self {
        Self { first, slope: Known(0), conditions: Vec::new() }
    }
}

/// What one comparison of every turn comes to before the loop.
pub(super) struct Hoisted {
    pub(super) conditions: Vec<Below>,
    pub(super) is_invariant: bool,
    /// Whether they fail only if it does, given that the loop runs.
    pub(super) is_exact: bool,
}

/// Reads the values of one loop, and builds in front of it.
pub(super) struct Evolution<'l> {
    pub(super) of: &'l Loop,
    values: FxHashMap<Value, Option<Linear>>,
    pub(super) turns: Option<Turns>,
}

impl<'l> Evolution<'l> {
    pub(super) fn new(b: &mut Builder<'_>, of: &'l Loop) -> Self {
        b.before(of.start);
        let mut evolution = Self { of, values: FxHashMap::default(), turns: None };
        evolution.turns = match of.counted(b.ctx) {
            Some(counted) => counted_turns(b, counted),
            None => evolution.tested_turns(b),
        };
        evolution.values.retain(|_, linear| linear.is_some());
        evolution
    }

    /// `number` before the loop, if it is the same on every turn.
    pub(super) fn invariant(&mut self, b: &mut Builder<'_>, number: Int) -> Option<Int> {
        let linear = self.read(b, number, 0)?;
        (linear.slope == Known(0) && linear.conditions.is_empty()).then_some(linear.first)
    }

    pub(super) fn hoist(&mut self, b: &mut Builder<'_>, below: &Below) -> Option<Hoisted> {
        let unless = match below.unless {
            Some(condition) => {
                let fixed = self.invariant(b, Int::Value(condition))?;
                Some(b.typed(fixed, b.type_of(condition)))
            }
            None => None,
        };
        let (limit, linear) = (self.invariant(b, below.limit)?, self.read(b, below.value, 0)?);
        let is_invariant = linear.slope == Known(0) && linear.conditions.is_empty();
        let (mut conditions, mut is_exact) = (vec![Below::new(linear.first, limit)], true);
        if let (false, Int::Value(value)) = (is_invariant, below.value) {
            let turns = self.turns.clone()?;
            is_exact = linear.conditions.is_empty() && turns.conditions.is_empty();
            conditions = self.stays_below(b, &linear, b.type_of(value), limit)?;
            conditions.extend(turns.conditions);
        }
        conditions.iter_mut().for_each(|one| one.unless = unless);
        Some(Hoisted { conditions, is_invariant, is_exact })
    }

    fn stays_below(
        &self,
        b: &mut Builder<'_>,
        linear: &Linear,
        ty: TypeHandle,
        limit: Int,
    ) -> Option<Vec<Below>> {
        let (last_turn, bits) = (self.turns.as_ref()?.last, width(b.ctx, &b.env.target, ty));
        if bits > b.word_width || linear.conditions.len() > MAX_CONDITIONS {
            return None;
        }
        let turns = b.cast(last_turn, ty, false);
        let moved = b.product(linear.slope, turns);
        let last = b.sum(linear.first, moved);
        let slope = b.cast(linear.slope, b.word, true);
        let negated = b.difference(Known(0), slope);
        let speed = b.max(slope, negated);
        let speed = b.binary::<arith::MaxUIOp>(speed, Known(1), |a, _| if a == 0 { 1 } else { a });
        let most = b.quotient(Known(largest(bits)), speed);
        let own =
            [Below::new(linear.first, limit), Below::new(last, limit), Below::new(last_turn, most)];
        Some([&linear.conditions[..], &own].concat())
    }

    pub(super) fn read(
        &mut self,
        b: &mut Builder<'_>,
        number: Int,
        depth: usize,
    ) -> Option<Linear> {
        let Some(value) = number.value().and_then(|value| b.int(value).value()) else {
            return Some(Linear::fixed(number.value().map_or(number, |value| b.int(value))));
        };
        if !self.of.defines(b.ctx, value) {
            return Some(Linear::fixed(number));
        }
        if let Some(known) = self.values.get(&value) {
            return known.clone();
        }
        // A variable's step must not be read in terms of the variable.
        self.values.insert(value, None);
        let linear = match value.defining_op() {
            _ if depth > MAX_DEPTH || Shape::of(b.ctx, b.type_of(value)).is_some() => None,
            Some(op) => self.read_op(b, op, depth + 1),
            None => self.read_variable(b, value, depth + 1),
        };
        self.values.insert(value, linear.clone());
        linear
    }

    fn read_variable(
        &mut self,
        b: &mut Builder<'_>,
        variable: Value,
        depth: usize,
    ) -> Option<Linear> {
        let (of, position) = (self.of, variable.find_index(b.ctx));
        let (first, mut next) = match of.latch {
            _ if variable.defining_block() != Some(of.header) => return None,
            Some(latch) => (
                loops::passed(b.ctx, (of.start, 0))[position],
                loops::passed(b.ctx, latch)[position],
            ),
            None if position == 0 => {
                let [first, slope] = [0, 2].map(|at| b.int(of.start.operand(b.ctx, at)));
                return Some(Linear { slope, ..Linear::fixed(first) });
            }
            None => {
                let end = of.header.deref(b.ctx).get_tail()?;
                (of.start.operand(b.ctx, BOUNDS + position - 1), end.operand(b.ctx, position - 1))
            }
        };
        let mut slope = Known(0);
        for _ in 0..MAX_DEPTH {
            if next == variable {
                return Some(Linear { slope, ..Linear::fixed(b.int(first)) });
            }
            let op = next.defining_op()?;
            let Arithmetic::Signed(operator @ (Operator::Add | Operator::Sub)) =
                Arithmetic::of(b.ctx, op)
            else {
                return None;
            };
            let mut steps = [1, 0].into_iter().take(if operator == Operator::Add { 2 } else { 1 });
            let (at, step) = steps.find_map(|at| {
                let operand = op.operand(b.ctx, at);
                let linear = self.read(b, Int::Value(operand), depth)?;
                (linear.slope == Known(0) && linear.conditions.is_empty())
                    .then_some((at, linear.first))
            })?;
            slope = if operator == Operator::Add {
                b.sum(slope, step)
            } else {
                b.difference(slope, step)
            };
            next = op.operand(b.ctx, 1 - at);
        }
        None
    }

    fn read_op(&mut self, b: &mut Builder<'_>, op: Ptr<Operation>, depth: usize) -> Option<Linear> {
        let arithmetic = Arithmetic::of(b.ctx, op);
        if !is_speculatable(b, op, arithmetic) {
            return None;
        }
        let operands = op.operands(b.ctx);
        let all: Vec<_> = operands
            .iter()
            .map(|&it| self.read(b, Int::Value(it), depth))
            .collect::<Option<_>>()?;
        let mut conditions: Vec<_> =
            all.iter().flat_map(|one| one.conditions.clone()).take(MAX_CONDITIONS + 1).collect();
        let ty = op.result_type(b.ctx);
        let [first, slope] = match (arithmetic, &all[..]) {
            _ if conditions.len() > MAX_CONDITIONS => return None,
            _ if all.iter().all(|one| one.slope == Known(0)) => {
                let mut mapping = IrMapping::new();
                for (&operand, one) in operands.iter().zip(&all) {
                    mapping.map_value(operand, b.typed(one.first, b.type_of(operand)));
                }
                let copy = calls::copy(b.ctx, op, &mut mapping);
                calls::forget(b.ctx, copy);
                [Int::Value(b.insert(copy).result(b.ctx)), Known(0)]
            }
            (Arithmetic::Signed(Operator::Add), [x, y]) => {
                [b.sum(x.first, y.first), b.sum(x.slope, y.slope)]
            }
            (Arithmetic::Signed(Operator::Sub), [x, y]) => {
                [b.difference(x.first, y.first), b.difference(x.slope, y.slope)]
            }
            (
                Arithmetic::Signed(Operator::Mul),
                [x, Linear { first, slope: Known(0), .. }]
                | [Linear { first, slope: Known(0), .. }, x],
            ) => [x.first, x.slope].map(|part| b.product(part, *first)),
            (Arithmetic::Signed(Operator::Shl), [x, Linear { first: Known(bits), .. }]) => {
                [x.first, x.slope].map(|part| b.product(part, Known(1 << *bits)))
            }
            // LLVM writes the sums of an unrolled loop so, where the low bits are clear.
            (
                Arithmetic::Signed(Operator::Or),
                [x, Linear { first: Known(low @ 1..256), slope: Known(0), .. }],
            ) => {
                for part in [x.first, x.slope] {
                    let mask =
                        Known((low.cast_unsigned() + 1).next_power_of_two().cast_signed() - 1);
                    let shared = b.binary::<arith::AndIOp>(part, mask, |a, b| a & b);
                    conditions.push(Below::new(shared, Known(1)));
                }
                [b.sum(x.first, Known(*low)), x.slope]
            }
            (Arithmetic::SignedCast | Arithmetic::UnsignedCast, [x]) => {
                let from = b.width_of(operands[0]);
                if from < width(b.ctx, &b.env.target, ty) {
                    conditions =
                        self.stays_below(b, x, b.type_of(operands[0]), Known(largest(from)))?;
                }
                [x.first, x.slope].map(|part| b.cast(part, ty, true))
            }
            _ => return None,
        };
        Some(Linear { first, slope, conditions })
    }
}

/// Whether `op` may run where it did not: it gives a defined value for any operands.
fn is_speculatable(b: &Builder<'_>, op: Ptr<Operation>, arithmetic: Arithmetic) -> bool {
    use Operator::*;
    let ctx = &*b.ctx;
    let right = || b.int(op.operand(ctx, 1));
    match arithmetic {
        _ if op.deref(ctx).get_num_results() != 1 => false,
        Arithmetic::Signed(operator) | Arithmetic::Unsigned(operator) => match operator {
            Div | FloorDiv | CeilDiv | Rem => matches!(right(), Known(1..)),
            Shl | Shr => {
                matches!(right(), Known(bits @ 0..63) if bits < i64::from(b.width_of(op.result(ctx))))
            }
            _ => true,
        },
        Arithmetic::Unknown => {
            Operation::is_op::<GetMetadataOp>(op, ctx)
                || Operation::is_op::<MetadataFieldOp>(op, ctx)
                || matches!(Role::of(ctx, op), Role::Integer(_)) && ir::blocks(ctx, op).is_empty()
        }
        _ => true,
    }
}
