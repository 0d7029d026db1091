//! Argument spaces that a function already states as a list: in `passthrough`, or as metadata.

use pliron_ptr_syntax::builtin::unsigned_value;

use super::dictionaries::elements;
use super::{METADATA, Parameter};
use crate::prelude::*;
use crate::space::AddressSpace;

/// The attribute of a function that lists LLVM attributes as strings.
pub const PASSTHROUGH: &str = "passthrough";

pub(super) const ARG_SPACES: &str = "arg_addr_space";
pub(super) const KERNEL_ARG_SPACES: &str = "kernel_arg_addr_space";

/// The name and the value in one entry of a list such as `passthrough`.
pub fn passthrough_entry<'a>(
    ctx: &Context,
    entry: &'a AttrObj,
) -> Result<(&'a str, Option<&'a str>)> {
    let text = |attr: &'a AttrObj| attr.downcast_ref().map(StringAttr::as_str);
    let (parts, problem) = match entry.downcast_ref().map(|VecAttr(pair)| &pair[..]) {
        None => (text(entry).map(|name| (name, None)), "neither a string nor an array"),
        Some([name, value]) => (text(name).zip(text(value).map(Some)), "not a pair of two strings"),
        Some(_) => (None, "not a pair of two strings"),
    };
    parts.ok_or_else(|| {
        error!("has the `{PASSTHROUGH}` entry {}, which is {problem}", show_attr(ctx, &**entry))
    })
}

/// The values of the entries called `name` in an op's `passthrough`. A bare name has an empty one.
pub(crate) fn passthrough_values(
    ctx: &Context,
    op: Ptr<Operation>,
    name: &str,
) -> Result<Vec<String>> {
    let Some(list) = ir::attribute(ctx, op, PASSTHROUGH) else { return Ok(Vec::new()) };
    ensure!(list.is::<VecAttr>(), "must have an array for `{PASSTHROUGH}`");
    let mut values = Vec::new();
    for entry in elements(Some(&list)) {
        let (own, value) = passthrough_entry(ctx, entry)?;
        if own == name {
            values.push(value.unwrap_or_default().to_owned());
        }
    }
    Ok(values)
}

/// Takes the arguments' spaces out of an op's `passthrough`.
pub(super) fn clear(ctx: &Context, op: Ptr<Operation>) {
    let Some(list) = ir::edit_attributes(ctx, op, |all| all.remove(PASSTHROUGH)) else { return };
    let mut entries = list.downcast::<VecAttr>().map(|list| list.0).unwrap_or_default();
    entries.retain(|entry| {
        !matches!(passthrough_entry(ctx, entry), Ok((ARG_SPACES | KERNEL_ARG_SPACES, _)))
    });
    if !entries.is_empty() {
        ir::edit_attributes(ctx, op, |all| all.insert(PASSTHROUGH, VecAttr(entries)));
    }
}

/// The list called `kind` that a function with these final `parameters` states, if it states one.
pub(super) fn list(
    ctx: &Context,
    op: Ptr<Operation>,
    kind: &str,
    parameters: &[Parameter],
) -> Result<Option<Vec<u32>>> {
    let by_hand = passthrough_values(ctx, op, kind)?.into_iter().map(|value| number(kind, &value));
    let by_hand = Some(by_hand.collect::<Result<Vec<_>>>()?).filter(|numbers| !numbers.is_empty());
    let entry = |parameter: &Parameter| unsigned_value(ctx, &**parameter.listed(kind)?);
    let count = parameters.len();
    let lowered = parameters.iter().map(entry).collect::<Option<Vec<_>>>().filter(|_| count > 0);
    ensure!(
        by_hand.is_none() || lowered.is_none() || by_hand == lowered,
        "has two `{kind}` lists that differ, in `{PASSTHROUGH}` and in `{METADATA}`"
    );
    match by_hand.or(lowered) {
        Some(numbers) if numbers.len() != count => {
            Err(error!("has {} `{kind}` entries, but {count} parameters", numbers.len()).with_help(
                "give one for each final parameter; a memref of rank N is 3 + 2N of them",
            ))
        }
        numbers => Ok(numbers),
    }
}

fn number(kind: &str, value: &str) -> Result<u32> {
    ensure!(!value.is_empty(), "has an empty value for `{kind}` in `{PASSTHROUGH}`");
    let number: i128 = value.parse().map_err(|_| {
        error!("has the value {value:?} for `{kind}` in `{PASSTHROUGH}`, which is no integer")
            .with_help("write the number of the space, such as \"1\"")
    })?;
    AddressSpace::try_from(number)
        .map(u32::from)
        .map_err(|problem| problem.about(format_args!("has a bad `{kind}`:")))
}
