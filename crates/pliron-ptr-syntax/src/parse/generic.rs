//! The generic form of an op.

use super::Parser;
use crate::builtin::{DenseArrayAttr, UNREGISTERED, UnregisteredOp};
use crate::prelude::*;
use crate::spec::Successors;
use crate::spec::registry;

impl Parser<'_> {
    /// Reads something inside `open` and `close`, if `open` comes next.
    pub(super) fn if_enclosed<T>(
        &mut self,
        open: &str,
        close: &str,
        read: fn(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.at(open) { self.enclosed(open, close, read).map(Some) } else { Ok(None) }
    }

    pub(super) fn generic_form(&mut self) -> Result<OpBuilder> {
        let (start, name) = (self.position, self.text_string()?);
        let mut op = match registry::op(&name) {
            Some(spec) => OpBuilder::from_spec(spec),
            None if self.options.allow_unregistered && !name.is_empty() => {
                OpBuilder::new::<UnregisteredOp>()
            }
            None => return Err(self.unknown_op(&name, start)),
        };
        let operands = self.list("(", ")", Self::operand)?;
        if self.at("[") {
            op.successors = self.list("[", "]", Self::block_use)?;
        }
        let properties = self.if_enclosed("<", ">", Self::attribute)?;
        if self.at("(") {
            self.list("(", ")", |p| p.region(&mut op, &[]))?;
        }
        let mut attributes = self.optional_dictionary()?;
        self.expect(":")?;
        let (inputs, results) = self.function_type()?;
        op.operands = self.all_typed_as(&operands, &inputs)?.into_vec();
        op.results = results;
        if op.spec.any_shape {
            op.set(self.ctx, &UNREGISTERED.name, StringAttr::new(name)).set_some(
                self.ctx,
                &UNREGISTERED.properties,
                properties,
            );
            op.edit_attributes(|named| *named = attributes);
            return Ok(op);
        }
        let mut adopt = || {
            if let Some(properties) =
                properties.clone().filter(|properties| !properties.is::<UnitAttr>())
            {
                attributes.merge(
                    *properties
                        .downcast()
                        .map_err(|_| error!("must have a dictionary for its properties"))?,
                );
            }
            ensure!(
                op.spec.takes_regions(op.regions.len()),
                "must have {} regions, but has {}",
                op.spec.regions,
                op.regions.len()
            );
            let stated = op.spec.results.len() == op.results.len()
                || !op.results.is_empty()
                || op.spec.results[0].many
                || op.spec.hidden_result.is_some();
            ensure!(stated, "must have {} results, but has none", op.spec.results.len());
            op.segments = segments(op.spec, &mut attributes)?;
            op.attributes(self.ctx, core::mem::take(&mut attributes))
        };
        adopt().map_err(|problem| problem.about(format_args!("'{name}' op")))?;
        Ok(op)
    }
}

/// Takes the sizes of the operand groups out of the generic form's attributes.
fn segments(spec: &OpSpec, attributes: &mut DictionaryAttr) -> Result<SmallVec<[u32; 4]>> {
    if !spec.stores_segments() {
        return Ok(SmallVec::new());
    }
    let has_no_default = attributes.contains("indbr_operand_segments");
    let mut take = |name| {
        let sizes =
            attributes.remove(name).and_then(|sizes| DenseArrayAttr::values_of::<u32>(&*sizes));
        sizes.ok_or_else(|| error!("requires the attribute `{name}`, an array of sizes"))
    };
    if has_no_default {
        return Ok([1].into_iter().chain(take("indbr_operand_segments")?).collect());
    }
    let mut sizes = take("operandSegmentSizes")?;
    if spec.successors == Successors::Cases {
        sizes.pop();
        sizes.extend(take("case_operand_segments")?);
    }
    Ok(sizes.into())
}
