//! Branches, and the merge instructions that stay flat.

use super::super::plan::case_width;
use super::super::stream::Instruction;
use super::Body;
use crate::dialect::constant::scalar;
use crate::dialect::flow::{
    self, BranchOp, ConditionalOp, LabelOp, LoopMergeOp, SelectionMergeOp, SwitchOp,
};
use crate::dialect::words::{Word, Words};
use crate::prelude::*;
use pliron_ptr_std::cf::pack_cases;
use tracel_rspirv::spirv::Op;

impl<'a> Body<'_, '_, 'a> {
    fn label_of(&mut self, at: usize) -> Word {
        let next = self.labels.len() as u32 + 1;
        Word(*self.labels.entry(at).or_insert(next))
    }

    pub(super) fn label(&mut self, at: usize) {
        let blocks = &self.plan.blocks;
        if blocks[at].owners.iter().any(|&header| blocks[header].height.is_none()) {
            let label = self.label_of(at);
            self.add(OpBuilder::new::<LabelOp>().set(self.reader.ctx, &flow::LABEL, label));
        }
    }

    pub(super) fn flat_merge(&mut self, at: usize, merge: Instruction<'a>) -> Result<()> {
        let mut op = if merge.op == Op::LoopMerge {
            OpBuilder::new::<LoopMergeOp>()
        } else {
            OpBuilder::new::<SelectionMergeOp>()
        };
        for (prop, &named) in [flow::LABEL, flow::CONTINUE].iter().zip(&self.plan.blocks[at].named)
        {
            let label = self.label_of(named);
            op.set(self.reader.ctx, prop, label);
        }
        self.control(&mut op, merge)?;
        self.add(&mut op);
        Ok(())
    }

    /// The values that the phis of `target` take when they are reached from `at`.
    pub(super) fn passed(&mut self, at: usize, target: usize) -> Result<Vec<Value>> {
        let from = self.plan.blocks[at].label.id;
        let each = self.plan.blocks[target].phis.iter().map(|phi| {
            let value = self.incoming.get(&(phi.id, from)).copied();
            let missing = || phi.place(error!("a phi has no value for the block %{from}"));
            self.value(value.ok_or_else(missing)?)
        });
        each.collect()
    }

    pub(super) fn branch(&mut self, at: usize) -> Result<()> {
        let block = &self.plan.blocks[at];
        let mut each = block.terminator;
        let mut op = match each.op {
            Op::Branch => OpBuilder::new::<BranchOp>(),
            Op::BranchConditional => OpBuilder::new::<ConditionalOp>(),
            _ => OpBuilder::new::<SwitchOp>(),
        };
        if each.op != Op::Branch {
            let (id, _) = (each.word()?, each.word()?);
            let chooser = self.value(id)?;
            let ctx = &*self.reader.ctx;
            op.operands(&[chooser]);
            if each.op == Op::Switch {
                let (width, mut cases) = (case_width(self.reader.stream, id)?, Vec::new());
                while !each.rest.is_empty() {
                    cases.push(scalar(ctx, chooser.get_type(ctx), each.bits(width)?));
                    each.word()?;
                }
                op.set_some(ctx, &flow::CASES, pack_cases(ctx, cases));
            } else if let [_, weights @ ..] = each.rest
                && !weights.is_empty()
            {
                op.set(ctx, &flow::WEIGHTS, Words(weights.to_vec()));
            }
        }
        for &target in &block.targets {
            let header = self.headers.get(&target).filter(|_| self.scope == Some(target)).copied();
            op.successor(header.unwrap_or(self.starts[target]), &self.passed(at, target)?);
        }
        self.add(&mut op);
        Ok(())
    }
}
