//! Builds the window of each pointer, and passes it on wherever the pointer is passed.
//!
//! Each merge that has a window gets two more values, for the offset and the length. They come
//! first, so that the other windows follow from their operands' with no cycle; what is passed to
//! them comes last.

use pliron::builtin::op_interfaces::BranchOpInterface;
use pliron::op::op_cast;
use pliron_ptr::dialect::{self as ptr, Predicate};
use pliron_ptr::effects::MemoryAccess;
use pliron_ptr::function::ArgFacts;

use super::Footprint;
use super::build::Builder;
use super::calls::{self, CallGraph};
use super::extent::{bare, distance};
use super::number::Int::{self, Known};
use super::number::{Below, largest};
use super::provenance::{Joint, Merge, Own, Provenance, Source};
use super::signature::widen_signature;
use super::window::{Bytes, UNKNOWN, Window};
use crate::prelude::*;

/// How often lengths that a merge only passes on are looked for. Each round sees through a loop.
const ROUNDS: usize = 4;

#[derive(Default)]
pub(super) struct Windows {
    /// What a value has from its source.
    pub(super) inherited: FxHashMap<Value, Window>,
    /// The same, with the extent that it states itself.
    pub(super) whole: FxHashMap<Value, Window>,
    /// The offset and the length that go with each value of a merge.
    shadows: FxHashMap<Value, [Value; 2]>,
}

pub(super) fn build(
    b: &mut Builder<'_>,
    graph: &CallGraph,
    provenance: &Provenance,
) -> Result<Windows> {
    let mut windows = Windows::default();
    for merge in provenance.merges_with_windows() {
        for &value in &merge.values {
            let pair = [add_shadow(b, graph, merge, value)?, add_shadow(b, graph, merge, value)?];
            windows.shadows.insert(value, pair);
        }
        widen_signature(b, graph, merge);
    }
    let mut pending: Vec<_> = provenance.order.iter().rev().copied().collect();
    while let Some(&value) = pending.last() {
        let is_missing = |value: &Value| {
            provenance.state(*value).has_window && !windows.whole.contains_key(value)
        };
        let mut missing = provenance.nodes[&value].source.operands();
        missing.retain(is_missing);
        if missing.is_empty() || !is_missing(&value) {
            pending.pop();
            if is_missing(&value) {
                windows.define(b, provenance, value);
            }
        } else {
            pending.extend(missing);
        }
    }
    let passed: Vec<_> =
        provenance.merges_with_windows().map(|merge| (merge, windows.pass(b, merge))).collect();
    windows.see_through_lengths(b.ctx, &passed);
    Ok(windows)
}

fn add_shadow(
    b: &mut Builder<'_>,
    graph: &CallGraph,
    merge: &Merge,
    value: Value,
) -> Result<Value> {
    let ctx = &*b.ctx;
    if let Joint::Parameter(function, _) = merge.joint {
        return calls::push_parameter(
            ctx,
            graph.functions[function].function,
            b.word,
            ArgFacts::default(),
        );
    }
    if let Some(op) = value.defining_op() {
        let position = Operation::push_result(op, ctx, b.word);
        return Ok(op.deref(ctx).get_result(position));
    }
    let block = value.defining_block().expect("a value is a result or an argument");
    let position = BasicBlock::push_argument(block, ctx, b.word);
    Ok(block.deref(ctx).get_argument(position))
}

impl Windows {
    fn define(&mut self, b: &mut Builder<'_>, provenance: &Provenance, value: Value) {
        let node = &provenance.nodes[&value];
        b.after(value);
        let inherited = node.inherited.has_window.then(|| self.inherit(b, provenance, value));
        self.inherited.extend(inherited.clone().map(|window| (value, window)));
        let whole = match (&node.own, inherited) {
            (Own::Type(stated), Some(outer)) if stated.is_base() && outer.is_unknown.is_none() => {
                outer
            }
            (Own::Type(stated), Some(outer)) => {
                let view = stated.window(b, value);
                outer.narrowed(b, view)
            }
            (Own::Type(stated), None) => stated.window(b, value),
            (&Own::Promised(bytes), outer) => {
                let own = Window::new(Bytes::Fixed(bytes.into()));
                outer.map_or(own.clone(), |outer| outer.or(b, own))
            }
            (Own::Nothing, outer) => outer.expect("a value with a window has it from somewhere"),
        };
        self.whole.insert(value, whole);
    }

    fn inherit(&self, b: &mut Builder<'_>, provenance: &Provenance, value: Value) -> Window {
        let node = &provenance.nodes[&value];
        let may_be_unknown = node.inherited.loss.is_some();
        match (&node.source, &node.own) {
            (&Source::Object(count, size), _) => {
                let mut window = Window::new(Bytes::Fixed(0));
                let count = window.word(b, count, false);
                window.length = Bytes::new(count, size);
                // A slot whose size overflows is smaller than its count says.
                let most = Known(largest(b.word_width) / size.max(1).cast_signed());
                window.conditions.extend(count.value().map(|_| Below::new(count, most)));
                window
            }
            (&Source::Heap(bytes), _) => {
                let bytes = b.cast(bytes, b.word, false);
                unless_null(b, Window::new(Bytes::new(bytes, 1)), value)
            }
            (Source::Loaded, Own::Type(stated)) => {
                let (window, data) = (stated.window(b, value), bare(b, value));
                unless_null(b, window, data)
            }
            (Source::Offset(base, steps), _) => {
                let mut window = self.whole[base].clone();
                // `inbounds` is true of one step from the start to an access that has passed its check.
                let is_plain = |op| {
                    model::of_op::<MemoryAccess>(b.ctx, op)
                        .is_some_and(|it| op.operand(b.ctx, it.pointer) == value)
                        && model::of_op(b.ctx, op) != Some(&Footprint::Lanes)
                };
                if !matches!(window.offset, Bytes::Fixed(0))
                    || !value.uses(b.ctx).iter().all(|it| is_plain(it.user_op()))
                {
                    value.defining_op().inspect(|&op| calls::forget(b.ctx, op));
                }
                steps.iter().for_each(|&(count, unit)| window.advance(b, count, unit));
                window
            }
            (&Source::Derived(base), _) => {
                let (mut window, moved) = (self.whole[&base].clone(), distance(b, value, base));
                window.advance(b, moved, 1);
                window
            }
            (Source::Same(other), _) => self.whole[other].clone(),
            (Source::Select(both), _) => {
                let condition = value.defining_op().expect("a select is an op").operand(b.ctx, 0);
                let [then, otherwise] = both.map(|one| self.flat(b, one));
                let flat = [0, 1].map(|at| b.select(condition, then[at], otherwise[at]));
                Window::from_flat(b, flat, may_be_unknown)
            }
            _ => Window::from_flat(b, self.shadows[&value].map(Int::Value), may_be_unknown),
        }
    }

    fn flat(&self, b: &mut Builder<'_>, value: Value) -> [Int; 2] {
        self.whole.get(&value).map_or(UNKNOWN, |window| window.clone().flat(b))
    }

    /// Passes a window on each way into a merge, and gives their lengths.
    fn pass(&self, b: &mut Builder<'_>, merge: &Merge) -> Vec<Int> {
        let mut lengths = Vec::new();
        for (edge, &(op, value)) in merge.incoming.iter().enumerate() {
            b.before(op);
            let flat = self.flat(b, value);
            lengths.push(flat[1]);
            for number in flat {
                let passed = b.typed(number, b.word);
                match &merge.joint {
                    Joint::Parameter(..) => calls::push_argument(b.ctx, op, passed),
                    Joint::Block(edges) => add_successor_operand(b.ctx, edges[edge], passed),
                    Joint::Tie(_) | Joint::Result(..) => {
                        _ = Operation::push_operand(op, b.ctx, passed)
                    }
                }
            }
        }
        lengths
    }

    /// Where every way into a merge has one length, as in a loop that steps a pointer, uses that.
    fn see_through_lengths(&mut self, ctx: &Context, passed: &[(&Merge, Vec<Int>)]) {
        let mut same = FxHashMap::<Value, Int>::default();
        let resolve = |same: &FxHashMap<Value, Int>, length: Int| {
            let chain =
                std::iter::successors(Some(length), |length| same.get(&length.value()?).copied());
            chain.last().unwrap_or(length)
        };
        let local =
            passed.iter().filter(|row| matches!(row.0.joint, Joint::Tie(_) | Joint::Block(..)));
        for (merge, lengths) in std::iter::repeat_n(local, ROUNDS).flatten() {
            let own: Vec<_> = merge.values.iter().map(|value| self.shadows[value][1]).collect();
            let others = lengths.iter().map(|&length| resolve(&same, length));
            let mut others =
                others.filter(|length| length.value().is_none_or(|value| !own.contains(&value)));
            // What one region of an `scf.while` computes does not dominate the op's results.
            let is_outside = |length: &Int| match (length.value(), &merge.joint) {
                (Some(value), Joint::Tie(tie)) => !is_defined_in(ctx, value, tie.values[0]),
                _ => true,
            };
            if let Some(only) =
                others.next().filter(|&first| others.all(|it| it == first)).filter(is_outside)
                && !same.contains_key(&own[0])
            {
                for value in own {
                    only.value().inspect(|only| value.replace_all_uses_with(ctx, only));
                    same.insert(value, only);
                }
            }
        }
        for window in self.whole.values_mut().chain(self.inherited.values_mut()) {
            if let Bytes::Scaled(length, unit) = window.length {
                window.length = Bytes::new(resolve(&same, Int::Value(length)), unit);
            }
        }
    }
}

/// `window`, which holds nothing if `pointer` is null.
fn unless_null(b: &mut Builder<'_>, mut window: Window, pointer: Value) -> Window {
    let ty = b.type_of(pointer);
    let null = b.value(|ctx| ptr::ConstantOp::null(ctx, ty));
    let is_valid = b.value(|ctx| ptr::CmpOp::new(ctx, Predicate::Ne, pointer, null));
    window.conditions.push(Below::only_if(is_valid));
    window
}

/// Whether `value` is defined directly in a region of the op that `tied` belongs to.
fn is_defined_in(ctx: &Context, value: Value, tied: Value) -> bool {
    let around = |value: Value| value.get_parent_block(ctx)?.deref(ctx).get_parent_op(ctx);
    around(value) == tied.defining_op().or_else(|| around(tied))
}

pub(super) fn add_successor_operand(
    ctx: &mut Context,
    (op, successor): (Ptr<Operation>, usize),
    value: Value,
) {
    let branch = Operation::get_op_dyn(op, ctx);
    let branch =
        op_cast::<dyn BranchOpInterface>(branch.op_ref()).expect("the merge was read through this");
    branch.add_successor_operand(ctx, successor, value);
}
