//! The lists in which a function or call holds the attributes of its arguments and results.

use pliron_ptr_syntax::spec::codec;

use super::{ArgFacts, rules};
use crate::prelude::*;

/// The codec of a list of dictionaries, one for each of some values.
pub const DICTIONARIES: codec::Plain = codec::Plain(|attr| {
    attr.downcast_ref::<VecAttr>()
        .is_some_and(|list| list.0.iter().all(|entry| entry.is::<DictionaryAttr>()))
});

/// The property of a function or call that holds a dictionary for each argument.
pub const ARG_ATTRS: Prop = Prop::named("arg_attrs", &DICTIONARIES);
/// The property of a function or call that holds a dictionary for each result.
pub const RES_ATTRS: Prop = Prop::named("res_attrs", &DICTIONARIES);

/// The dictionaries of [`ARG_ATTRS`] or [`RES_ATTRS`]; none if the op lacks the property.
pub fn dictionaries(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Vec<DictionaryAttr> {
    let list = ir::attribute(ctx, op, prop.name());
    elements(list.as_deref()).iter().filter_map(|entry| entry.downcast_ref().cloned()).collect()
}

pub(super) fn elements(list: Option<&AttrObj>) -> &[AttrObj] {
    list.and_then(|list| list.downcast_ref()).map_or(&[], |VecAttr(entries)| entries)
}

/// The value of [`ARG_ATTRS`] or [`RES_ATTRS`] for these dictionaries; none if all are empty.
pub fn dictionary_list(dictionaries: Vec<DictionaryAttr>) -> Option<AttrObj> {
    dictionaries
        .iter()
        .any(|entry| !entry.is_empty())
        .then(|| VecAttr(dictionaries.into_iter().map(AttrObj::from).collect()).into())
}

/// Gives a function or call that is being read the attributes of its arguments and results.
pub fn adopt_dictionaries(
    ctx: &Context,
    op: &mut OpBuilder,
    inputs: Vec<DictionaryAttr>,
    results: Vec<DictionaryAttr>,
) {
    op.set_some(ctx, &ARG_ATTRS, dictionary_list(inputs));
    op.set_some(ctx, &RES_ATTRS, dictionary_list(results));
}

/// The attributes of each argument of a function or call; empty if none has any.
pub fn argument_facts(ctx: &Context, op: Ptr<Operation>) -> Vec<ArgFacts> {
    dictionaries(ctx, op, &ARG_ATTRS).into_iter().map(ArgFacts::from).collect()
}

/// Sets the attributes of each argument of a function or call.
pub fn set_argument_facts(
    ctx: &Context,
    op: Ptr<Operation>,
    facts: impl IntoIterator<Item = ArgFacts>,
) {
    let list = dictionary_list(facts.into_iter().map(DictionaryAttr::from).collect());
    ir::edit_attributes(ctx, op, |all| match list {
        Some(list) => all.insert(ARG_ATTRS.name(), list),
        None => _ = all.remove(ARG_ATTRS.name()),
    });
}

/// Checks [`ARG_ATTRS`] and [`RES_ATTRS`] of a function or call against the types that they describe.
pub fn check_facts(
    ctx: &Context,
    op: Ptr<Operation>,
    inputs: &[TypeHandle],
    results: &[TypeHandle],
) -> Result<()> {
    for (prop, types, what) in [(ARG_ATTRS, inputs, "argument"), (RES_ATTRS, results, "result")] {
        let list = ir::attribute(ctx, op, prop.name());
        let all = elements(list.as_deref());
        ensure!(
            all.is_empty() || all.len() == types.len(),
            "has {} {what}s, but attributes for {}",
            types.len(),
            all.len()
        );
        for (position, (facts, &ty)) in all.iter().zip(types).enumerate() {
            let Some(facts) = facts.downcast_ref().filter(|facts| !rules::suit_anything(facts))
            else {
                continue;
            };
            ArgFacts::from(facts.clone())
                .check(ctx, ty)
                .map_err(|problem| problem.about(format_args!("{what} #{position}")))?;
        }
    }
    Ok(())
}

/// Sets what [`dictionaries`] reads. `prop` is left out if all of them are empty.
pub fn set_dictionaries(ctx: &Context, op: Ptr<Operation>, prop: &Prop, all: Vec<DictionaryAttr>) {
    match dictionary_list(all) {
        Some(list) => prop.set(ctx, op, list),
        None => prop.clear(ctx, op),
    }
}
