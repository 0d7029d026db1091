//! Regions and their blocks.

use pliron::region::Region;

use super::{Argument, Parser};
use crate::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr};
use crate::prelude::*;

impl<'a> Parser<'a> {
    /// Gives `op` a region that the text leaves out.
    pub fn empty_region(&mut self, op: &mut OpBuilder) -> Ptr<Region> {
        let region = Operation::add_region(
            self.region_holder.expect("ops are read only as part of a file"),
            self.ctx,
        );
        op.regions.push(region);
        region
    }

    /// Reads the next region of `op`. If there are `arguments`, its entry block has no label.
    pub fn region(&mut self, op: &mut OpBuilder, arguments: &[Argument<'a>]) -> Result<()> {
        if op.spec.has_body { self.body(op, arguments) } else { self.plain_region(op, arguments) }
    }

    pub(super) fn plain_region(
        &mut self,
        op: &mut OpBuilder,
        arguments: &[Argument<'a>],
    ) -> Result<()> {
        let region = self.empty_region(op);
        if let Some(index) = self.index.as_mut().filter(|_| op.spec.is_module_kind()) {
            index.module_kinds += 1;
        }
        let outer_dialect = self.default_dialect;
        self.default_dialect = op.spec.default_dialect.unwrap_or(outer_dialect);
        self.in_region(op.spec.is_isolated(), |p| {
            p.enclosed("{", "}", |p| p.blocks(region, arguments))
        })?;
        self.default_dialect = outer_dialect;
        Ok(())
    }

    fn blocks(&mut self, region: Ptr<Region>, arguments: &[Argument<'a>]) -> Result<()> {
        if self.peek() == b'^' && !arguments.is_empty() {
            return Err(self.error_at(
                self.position,
                "the entry block cannot have a label, since its arguments are already named",
            ));
        }
        if !arguments.is_empty() || !matches!(self.peek(), b'^' | b'}') {
            let entry = BasicBlock::new(self.ctx, None, Vec::new());
            self.block(region, entry, self.previous_end - 1, arguments)?;
        }
        while self.peek() == b'^' {
            let (start, block) = (self.position, self.block_label()?);
            let argument = |p: &mut Self| {
                let argument = p.argument()?;
                p.expect(":")?;
                Ok(Argument { ty: p.ty()?, location: p.stated_location()?, ..argument })
            };
            let arguments = if self.at("(") { self.list("(", ")", argument)? } else { Vec::new() };
            self.expect(":")?;
            self.block(region, block, start, &arguments)?;
        }
        Ok(())
    }

    fn block(
        &mut self,
        region: Ptr<Region>,
        block: Ptr<BasicBlock>,
        start: usize,
        arguments: &[Argument<'a>],
    ) -> Result<()> {
        self.within(limits::ARGUMENTS, arguments.len(), "arguments", start)?;
        block.insert_at_back(region, self.ctx);
        block.deref_mut(self.ctx).set_loc(self.location_at(start));
        for argument in arguments {
            BasicBlock::push_argument(block, self.ctx, argument.ty);
        }
        for (argument, value) in arguments.iter().zip(ir::arguments(self.ctx, block)) {
            self.define_value((argument.name, 0), argument.offset, value)?;
        }
        if arguments.iter().any(|argument| argument.location.is_some()) {
            let locations = arguments.iter().map(|argument| {
                argument.location.clone().unwrap_or_else(|| self.location_at(argument.offset))
            });
            let locations = ArgumentLocationsAttr(locations.collect());
            block.deref_mut(self.ctx).attributes.set(ARGUMENT_LOCATIONS_KEY.clone(), locations);
        }
        while !matches!(self.peek(), b'^' | b'}') && !self.at_end() {
            self.operation(block)?;
        }
        Ok(())
    }
}
