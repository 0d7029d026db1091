//! Merge instructions and branches.

use super::super::declarations::literal;

use super::{Body, Merge, opcode_of};
use crate::dialect::constant::bits_of;
use crate::dialect::flow;
use crate::dialect::types::Kind;
use crate::dialect::words::words;
use crate::prelude::*;

use tracel_rspirv::spirv::Op;

impl Body<'_, '_> {
    pub(super) fn merge(&mut self, merge: &Merge) -> Result<()> {
        let labels: Vec<_> = merge.blocks.iter().map(|&block| self.label(block)).collect();
        let header = self.current().label;
        self.structure.as_mut().map_or(Ok(()), |structure| structure.merge(header, &labels))?;
        self.code().add(merge.op, &[&labels, &merge.control])
    }

    pub(super) fn branch(&mut self, op: Ptr<Operation>, merge: Option<&Merge>) -> Result<()> {
        let (ctx, here) = (self.writer.ctx, self.current().label);
        let (mut targets, mut detours, mut direct) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (block, passed) in op.deref(ctx).successors().zip(ir::successor_operands(ctx, op)) {
            let (label, passed) = (self.label(block), self.all(&op.operands_in(ctx, passed))?);
            let edges = self.edges.entry(label).or_default();
            let first = *direct.entry(label).or_insert_with(|| {
                edges.push((here, passed.clone()));
                edges.len() - 1
            });
            if edges[first].1 == passed {
                targets.push(label);
                continue;
            }
            // A phi has one value for each predecessor, so this edge needs a block of its own.
            let detour = self.writer.id();
            edges.push((detour, passed));
            detours.push((detour, label));
            targets.push(detour);
        }
        let Some(code) = opcode_of(ctx, op) else { bail!("has no place in a SPIR-V function") };
        if let Some(merge) = merge.filter(|merge| merge.op == Op::LoopMerge || code != Op::Branch) {
            self.merge(merge)?;
        }
        if let Some(structure) = &mut self.structure {
            let is_selection = merge.is_some_and(|merge| merge.op == Op::SelectionMerge);
            structure.branch(code, &targets, is_selection)?;
        }
        if code == Op::Branch {
            self.code().add(Op::Branch, &[&targets])?;
        } else if code == Op::BranchConditional {
            let condition = self.value(op.operand(ctx, 0))?;
            let weights = words(ctx, op, &flow::WEIGHTS);
            self.code().add(code, &[&[condition], &targets, &weights])?;
        } else {
            let mut operands = vec![self.value(op.operand(ctx, 0))?, targets[0]];
            let kind = Kind::expect(ctx, op.operand_type(ctx, 0))?;
            for (case, &target) in flow::cases(ctx, op).iter().zip(&targets[1..]) {
                operands.extend(literal(&kind, bits_of(ctx, &**case).unwrap_or(0)));
                operands.push(target);
            }
            self.code().add(Op::Switch, &[&operands])?;
        }
        for (detour, target) in detours {
            self.start(detour, Vec::new())?;
            self.code().add(Op::Branch, &[&[target]])?;
        }
        Ok(())
    }
}
