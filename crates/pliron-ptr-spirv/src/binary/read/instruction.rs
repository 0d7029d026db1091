//! The instructions of a function other than its control flow.

use tracel_rspirv::grammar::{OperandKind, OperandQuantifier};
use tracel_rspirv::spirv::{GLOp, MemoryAccess, Op, StorageClass};

use super::body::Body;
use super::stream::Instruction;
use crate::binary::GLSL;
use crate::dialect::function::{
    CALLEE, CallOp, ReturnOp, ReturnValueOp, UnreachableOp, VariableOp,
};
use crate::dialect::instruction::Row;
use crate::dialect::shapes::Signs;
use crate::dialect::types::Kind;
use crate::dialect::words::{Word, Words};
use crate::prelude::*;

impl<'a> Body<'_, '_, 'a> {
    pub(super) fn instruction(&mut self, mut each: Instruction<'a>) -> Result<()> {
        let (mut operands, mut signs) = (Vec::new(), Signs::AsTheyAre);
        let mut op = match each.op {
            Op::Return => OpBuilder::new::<ReturnOp>(),
            Op::ReturnValue => OpBuilder::new::<ReturnValueOp>(),
            Op::Unreachable => OpBuilder::new::<UnreachableOp>(),
            Op::Variable => {
                ensure!(
                    each.word()? == StorageClass::Function as u32,
                    "a function's variable must be in the storage class Function"
                );
                OpBuilder::new::<VariableOp>()
            }
            Op::FunctionCall => {
                let (callee, mut op) = (each.word()?, OpBuilder::new::<CallOp>());
                ensure!(
                    self.reader.stream.definition(callee)?.op == Op::Function,
                    "%{callee} is no function"
                );
                let callee = IdentifierAttr::new(self.reader.symbol(callee));
                op.set(self.reader.ctx, &CALLEE, callee);
                op
            }
            _ => {
                let row = self.row(&mut each)?;
                signs = row.shape.signs;
                self.by_grammar(&mut each, row, &mut operands)?
            }
        };
        each.rest.iter().try_for_each(|&id| self.value(id).map(|value| operands.push(value)))?;
        let ty = match each.id {
            0 => None,
            _ if each.op == Op::FunctionCall => self.reader.result_type(each.ty)?,
            _ => Some(self.reader.ty(each.ty)?),
        };
        let (count, wanted) = match signs {
            Signs::AsTheyAre => (0, None),
            Signs::LikeResult(count) => (count, ty),
            Signs::Alike => {
                (operands.len(), operands.first().map(|first| first.get_type(self.reader.ctx)))
            }
        };
        for (operand, wanted) in operands.iter_mut().take(count).zip(wanted.into_iter().cycle()) {
            *operand = self.with_sign(*operand, wanted);
        }
        let op = self.add(op.group(&operands).results(ty.as_slice()));
        if ty.is_some() {
            self.define(each.id, op.result(self.reader.ctx));
        }
        self.reader.notes.put_on(self.reader.ctx, each.id, op)
    }

    fn row(&self, each: &mut Instruction<'a>) -> Result<&'static Row> {
        if each.op != Op::ExtInst {
            return Row::of(each.op).ok_or_else(|| each.not_covered());
        }
        let set = self.reader.set_name(each.word()?)?;
        ensure!(set == GLSL, "the extended instructions of {set:?} are not covered");
        let op = each.choice("instruction of GLSL.std.450", GLOp::from_u32)?;
        Row::of(op).ok_or_else(|| error!("the instruction {op:?} of {GLSL} is not covered"))
    }

    /// Reads the immediates and the operands before them. The ids after the last are left.
    fn by_grammar(
        &mut self,
        each: &mut Instruction<'a>,
        row: &Row,
        operands: &mut Vec<Value>,
    ) -> Result<OpBuilder> {
        let (mut op, mut props) = (row.start(), row.shape.props);
        for slot in row.grammar().operands {
            let Some(prop) = props.first() else { break };
            let (word, used) = match (slot.kind, slot.quantifier) {
                (OperandKind::IdResultType | OperandKind::IdResult, _) => continue,
                (OperandKind::IdRef, _) => {
                    operands.push(self.value(each.word()?)?);
                    continue;
                }
                (OperandKind::MemoryAccess, _) => (self.memory_operand(each, &mut op, props)?, 3),
                (OperandKind::IdScope | OperandKind::IdMemorySemantics, _) => {
                    (Some(self.reader.word_constant(each.word()?)?), 1)
                }
                (_, OperandQuantifier::One) => (Some(each.word()?), 1),
                _ => {
                    op.set(self.reader.ctx, prop, Words(std::mem::take(&mut each.rest).to_vec()));
                    break;
                }
            };
            op.set_some(self.reader.ctx, prop, word.map(Word));
            props = &props[used..];
        }
        Ok(op)
    }

    /// Sets what follows the mask, and gives the mask.
    fn memory_operand(
        &self,
        each: &mut Instruction<'a>,
        op: &mut OpBuilder,
        props: &[Prop],
    ) -> Result<Option<u32>> {
        let Some(mut mask) = each.optional().map(MemoryAccess::from_bits_retain) else {
            return Ok(None);
        };
        if mask.contains(MemoryAccess::ALIGNED) {
            // glslang writes 0 where it has lost track of the alignment.
            match each.word()? {
                0 => mask.remove(MemoryAccess::ALIGNED),
                bytes => _ = op.set(self.reader.ctx, &props[1], Word(bytes)),
            }
        }
        if mask
            .intersects(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE)
        {
            op.set(self.reader.ctx, &props[2], Word(self.reader.word_constant(each.word()?)?));
        }
        Ok(Some(mask.bits()))
    }

    fn with_sign(&mut self, value: Value, wanted: TypeHandle) -> Value {
        let (ctx, ty) = (&*self.reader.ctx, value.get_type(self.reader.ctx));
        let is_integer = |ty| matches!(Kind::of_lane(ctx, ty), Some(Kind::Int { .. }));
        if ty == wanted || !is_integer(ty) || !is_integer(wanted) {
            return value;
        }
        let mut cast = Row::of(Op::Bitcast).expect("the table has it").start();
        self.add(cast.group(&[value]).results(&[wanted])).result(self.reader.ctx)
    }
}
