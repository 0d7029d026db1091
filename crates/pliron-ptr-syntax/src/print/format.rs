//! Writes an op by its format.

use super::{Printer, visible_results};
use crate::prelude::*;
use crate::spec::format::{Element, Format, Item};

/// An op with its operands sorted into their groups, then its successors'.
struct Grouped<'f> {
    format: &'f Format,
    spec: &'f OpSpec,
    op: Ptr<Operation>,
    groups: SmallVec<[Values; 3]>,
}

impl Printer<'_> {
    pub(super) fn formatted(&mut self, format: &Format, spec: &OpSpec, op: Ptr<Operation>) {
        let segments = spec
            .segments(&op.deref(self.ctx))
            .expect("only a verified op is written in its custom form");
        let groups =
            ir::ranges(segments.into_iter()).map(|range| op.operands_in(self.ctx, range)).collect();
        self.elements(&format.elements, &Grouped { format, spec, op, groups }, None);
    }

    /// Whether `item` has something to say besides its literals.
    fn is_set(&self, item: &Item, op: &Grouped<'_>) -> bool {
        match item {
            Item::Operands(group) => !op.groups[*group].is_empty(),
            Item::Prop(prop) => {
                prop.with(self.ctx, op.op, |value| prop.is_shown(value)) == Some(true)
            }
            Item::ResultTypes(_) => !visible_results(self.ctx, op.op).is_empty(),
            Item::Region(position) => op.op.entry(self.ctx, *position).is_some(),
            Item::Optional(elements) => {
                elements.iter().any(|element| self.is_set(&element.item, op))
            }
            _ => false,
        }
    }

    /// The first element of a group takes `group_space`, the space before the group, for its own.
    fn elements(&mut self, elements: &[Element], op: &Grouped<'_>, mut group_space: Option<bool>) {
        let ctx = self.ctx;
        for element in elements {
            let has_space = group_space.take().unwrap_or(element.space_before);
            let space = if has_space { " " } else { "" };
            match element.item {
                Item::Punctuation(text) | Item::Keyword(text) => self.text(space).text(text),
                Item::Operands(group) if op.groups[group].is_empty() => self,
                Item::Operands(group) => self.text(space).values(&op.groups[group]),
                Item::Prop(prop) => self.prop(space, prop, op.op),
                Item::OperandTypes(group) => {
                    self.text(space).separated(&op.groups[group], |p, value| {
                        p.ty(pliron::r#type::Typed::get_type(value, ctx))
                    })
                }
                Item::ResultTypes(group) if op.spec.results[group].many => {
                    self.text(space).types(&ir::types_of(ctx, &op.op.results(ctx)))
                }
                Item::ResultTypes(group) => self.text(space).ty(op.op.deref(ctx).get_type(group)),
                Item::Signature(group) => self.text(space).function_type(
                    &ir::types_of(ctx, &op.groups[group]),
                    &ir::types_of(ctx, &visible_results(ctx, op.op)),
                ),
                Item::Successor(position) => self.text(space).successor(
                    op.op.deref(ctx).get_successor(position),
                    &op.groups[op.spec.operands.len() + position],
                ),
                Item::AttrDict => self.attr_dict(op.op, &op.format.inline),
                Item::AttrDictWithKeyword => self.attr_dict_with_keyword(op.op, &op.format.inline),
                Item::Region(position) => {
                    let region = op.op.deref(ctx).regions().nth(position);
                    let implicit = self.implicit_terminator(op, position);
                    self.text(space).blocks(region, true, implicit)
                }
                Item::Optional(group) => self.group(group, op, has_space),
                Item::AnyOrder(choices) => {
                    choices.iter().fold(&mut *self, |p, group| p.group(group, op, has_space))
                }
            };
        }
    }

    /// The terminator of a region that the reader would put back. A block's only op stays, since
    /// `{}` is a region with no block.
    fn implicit_terminator(&self, op: &Grouped<'_>, region: usize) -> Option<Ptr<Operation>> {
        let ctx = self.ctx;
        let region = op.op.deref(ctx).regions().nth(region)?;
        let last = region.deref(ctx).get_tail()?.deref(ctx).get_tail()?;
        let own = last.deref(ctx);
        let is_bare =
            own.get_num_operands() + own.num_regions() == 0 && own.attributes.0.is_empty();
        let is_implied = is_bare && own.get_prev().is_some() && op.spec.is_terminated_by(ctx, last);
        (is_implied && !self.options.locations).then_some(last)
    }

    fn group(&mut self, elements: &[Element], op: &Grouped<'_>, space: bool) -> &mut Self {
        if elements.iter().any(|element| self.is_set(&element.item, op)) {
            self.elements(elements, op, Some(space));
        }
        self
    }
}
