//! Reads where one pointer comes from.

use pliron::builtin::op_interfaces::BranchOpInterface;
use pliron_ptr::dialect::{FromPtrOp, ToPtrOp};
use pliron_ptr::effects::{MemoryAccess, SpaceCast};
use pliron_ptr::flow::{Index, Step};
use pliron_ptr::function::argument_facts;
use pliron_ptr::{fat, layout};

use super::calls::{CallGraph, Callers};
use super::extent::{Stated, promised};
use super::number::{Int, settled, size_of};
use super::provenance::{Cause, Joint, Merge, Own, Source};
use super::{Allocated, Failure};
use crate::memref::AllocPtrOp;
use crate::prelude::*;
use crate::range::{Arithmetic, inserted};
use crate::scf;

pub(super) struct Reader<'a> {
    pub(super) ctx: &'a Context,
    pub(super) target: &'a Target,
    pub(super) graph: &'a CallGraph,
    pub(super) failure: Failure,
    pub(super) merged: FxHashMap<Value, usize>,
    pub(super) merges: Vec<Merge>,
}

impl Reader<'_> {
    /// The positions of the function and of the parameter that `value` is.
    fn parameter(&self, value: Value) -> Option<(usize, usize)> {
        let block = value.defining_block()?;
        let function = self.graph.position(block.deref(self.ctx).get_parent_op(self.ctx)?)?;
        (self.graph.functions[function].op.entry(self.ctx, 0) == Some(block))
            .then(|| (function, value.find_index(self.ctx)))
    }

    pub(super) fn own(&self, value: Value) -> Own {
        if let Some(stated) = Stated::of(self.ctx, self.target, value) {
            return Own::Type(stated);
        }
        let bytes = self.parameter(value).and_then(|(function, position)| {
            let facts = argument_facts(self.ctx, self.graph.functions[function].op);
            promised(self.ctx, self.target, facts.get(position)?)
        });
        bytes.map_or(Own::Nothing, Own::Promised)
    }

    pub(super) fn source(&mut self, value: Value, own: &Own) -> Source {
        if let Some(&merge) = self.merged.get(&value) {
            return Source::Merge(merge);
        }
        let source = match value.defining_op() {
            Some(op) => self.of_result(value, op, own),
            None => self.of_argument(value),
        };
        source.unwrap_or(Source::Lost(Cause::Op))
    }

    fn merge(
        &mut self,
        joint: Joint,
        incoming: Vec<(Ptr<Operation>, Value)>,
        values: Vec<Value>,
    ) -> Option<Source> {
        // The lanes of a vector have windows only while they are offsets from one pointer.
        if Shape::of(self.ctx, ir::type_of(self.ctx, values[0])).is_some() {
            return None;
        }
        self.merged.extend(values.iter().map(|&value| (value, self.merges.len())));
        self.merges.push(Merge { joint, incoming, values });
        Some(Source::Merge(self.merges.len() - 1))
    }

    fn tie(&mut self, value: Value, op: Ptr<Operation>) -> Option<Source> {
        let ctx = self.ctx;
        let Role::Forward(ties) = Role::of(ctx, op) else { return None };
        let tie = ties.into_iter().find(|tie| tie.values.contains(&value))?;
        let incoming: Vec<_> =
            tie.sources.iter().map(|&(op, at)| (op, op.operand(ctx, at))).collect();
        if scf::is_structured(ctx, op) || scf::runs_once(ctx, op) {
            let values = tie.values.clone();
            return self.merge(Joint::Tie(tie), incoming, values);
        }
        let ty = ir::type_of(ctx, value);
        match incoming[..] {
            [(_, then), (_, otherwise)]
                if Arithmetic::of(ctx, op) == Arithmetic::Select
                    && Shape::of(ctx, ty).is_none() =>
            {
                Some(Source::Select([then, otherwise]))
            }
            [(_, only)]
                if ir::type_of(ctx, only) == ty
                    && !fat::is_fat(ctx, ty)
                    && op.deref(ctx).num_regions() == 0 =>
            {
                Some(Source::Same(only))
            }
            _ => None,
        }
    }

    fn of_argument(&mut self, value: Value) -> Option<Source> {
        let (ctx, block) = (self.ctx, value.defining_block()?);
        if let Some((function, position)) = self.parameter(value) {
            let node = &self.graph.functions[function];
            let is_copy = argument_facts(ctx, node.op)
                .get(position)
                .is_some_and(|facts| facts.attributes().contains("llvm.byval"));
            let lost = Source::Lost(Cause::Argument(function, position));
            if node.callers == Callers::Fixed || node.calls.is_empty() || is_copy {
                return Some(lost);
            }
            let incoming =
                node.calls.iter().map(|&(call, _)| (call, call.operand(ctx, position))).collect();
            return self.merge(Joint::Parameter(function, position), incoming, vec![value]);
        }
        let edges: Vec<_> =
            block.uses(ctx).iter().map(|edge| (edge.user_op(), edge.find_index(ctx))).collect();
        if edges.is_empty() {
            return self.tie(value, block.deref(ctx).get_parent_op(ctx)?);
        }
        let position = value.find_index(ctx);
        let passed = |&(op, successor): &(Ptr<Operation>, usize)| {
            let is_plain = matches!(Role::of(ctx, op), Role::Branch)
                && ir::implements::<dyn BranchOpInterface>(ctx, op);
            is_plain.then(|| {
                (op, op.operand(ctx, ir::successor_operands(ctx, op)[successor].start + position))
            })
        };
        let incoming = edges.iter().map(passed).collect::<Option<_>>()?;
        self.merge(Joint::Block(edges), incoming, vec![value])
    }

    fn of_result(&mut self, value: Value, op: Ptr<Operation>, own: &Own) -> Option<Source> {
        let (ctx, target) = (self.ctx, self.target);
        if op.deref(ctx).get_num_successors() > 0 {
            return None;
        }
        if Operation::is_op::<FromPtrOp>(op, ctx) {
            return Some(self.view(op.operand(ctx, 0), own));
        }
        if Operation::is_op::<ToPtrOp>(op, ctx) || model::of_op::<SpaceCast>(ctx, op).is_some() {
            return Some(Source::Same(op.operand(ctx, 0)));
        }
        let int = |index| match index {
            Index::Known(number) => Int::Known(number),
            Index::Value(value) => Int::of(ctx, target, value),
        };
        if Operation::is_op::<AllocPtrOp>(op, ctx) {
            return Some(Source::Heap(int(Index::Value(op.operand(ctx, 0)))));
        }
        let sized = |source: Option<Source>| source.unwrap_or(Source::Lost(Cause::Layout));
        Some(match Role::of(ctx, op) {
            Role::Forward(_) => return self.tie(value, op),
            Role::Offset(steps, _) => {
                let step = |step: &Step| match *step {
                    Step::Bytes(count) => Some((int(count), 1)),
                    Step::Elements(ty, count) => Some((int(count), size_of(ctx, target, ty)?)),
                    Step::Field(ty, position) => {
                        let offset = |target: &Target| {
                            layout::field_offsets(ctx, target, ty)?.get(position as usize).copied()
                        };
                        Some((Int::Known(1), settled(target, offset)?))
                    }
                    _ => None,
                };
                let steps = steps.iter().map(step).collect::<Option<_>>();
                sized(steps.map(|steps| Source::Offset(op.operand(ctx, 0), steps)))
            }
            Role::Derive if Shape::of(ctx, ir::type_of(ctx, value)).is_none() => {
                Source::Derived(op.operand(ctx, 0))
            }
            Role::Null | Role::Undefined => Source::Object(Int::Known(0), 1),
            Role::Stack(ty, Some(count), _) => {
                // The count has no sign.
                let count = match (int(count), count) {
                    (Int::Known(..0), Index::Value(value)) => Int::Value(value),
                    (count, _) => count,
                };
                sized(size_of(ctx, target, ty).map(|size| Source::Object(count, size)))
            }
            Role::Symbol => self.global(op),
            Role::Extract(path) => inserted(ctx, op.operand(ctx, 0), &path).map(Source::Same)?,
            Role::FromInteger => Source::Lost(Cause::Integer),
            Role::Call => match self
                .graph
                .callee(op)
                .filter(|&at| self.graph.functions[at].callers != Callers::Fixed)
            {
                Some(function) => {
                    let (node, position) = (&self.graph.functions[function], value.find_index(ctx));
                    let incoming =
                        node.returns.iter().map(|&end| (end, end.operand(ctx, position))).collect();
                    let values = node
                        .calls
                        .iter()
                        .map(|(call, _)| call.deref(ctx).get_result(position))
                        .collect();
                    return self.merge(Joint::Result(function, position), incoming, values);
                }
                None => Source::Lost(Cause::Call),
            },
            _ if model::of_op::<MemoryAccess>(ctx, op).is_some() => match own {
                Own::Type(stated) if self.failure != Failure::Stop && stated.has_fixed_size() => {
                    Source::Loaded
                }
                _ => Source::Lost(Cause::Memory),
            },
            _ => return None,
        })
    }

    fn global(&self, op: Ptr<Operation>) -> Source {
        let global = self.graph.symbols.resolve(self.ctx, op);
        let held = global
            .and_then(|global| (model::of_op::<Allocated>(self.ctx, global)?.0)(self.ctx, global));
        let address = op.result(self.ctx);
        let is_inside = |user, ty| {
            model::of_op::<MemoryAccess>(self.ctx, user).is_some_and(|model| {
                let [touched, size] = [(model.access)(self.ctx, user).ty, ty]
                    .map(|ty| size_of(self.ctx, self.target, ty));
                user.operand(self.ctx, model.pointer) == address && touched <= size
            })
        };
        let stays = |ty| address.uses(self.ctx).iter().all(|place| is_inside(place.user_op(), ty));
        let held = held.filter(|held| !held.may_go_on || stays(held.ty));
        match held.map(|it| (i64::try_from(it.count), size_of(self.ctx, self.target, it.ty))) {
            Some((Ok(count @ 1..), Some(size @ 1..))) => Source::Object(Int::Known(count), size),
            Some((_, None)) => Source::Lost(Cause::Layout),
            // Somebody else sizes an empty global: the linker, or a launch.
            _ => Source::Lost(Cause::Symbol),
        }
    }

    /// The source of a value that is made from the pointer `data`. One that surely lies inside its
    /// object needs no window of that object's.
    fn view(&mut self, data: Value, own: &Own) -> Source {
        let (ctx, Own::Type(stated)) = (self.ctx, own) else { return Source::Same(data) };
        let mut origin = data;
        while let Some(cast) =
            origin.defining_op().filter(|&op| model::of_op::<SpaceCast>(ctx, op).is_some())
        {
            origin = cast.operand(ctx, 0);
        }
        let Some(op) = origin.defining_op() else { return Source::Same(data) };
        if Operation::is_op::<ToPtrOp>(op, ctx) {
            let parent = op.operand(ctx, 0);
            let is_same = Stated::of(ctx, self.target, parent)
                .is_some_and(|other| stated.is_that_of(ctx, parent, &other));
            return Source::Same(if is_same { parent } else { data });
        }
        let is_object = matches!(Role::of(ctx, op), Role::Stack(..) | Role::Symbol);
        match is_object.then(|| self.of_result(origin, op, &Own::Nothing)).flatten() {
            Some(Source::Object(Int::Known(count), size))
                if stated.fixed_length().is_some_and(|length| {
                    Some(length) == count.unsigned_abs().checked_mul(size)
                }) =>
            {
                Source::Lost(Cause::Op)
            }
            _ => Source::Same(data),
        }
    }
}
