//! `noalias` as its users mean it, held as [groups](ArgFacts::no_alias_group) until
//! [a safe spelling is chosen](crate::infer::noalias).

use super::dictionaries::elements;
use super::facts::NO_ALIAS_GROUP;
use super::{ARG_ATTRS, Function, argument_facts, set_argument_facts};
use crate::{memory_space, ptr_like};

#[cfg(doc)]
use super::ArgFacts;
use crate::prelude::*;

impl Function {
    /// Replaces `noalias` on each parameter by a group of its own.
    pub fn group_no_alias(self, ctx: &Context) {
        let mut all = argument_facts(ctx, self.op);
        for (position, facts) in (0..).zip(&mut all) {
            if facts.is_no_alias() && !facts.is_by_value() {
                facts.set_no_alias_group(ctx, position);
            }
        }
        set_argument_facts(ctx, self.op, all);
    }

    /// Makes one group of the pointers of each `noalias` parameter that was just split, if the body
    /// uses any but the data pointer. `whole` has the types from before the split.
    pub(crate) fn group_split_no_alias(self, ctx: &Context, whole: &[TypeHandle]) -> Result<()> {
        let mut all = argument_facts(ctx, self.op);
        let Some(entry) = self.entry(ctx).filter(|_| !all.is_empty()) else { return Ok(()) };
        let (arguments, mut end) = (ir::arguments(ctx, entry), 0);
        for &ty in whole {
            let (start, types) = (end, ptr_like::part_types(ctx, ty)?);
            end += types.len();
            let Some(data) = (start..end).find(|&part| all[part].is_no_alias()) else { continue };
            let pointers =
                (start..end).filter(|part| memory_space(ctx, types[part - start]).is_some());
            if pointers.clone().any(|part| part != data && arguments[part].is_used(ctx)) {
                pointers.for_each(|part| all[part].set_no_alias_group(ctx, data as u32));
            }
        }
        set_argument_facts(ctx, self.op, all);
        Ok(())
    }

    /// Whether a parameter is in a group. Every function is asked, so this copies nothing.
    pub(crate) fn has_no_alias_group(self, ctx: &Context) -> bool {
        let list = ir::attribute(ctx, self.op, ARG_ATTRS.name());
        let mut all = elements(list.as_deref()).iter().filter_map(|facts| facts.downcast_ref());
        all.any(|facts: &DictionaryAttr| facts.contains(NO_ALIAS_GROUP))
    }
}
