//! Merge instructions and branches.

use super::super::declarations::literal;
use super::super::rules::check_varying;
use super::{Body, Merge};
use crate::dialect::constant::bits_of;
use crate::dialect::flow::{self, BranchOp, ConditionalOp};
use crate::dialect::types::Kind;
use crate::dialect::words::words;
use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron::r#type::Typed;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{Result, bail};
use rustc_hash::FxHashMap;
use tracel_rspirv::spirv::Op;

impl Body<'_, '_> {
    pub(super) fn merge(&mut self, merge: &Merge) -> Result<()> {
        let labels: Vec<_> = merge.blocks.iter().map(|&block| self.label(block)).collect();
        let header = self.piece().label;
        self.structure.as_mut().map_or(Ok(()), |structure| structure.merge(header, &labels))?;
        self.code().add(merge.op, &[&labels, &merge.control])
    }

    pub(super) fn branch(&mut self, op: Ptr<Operation>, merge: Option<&Merge>) -> Result<()> {
        let (ctx, here) = (self.writer.ctx, self.piece().label);
        let (mut targets, mut detours, mut direct) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (block, passed) in op.deref(ctx).successors().zip(ir::successor_operands(ctx, op)) {
            let (label, passed) = (self.label(block), self.all(&op.operands_in(ctx, passed))?);
            if self.writer.is_shader {
                ir::arguments(ctx, block)
                    .iter()
                    .try_for_each(|phi| check_varying(ctx, phi.get_type(ctx)))?;
            }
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
        let code = match () {
            () if Operation::is_op::<BranchOp>(op, ctx) => Op::Branch,
            () if Operation::is_op::<ConditionalOp>(op, ctx) => Op::BranchConditional,
            () if Operation::is_op::<flow::SwitchOp>(op, ctx) => Op::Switch,
            () => bail!("has no place in a SPIR-V function"),
        };
        if let Some(merge) = merge.filter(|merge| merge.op == Op::LoopMerge || code != Op::Branch) {
            self.merge(merge)?;
        }
        if let Some(structure) = &mut self.structure {
            structure.branch(
                code,
                &targets,
                merge.is_some_and(|merge| merge.op == Op::SelectionMerge),
            )?;
        }
        if code == Op::Branch {
            self.code().add(Op::Branch, &[&targets])?;
        } else if code == Op::BranchConditional {
            let condition = self.value(op.operand(ctx, 0))?;
            self.code().add(
                Op::BranchConditional,
                &[&[condition], &targets, &words(ctx, op, &flow::WEIGHTS)],
            )?;
        } else {
            let (mut operands, kind) = (
                vec![self.value(op.operand(ctx, 0))?, targets[0]],
                Kind::expect(ctx, op.operand_type(ctx, 0))?,
            );
            for (case, &target) in flow::cases(ctx, op).iter().zip(&targets[1..]) {
                operands.extend(
                    literal(&kind, bits_of(ctx, &**case).unwrap_or(0)).into_iter().chain([target]),
                );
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
