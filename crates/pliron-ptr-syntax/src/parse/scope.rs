//! The names of values and blocks.

use pliron::builtin::ops::ForwardRefOp;
use pliron::builtin::types::UnitType;

use super::Parser;
use crate::ErrorKind::{Redefined, Undefined};
use crate::prelude::*;

/// A value that the text uses.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// The value. For one that is defined further down, this is a stand-in until then.
    pub value: Value,
    offset: usize,
    is_forward: bool,
}

/// Most functions have no more values, and so never grow their table.
const USUAL_VALUES: usize = 200;

/// A name, and which of the results of that name.
type Key<'a> = (&'a str, u32);

/// What is known inside one op that is isolated from above.
#[derive(Default)]
pub(super) struct Scope<'a> {
    values: FxHashMap<Key<'a>, Value>,
    /// The keys of `values`, oldest first, so that a region's can be forgotten at its end.
    order: Vec<Key<'a>>,
    /// The stand-in and first use of each value that is not defined yet.
    pending: FxHashMap<Key<'a>, (Value, usize)>,
    /// Stand-ins with their values. An op that is still being read may hold one, so they are
    /// replaced at the end.
    resolved: Vec<(Value, Value)>,
    /// The blocks of the innermost region, each with its first use until it is defined.
    blocks: FxHashMap<&'a str, (Ptr<BasicBlock>, Option<usize>)>,
}

impl<'a> Parser<'a> {
    /// Reads the use of a value.
    pub fn operand(&mut self) -> Result<Operand> {
        let offset = self.position;
        let name = self.sigil_name(b'%', "a value, such as `%name`")?;
        let key = (name, if self.touches("#") && self.eat("#") { self.integer()? } else { 0 });
        if let Some(&value) = self.scope.values.get(&key) {
            return Ok(Operand { value, offset, is_forward: false });
        }
        let ctx = &mut *self.ctx;
        let pending = self
            .scope
            .pending
            .entry(key)
            .or_insert_with(|| (ForwardRefOp::new(ctx).get_operation().result(ctx), offset));
        Ok(Operand { value: pending.0, offset, is_forward: true })
    }

    /// Reads any number of values with commas between.
    pub fn operands(&mut self) -> Result<Vec<Operand>> {
        if self.peek() == b'%' { self.separated(Self::operand) } else { Ok(Vec::new()) }
    }

    /// The value of `operand`, which the text says is of type `ty`.
    pub fn typed_as(&mut self, operand: Operand, ty: TypeHandle) -> Result<Value> {
        let actual = ir::type_of(self.ctx, operand.value);
        if operand.is_forward && ir::is::<UnitType>(self.ctx, actual) {
            operand.value.set_type(self.ctx, ty);
        } else if actual != ty {
            return Err(self.mismatch(operand.offset, ty, actual));
        }
        Ok(operand.value)
    }

    /// [`typed_as`](Self::typed_as) for a list whose types were just read.
    pub fn all_typed_as(&mut self, operands: &[Operand], types: &[TypeHandle]) -> Result<Values> {
        if operands.len() != types.len() {
            let offset = operands.first().map_or(self.previous_end, |first| first.offset);
            return Err(self.error_at(
                offset,
                format!("{} operands are given {} types", operands.len(), types.len()),
            ));
        }
        operands.iter().zip(types).map(|(&operand, &ty)| self.typed_as(operand, ty)).collect()
    }

    /// Reads `%a, %b : type, type`, or nothing.
    pub fn operands_with_types(&mut self) -> Result<Values> {
        let operands = self.operands()?;
        if operands.is_empty() {
            return Ok(Values::new());
        }
        self.expect(":")?;
        let types = self.separated(Self::ty)?;
        self.all_typed_as(&operands, &types)
    }

    fn mismatch(&self, offset: usize, stated: TypeHandle, actual: TypeHandle) -> crate::Diagnostic {
        self.error_at(
            offset,
            format!(
                "this value is used as {}, but is of type {}",
                show(self.ctx, stated),
                show(self.ctx, actual)
            ),
        )
    }

    pub(super) fn define_value(&mut self, key: Key<'a>, offset: usize, value: Value) -> Result<()> {
        if self.scope.values.insert(key, value).is_some() {
            return Err(self.place(offset, Redefined(key.0.into())).about("the value"));
        }
        self.scope.order.push(key);
        if !self.scope.pending.is_empty()
            && let Some((stand_in, first_use)) = self.scope.pending.remove(&key)
        {
            let (stated, actual) = (stand_in.get_type(self.ctx), value.get_type(self.ctx));
            if stated != actual && !ir::is::<UnitType>(self.ctx, stated) {
                return Err(self.mismatch(first_use, stated, actual));
            }
            self.scope.resolved.push((stand_in, value));
        }
        Ok(())
    }

    /// Reads the use of a block.
    pub(super) fn block_use(&mut self) -> Result<Ptr<BasicBlock>> {
        let offset = self.position;
        let name = self.sigil_name(b'^', "a block, such as `^name`")?;
        let ctx = &mut *self.ctx;
        Ok(self
            .scope
            .blocks
            .entry(name)
            .or_insert_with(|| (BasicBlock::new(ctx, None, Vec::new()), Some(offset)))
            .0)
    }

    /// Reads the label that starts a block.
    pub(super) fn block_label(&mut self) -> Result<Ptr<BasicBlock>> {
        let offset = self.position;
        let block = self.block_use()?;
        let name = &self.text[offset..self.previous_end];
        match self.scope.blocks.get_mut(name).and_then(|(_, first_use)| first_use.take()) {
            Some(_) => Ok(block),
            None => Err(self.place(offset, Redefined(name.into())).about("the block")),
        }
    }

    /// Runs `read` with the names of a new region.
    pub(super) fn in_region(
        &mut self,
        isolated: bool,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer_scope = isolated.then(|| core::mem::take(&mut self.scope));
        if isolated {
            self.scope.values.reserve(USUAL_VALUES);
        }
        let (outer_blocks, outer_values) =
            (core::mem::take(&mut self.scope.blocks), self.scope.order.len());
        self.nested(read)?;
        let blocks = core::mem::replace(&mut self.scope.blocks, outer_blocks);
        if let Some((offset, name)) =
            blocks.iter().filter_map(|(name, (_, first_use))| Some(((*first_use)?, name))).min()
        {
            return Err(self.place(offset, Undefined(name.to_string())).about("the block"));
        }
        let Some(outer_scope) = outer_scope else {
            for key in self.scope.order.drain(outer_values..) {
                self.scope.values.remove(&key);
            }
            return Ok(());
        };
        let scope = core::mem::replace(&mut self.scope, outer_scope);
        if let Some((offset, (name, position))) =
            scope.pending.iter().map(|(key, (_, first_use))| (*first_use, *key)).min()
        {
            let position = if position > 0 { format!("#{position}") } else { String::new() };
            return Err(self
                .place(offset, Undefined(format!("{name}{position}")))
                .about("the value"));
        }
        for (stand_in, value) in scope.resolved {
            stand_in.replace_all_uses_with(self.ctx, &value);
            Operation::erase(stand_in.defining_op().expect("a stand-in is a result"), self.ctx);
        }
        Ok(())
    }
}
