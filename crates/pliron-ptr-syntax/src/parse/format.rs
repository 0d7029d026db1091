//! Reads an op by its format.

use pliron::builtin::op_interfaces::IsTerminatorInterface;

use super::{Operand, Parser};
use crate::prelude::*;
use crate::spec::format::{Element, Format, Item};
use crate::spec::rule::Rule;
use crate::spec::{Arity, append};

/// The operands of each group, until their types are read.
type Groups = SmallVec<[SmallVec<[Operand; 1]>; 4]>;

impl Parser<'_> {
    pub(super) fn formatted(&mut self, format: &Format, op: &mut OpBuilder) -> Result<()> {
        let mut groups = Groups::new();
        op.spec.operands.iter().for_each(|_| groups.push(SmallVec::new()));
        self.elements(&format.elements, op, &mut groups)?;
        self.empty_regions(op, op.spec.regions);
        // The successors' operands were added as they came, and belong after the op's own.
        let passed = (op.operands.len(), op.segments.len());
        for group in &groups {
            append(&mut op.operands, group.iter().map(|operand| operand.value));
            op.segments.push(group.len() as u32);
        }
        if passed.1 > 0 {
            op.operands.rotate_left(passed.0);
            op.segments.rotate_left(passed.1);
        }
        Ok(())
    }

    fn elements(
        &mut self,
        elements: &[Element],
        op: &mut OpBuilder,
        groups: &mut Groups,
    ) -> Result<()> {
        elements.iter().try_for_each(|element| self.item(&element.item, op, groups))
    }

    fn item(&mut self, item: &Item, op: &mut OpBuilder, groups: &mut Groups) -> Result<()> {
        match *item {
            Item::Punctuation(text) => self.expect(text)?,
            Item::Keyword(word) => self.expect_keyword(word)?,
            Item::Operands(group) => match op.spec.operands[group].arity {
                Arity::Many => groups[group] = self.operands()?.into(),
                Arity::One | Arity::Optional => groups[group].push(self.operand()?),
            },
            Item::Prop(prop) => {
                if !prop.parse(self, op)? && prop.codec.default().is_none() {
                    return Err(
                        self.expected(prop.codec.expectation().as_deref().unwrap_or(prop.name()))
                    );
                }
            }
            Item::OperandTypes(group) => {
                for (position, &operand) in groups[group].iter().enumerate() {
                    if position > 0 {
                        self.expect(",")?;
                    }
                    let ty = self.type_under(&op.spec.operands[group].rule)?;
                    self.typed_as(operand, ty)?;
                }
            }
            Item::ResultTypes(group) if op.spec.results[group].many => {
                op.results = self.separated(Self::ty)?
            }
            Item::ResultTypes(group) => {
                op.results(&[self.type_under(&op.spec.results[group].rule)?]);
            }
            Item::Signature(group) => {
                let (inputs, results) = self.function_type()?;
                self.all_typed_as(&groups[group], &inputs)?;
                op.results = results;
            }
            Item::Successor(_) => self.successor(op)?,
            Item::AttrDict => self.attr_dict(op)?,
            Item::AttrDictWithKeyword => self.attr_dict_with_keyword(op)?,
            Item::Region(position) => {
                self.empty_regions(op, position);
                self.terminated_region(op)?;
            }
            Item::Optional(elements) => _ = self.optional(elements, op, groups)?,
            Item::AnyOrder(choices) => {
                let mut left: SmallVec<[_; 4]> = choices.iter().collect();
                let mut next = 0;
                while next < left.len() {
                    if self.optional(left[next], op, groups)? {
                        left.remove(core::mem::take(&mut next));
                    } else {
                        next += 1;
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives `op` the regions before `count` that optional groups have left out.
    fn empty_regions(&mut self, op: &mut OpBuilder, count: usize) {
        while op.regions.len() < count {
            self.empty_region(op);
        }
    }

    /// Reads a region, and adds the terminator that its text may leave out.
    fn terminated_region(&mut self, op: &mut OpBuilder) -> Result<()> {
        let Some(terminator) = op.spec.terminator else { return self.region(op, &[]) };
        let here = self.location_at(self.offset());
        self.plain_region(op, &[])?;
        let last_block = op.regions.last().and_then(|region| region.deref(self.ctx).get_tail());
        let Some(block) = last_block else { return Ok(()) };
        let last = block.deref(self.ctx).get_tail();
        if !last.is_some_and(|last| ir::implements::<dyn IsTerminatorInterface>(self.ctx, last)) {
            let mut implicit = OpBuilder::from_spec(terminator());
            implicit.segments.resize(terminator().operands.len(), 0);
            let implicit = implicit.build(self.ctx);
            implicit.deref_mut(self.ctx).set_loc(here);
            implicit.insert_at_back(block, self.ctx);
        }
        Ok(())
    }

    /// Reads `elements` if the first of them comes next.
    fn optional(
        &mut self,
        elements: &[Element],
        op: &mut OpBuilder,
        groups: &mut Groups,
    ) -> Result<bool> {
        let (present, rest) = match elements[0].item {
            Item::Punctuation(text) => (self.eat(text), &elements[1..]),
            Item::Keyword(word) => (self.eat_keyword(word), &elements[1..]),
            Item::Prop(prop) => (prop.parse(self, op)?, &elements[1..]),
            _ => (self.peek() == b'%', elements),
        };
        if present {
            self.elements(rest, op, groups)?;
        }
        Ok(present)
    }

    fn type_under(&mut self, rule: &Rule) -> Result<TypeHandle> {
        match rule.short_form {
            Some(name) if self.at("<") => self.type_body(name),
            _ => self.ty(),
        }
    }
}
