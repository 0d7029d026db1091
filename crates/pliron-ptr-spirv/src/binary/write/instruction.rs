//! The ops of a function other than its control flow.

use tracel_rspirv::grammar::{OperandKind, OperandQuantifier};
use tracel_rspirv::spirv::{MemoryAccess, Op, StorageClass};

use super::Id;
use super::blocks::{Body, opcode_of};
use crate::binary::limits::LOCAL_VARIABLES;
use crate::dialect::constant::ConstantOp;
use crate::dialect::decoration::complete_aliasing;
use crate::dialect::function::{CALLEE, CallOp, VariableOp};
use crate::dialect::globals::{AddressOfOp, ReferenceOfOp, SPEC_CONSTANT, VARIABLE};
use crate::dialect::instruction::Row;
use crate::dialect::module::referent;
use crate::dialect::semantics;
use crate::dialect::types::PointerType;
use crate::dialect::words::{Word, word, words};
use crate::prelude::*;

impl Body<'_, '_> {
    pub(super) fn op(&mut self, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.writer.ctx;
        let (operands, result) = (self.all(&op.operands(ctx))?, op.results(ctx).first().copied());
        let ty = op.deref(ctx).result_types().next();
        let id = if let Some(row) = model::of_op::<Row>(ctx, op) {
            self.instruction(op, row, &operands, ty)?
        } else if Operation::is_op::<ConstantOp>(op, ctx) {
            Some(self.writer.constant(&ConstantOp::value(ctx, op)?, op.result_type(ctx), false)?)
        } else if Operation::is_op::<AddressOfOp>(op, ctx) {
            Some(self.writer.symbol(&referent(ctx, op, &VARIABLE))?)
        } else if Operation::is_op::<ReferenceOfOp>(op, ctx) {
            Some(self.writer.symbol(&referent(ctx, op, &SPEC_CONSTANT))?)
        } else if Operation::is_op::<VariableOp>(op, ctx) {
            Some(self.variable(op, &operands)?)
        } else if Operation::is_op::<CallOp>(op, ctx) {
            let (ty, id) = (self.writer.result_type(ty)?, self.writer.id());
            let start = [ty, id, self.writer.symbol(&referent(ctx, op, &CALLEE))?];
            self.code().add(Op::FunctionCall, &[&start, &operands])?;
            Some(id)
        } else {
            let Some(code) = opcode_of(ctx, op) else { bail!("has no place in a SPIR-V function") };
            self.code().add(code, &[&operands])?;
            None
        };
        self.values.extend(result.zip(id));
        self.writer.attributes(op, id).map(drop)
    }

    fn variable(&mut self, op: Ptr<Operation>, initializer: &[Id]) -> Result<Id> {
        let (ctx, ty) = (self.writer.ctx, op.result_type(self.writer.ctx));
        let is_constant = |op| {
            Operation::is_op::<ConstantOp>(op, ctx)
                || Operation::is_op::<ReferenceOfOp>(op, ctx)
                || Operation::is_op::<AddressOfOp>(op, ctx)
        };
        ensure!(
            op.operands(ctx).iter().all(|value| value.defining_op().is_some_and(is_constant)),
            "must start as a constant or a global variable"
        );
        self.variable_count += 1;
        if self.variable_count > LOCAL_VARIABLES {
            return Err(error!(
                "is past SPIR-V's limit of {LOCAL_VARIABLES} variables in a function"
            )
            .of_kind(ErrorKind::Limit(LOCAL_VARIABLES as u64)));
        }
        let (ty_id, id) = (self.writer.ty(ty)?, self.writer.id());
        let mut decorations = self.writer.attributes(op, Some(id))?;
        complete_aliasing(ctx, ty, &mut decorations, false);
        self.writer.decorate(id, &decorations)?;
        self.variables
            .add(Op::Variable, &[&[ty_id, id, StorageClass::Function as u32], initializer])
            .map(|()| id)
    }

    /// Follows the grammar, which takes the op's operands and its properties in their order.
    fn instruction(
        &mut self,
        op: Ptr<Operation>,
        row: &Row,
        operands: &[Id],
        ty: Option<TypeHandle>,
    ) -> Result<Option<Id>> {
        let (ctx, grammar) = (self.writer.ctx, row.grammar());
        let (mut code, mut out) = (grammar.opcode, Vec::new());
        if let Some(ty) = ty {
            out.extend([self.writer.ty(ty)?, self.writer.id()]);
        }
        let id = out.get(1).copied();
        if let Some(number) = row.extended() {
            let glsl = self.writer.glsl.unwrap_or_else(|| self.writer.id());
            self.writer.glsl = Some(glsl);
            return self.code().add(code, &[&out, &[glsl, number], operands]).map(|()| id);
        }

        // Two structs of a binary that differ in nothing are one type here.
        if code == Op::CopyLogical && ty == Some(op.operand_type(ctx, 0)) {
            code = Op::CopyObject;
        }
        let (mut operands, mut props) = (operands.iter(), row.shape.props.iter());
        for slot in grammar.operands {
            let mut prop = || props.next().expect("a shape has a property for each immediate");
            match (slot.kind, slot.quantifier) {
                (OperandKind::IdResultType | OperandKind::IdResult, _) => {}
                (OperandKind::IdRef, OperandQuantifier::One) => out.extend(operands.next()),
                (OperandKind::IdRef, _) => out.extend(operands.by_ref()),
                (OperandKind::IdScope, _) => {
                    out.push(self.writer.word_constant(word(ctx, op, prop()))?)
                }
                (OperandKind::IdMemorySemantics, _) => {
                    let semantics = semantics::completed(ctx, op, word(ctx, op, prop()));
                    out.push(self.writer.word_constant(semantics.bits())?)
                }
                (OperandKind::MemoryAccess, _) => {
                    self.memory_operands(op, row.shape.props.as_chunks().0, &mut out)?;
                    break;
                }
                (_, OperandQuantifier::One) => out.push(word(ctx, op, prop())),
                _ => out.extend(words(ctx, op, prop())),
            }
        }
        self.code().add(code, &[&out]).map(|()| id)
    }

    /// A copy has one for its target and one for its source, or else the first is for both.
    fn memory_operands(
        &mut self,
        op: Ptr<Operation>,
        all: &[[Prop; 3]],
        out: &mut Vec<u32>,
    ) -> Result<()> {
        let ctx = self.writer.ctx;
        let pointers = ir::types_of(ctx, &op.operands(ctx)[..all.len()]);
        let count = if all.len() == 2 && all[1][0].is_set(ctx, op) { 2 } else { 1 };
        for ([mask, alignment, scope], pointers) in
            all.iter().zip(pointers.chunks(all.len() / count))
        {
            let physical = pointers
                .iter()
                .filter_map(|&ty| PointerType::of(ctx, ty))
                .find(|pointer| pointer.is_physical());
            let needed = physical.map(|pointer| self.writer.widths.alignment(ctx, pointer.pointee));
            let alignment = alignment.get(ctx, op).map(|Word(bytes)| bytes).or(needed);
            let mask = word(ctx, op, mask) | alignment.map_or(0, |_| MemoryAccess::ALIGNED.bits());
            if mask != 0 || count == 2 {
                let scope = scope
                    .get(ctx, op)
                    .map(|Word(scope)| self.writer.word_constant(scope))
                    .transpose()?;
                out.extend([mask].into_iter().chain(alignment).chain(scope));
            }
        }
        Ok(())
    }
}
