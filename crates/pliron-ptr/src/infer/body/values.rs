//! The constraints of branches, casts, aggregates and calls.

use super::read::Reader;
use super::{Call, Constraint, Kind, Need, Origin};
use crate::flow::{Role, Tie, has_known_layout, is_flat};
use crate::prelude::*;

impl Reader<'_> {
    pub(super) fn tie(&mut self, tie: &Tie) {
        let Some((&first, others)) = tie.values.split_first() else { return };
        let to = self.define(first, Origin::Free);
        for &source in &tie.sources {
            let from = self.use_operand(source, Some(Need::Like(to.start)));
            for (from, to) in from.zip(to.clone()) {
                let kind = Kind::Copy { from, to };
                self.body.constraints.push(Constraint { op: source.0, kind });
            }
        }
        for &other in others {
            let same = self.define(other, Origin::Free);
            self.copy(to.clone(), same.clone());
            self.copy(same, to.clone());
        }
    }

    pub(super) fn branch(&mut self) {
        let (ctx, op) = (self.ctx, self.op);
        let successors: Vec<Ptr<BasicBlock>> = op.deref(ctx).successors().collect();
        for (block, operands) in successors.into_iter().zip(ir::successor_operands(ctx, op)) {
            for (operand, argument) in operands.zip(ir::arguments(ctx, block)) {
                self.tie(&Tie { sources: vec![(op, operand)], values: vec![argument] });
            }
        }
    }

    pub(super) fn cast(&mut self) {
        let (ctx, op) = (self.ctx, self.op);
        let (source, result) = (self.nodes(op.operand(ctx, 0)), self.nodes(op.result(ctx)));
        let (Some(from), Some(to)) = (source.clone().next(), result.clone().next()) else { return };
        let [own, other] = [to, from].map(|node| &self.body.nodes[node as usize]);
        let (origin, need) = if own.is_generic && other.is_generic {
            (Origin::Free, Need::Like(to))
        } else {
            (Origin::Fixed, Need::Cast(own.space))
        };
        self.set_origin(result, origin);
        self.use_operand((op, 0), Some(need));
        self.add(Kind::Cast { from, to });
    }

    /// Reads a cast from an integer, if that is a whole pointer which was just cast to it.
    pub(super) fn same_address(&mut self) {
        let (ctx, op, target) = (self.ctx, self.op, self.program.types.target);
        let integer = op.operand(ctx, 0);
        let is_cast = |&op: &Ptr<Operation>| matches!(Role::of(ctx, op), Role::ToInteger);
        let Some(first) = integer.defining_op().filter(is_cast) else { return };
        let (source, result) = (self.nodes(first.operand(ctx, 0)), self.nodes(op.result(ctx)));
        let Some((from, to)) = source.zip(result.clone()).next() else { return };
        let [source, own] = [from, to].map(|node| &self.body.nodes[node as usize]);
        let width = target.layout().pointer(own.space.number).width;
        let needed = if has_known_layout(target) { width } else { 64 };
        let ty = element_type(ctx, integer.get_type(ctx));
        let is_whole = integer_width(ctx, ty).map_or_else(
            || !has_known_layout(target) || target.index_width() >= needed,
            |width| width >= needed,
        );
        if is_whole && own.is_generic && (source.is_generic || is_flat(target, source.space.number))
        {
            self.set_origin(result, Origin::Fixed);
            self.add(Kind::SameAddress { from, to });
        }
    }

    /// Reads an op that puts an element into an aggregate, or else takes one out.
    pub(super) fn aggregate(&mut self, path: &[u32], inserts: bool) {
        let (ctx, op) = (self.ctx, self.op);
        let Some(part) = self.program.types.leaves_at(ctx, op.operand_type(ctx, 0), path) else {
            return;
        };
        let (whole, to) =
            (self.use_operand((op, 0), None), self.define(op.result(ctx), Origin::Fixed));
        let (start, end) = (whole.start + part.start, whole.start + part.end);
        if inserts {
            let element = self.use_operand((op, 1), Some(Need::Generic));
            let from = (whole.start..start).chain(element).chain(end..whole.end);
            from.zip(to).for_each(|(from, to)| self.add(Kind::Copy { from, to }));
        } else {
            self.copy(start..end, to);
        }
    }

    /// Reads a call, if it matches the signature of the function `name`.
    pub(super) fn call(&mut self, name: &Identifier) -> bool {
        let (ctx, op) = (self.ctx, self.op);
        let Some(callee) = self.program.function_named(name) else { return false };
        let function = self.program.function(callee);
        // A call of a function with no results may have one of a void type.
        let results =
            if function.results.is_empty() { Default::default() } else { op.results(ctx) };
        if ir::types_of(ctx, &op.operands(ctx)) != function.inputs
            || ir::types_of(ctx, &results) != function.results
        {
            return false;
        }
        let position = self.body.calls.len() as u32;
        let need = Some(Need::Argument(position));
        let arguments =
            (0..function.inputs.len()).map(|at| self.use_operand((op, at), need)).collect();
        let results = results.iter().map(|&result| self.define(result, Origin::Call)).collect();
        self.body.calls.push(Call { op, callee, arguments, results });
        self.add(Kind::Call(position));
        true
    }
}
