//! The value that an id has where it is used.

use super::super::constants::Global;
use super::super::stream::{Id, at_word};
use super::{Body, Construct};
use crate::dialect::constant::ConstantOp;
use crate::dialect::globals::{self, AddressOfOp, ReferenceOfOp};
use crate::dialect::instruction::Row;
use crate::prelude::*;
use tracel_rspirv::spirv::Op;

impl Body<'_, '_, '_> {
    pub(in crate::binary::read) fn define(&mut self, id: Id, value: Value) {
        self.values.insert(id, (value, self.scope));
    }

    /// The value of `id` here. One from a region that has ended becomes a result of that region.
    pub(in crate::binary::read) fn value(&mut self, id: Id) -> Result<Value> {
        let (mut value, mut scope) = match self.values.get(&id) {
            Some(&known) => known,
            None => (self.materialize(id)?, None),
        };
        let ctx = &*self.reader.ctx;
        while let Some((header, &Construct { op, merge: Some(merge) })) =
            scope.and_then(|header| Some((header, self.constructs.get(&header)?)))
        {
            Operation::push_operand(merge, ctx, value);
            let position = Operation::push_result(op, ctx, value.get_type(ctx));
            (value, scope) = (op.deref(ctx).get_result(position), self.plan.blocks[header].parent);
        }
        self.values.insert(id, (value, scope));
        Ok(value)
    }

    /// Gives a module's constant or variable a value at the start of the function.
    fn materialize(&mut self, id: Id) -> Result<Value> {
        let reader = &mut *self.reader;
        let global = reader
            .globals
            .get(&id)
            .ok_or_else(|| error!("%{id} is no value that is defined before this"))?;
        let ty: TypeHandle = global.ty();
        let refer = |mut op: OpBuilder, prop| {
            let name = IdentifierAttr::new(reader.symbols[&id].clone());
            op.results(&[ty]).set(reader.ctx, prop, name);
            op
        };
        let op = match global {
            Global::Variable(_) => {
                refer(OpBuilder::new::<AddressOfOp>(), &globals::VARIABLE).build(reader.ctx)
            }
            Global::Special(_) => {
                refer(OpBuilder::new::<ReferenceOfOp>(), &globals::SPEC_CONSTANT).build(reader.ctx)
            }
            Global::Undefined(_) => Row::of(Op::Undef)
                .expect("the table has it")
                .start()
                .results(&[ty])
                .build(reader.ctx),
            _ => reader.attr(id).map(|value| ConstantOp::build(reader.ctx, value, ty))?,
        };
        op.deref_mut(reader.ctx).set_loc(at_word(reader.stream.definition(id)?.offset));
        match self.last_constant.replace(op) {
            Some(last) => op.insert_after(reader.ctx, last),
            None => op.insert_at_front(self.starts[0], reader.ctx),
        }
        Ok(op.result(reader.ctx))
    }
}
