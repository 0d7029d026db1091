//! Lists with an entry for each parameter, such as `!kernel_arg_name`, and how they follow the
//! parameters.
//!
//! Each [`Parameter`] carries its entries of every list, so a list is rebuilt in whatever order and
//! number the parameters are set.

use pliron_ptr_syntax::builtin::{DenseArrayAttr, string_attr, unsigned_value};

use super::given::{ARG_SPACES, KERNEL_ARG_SPACES};
use super::kernel::Text;
use super::{METADATA, PASSTHROUGH, Parameter};
use crate::prelude::*;
use crate::target::Target;
use crate::{Field, memory_space, metadata_fields, ptr_like};

/// The [model] of a function that may carry another function's `!kernel_arg_*` lists. It says
/// whether this one does, and such lists are left as they are.
#[derive(Debug)]
pub struct HasForeignLists(pub fn(&Context, Ptr<Operation>) -> bool);

impl model::Model for HasForeignLists {}

/// Where a function keeps a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Storage {
    Array,
    DenseArray(TypeHandle),
    Passthrough,
}

struct List {
    kind: String,
    storage: Storage,
    entries: Vec<AttrObj>,
}

/// One parameter's entries in one list.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    kind: String,
    storage: Storage,
    /// The entry of the value, or of a fat pointer's data pointer.
    own: AttrObj,
    /// The entries of a fat pointer's fields, if the list has them.
    fields: Vec<AttrObj>,
}

fn is_space(kind: &str) -> bool {
    kind == ARG_SPACES || kind == KERNEL_ARG_SPACES
}

/// Whether the metadata `!kind` of a function has an entry for each of its parameters.
fn describes(ctx: &Context, op: Ptr<Operation>, kind: &str) -> bool {
    let is_foreign = || model::of_op(ctx, op).is_some_and(|HasForeignLists(has)| has(ctx, op));
    kind == ARG_SPACES || kind.starts_with("kernel_arg_") && !is_foreign()
}

fn elements(ctx: &Context, node: &AttrObj) -> Option<(Storage, Vec<AttrObj>)> {
    if let Some(&DenseArrayAttr { element, ref values }) = node.downcast_ref() {
        let entries = values.iter().map(|&value| integer_attr(ctx, element, value.into()));
        return Some((Storage::DenseArray(element), entries.collect()));
    }
    node.downcast_ref().map(|VecAttr(entries)| (Storage::Array, entries.clone()))
}

/// The value of an entry of `passthrough`, if it is the pair `[kind, value]`.
fn paired<'a>(entry: &'a AttrObj, kind: &str) -> Option<&'a AttrObj> {
    match &entry.downcast_ref::<VecAttr>()?.0[..] {
        [name, value] if name.downcast_ref::<StringAttr>()?.as_str() == kind => Some(value),
        _ => None,
    }
}

fn lists(ctx: &Context, op: Ptr<Operation>) -> Vec<List> {
    let mut lists = Vec::new();
    let Some(all) = ir::attributes(ctx, op) else { return lists };
    for (kind, node) in all.get_as(METADATA).into_iter().flat_map(DictionaryAttr::iter) {
        if describes(ctx, op, kind)
            && let Some((storage, entries)) = elements(ctx, node)
        {
            lists.push(List { kind: kind.to_owned(), storage, entries });
        }
    }
    if let Some(VecAttr(pairs)) = all.get_as(PASSTHROUGH) {
        for kind in [ARG_SPACES, KERNEL_ARG_SPACES] {
            let entries: Vec<_> =
                pairs.iter().filter_map(|pair| paired(pair, kind)).cloned().collect();
            if !entries.is_empty() {
                lists.push(List { kind: kind.to_owned(), storage: Storage::Passthrough, entries });
            }
        }
    }
    lists
}

/// The fields of a type with `None` for the value itself, as it is passed.
fn parts(ctx: &Context, ty: TypeHandle) -> Vec<Option<Field>> {
    if ptr_like::is_fat(ctx, ty)
        && let Ok(parts) = ptr_like::parts_of(ctx, ty)
    {
        parts
    } else {
        vec![None]
    }
}

/// Gives each parameter its entries of each list that fits the parameters, whole or split.
pub(super) fn distribute(ctx: &Context, op: Ptr<Operation>, parameters: &mut [Parameter]) {
    for List { kind, storage, entries } in lists(ctx, op) {
        let mut layouts: Vec<_> = parameters.iter().map(|one| parts(ctx, one.ty)).collect();
        if entries.len() == parameters.len() {
            layouts.fill(vec![None]);
        } else if entries.len() != layouts.iter().map(Vec::len).sum() {
            continue;
        }
        let mut entries = entries.into_iter();
        for (parameter, layout) in parameters.iter_mut().zip(layouts) {
            let mut fields: Vec<_> = entries.by_ref().take(layout.len()).collect();
            let own =
                fields.remove(layout.iter().position(Option::is_none).unwrap_or(layout.len() - 1));
            parameter.listed.push(Listed { kind: kind.clone(), storage, own, fields });
        }
    }
}

impl Listed {
    /// The entries of each part of a parameter of type `ty`.
    pub(super) fn split(&self, ctx: &Context, ty: TypeHandle) -> Vec<Self> {
        let layout = parts(ctx, ty);
        let is_stated = self.fields.len() + 1 == layout.len();
        let mut stated = self.fields.iter().filter(|_| is_stated);
        let entry = |part: Option<Field>| match part {
            None => self.own.clone(),
            Some(field) => stated.next().cloned().unwrap_or_else(|| self.for_field(ctx, field)),
        };
        let item =
            |own| Self { kind: self.kind.clone(), storage: self.storage, own, fields: Vec::new() };
        layout.into_iter().map(entry).map(item).collect()
    }

    fn for_field(&self, ctx: &Context, field: Field) -> AttrObj {
        let own = self.own.downcast_ref::<StringAttr>().map(StringAttr::as_str);
        match Text::of_kind(&self.kind).zip(own) {
            Some((text, own)) => string_attr(text.for_field(ctx, own, field)),
            None if is_space(&self.kind) && memory_space(ctx, field.ty).is_none() => {
                blank(ctx, &self.kind, self.storage)
            }
            None => self.own.clone(),
        }
    }
}

/// The entry that says nothing.
fn blank(ctx: &Context, kind: &str, storage: Storage) -> AttrObj {
    Text::of_kind(kind)
        .map_or_else(|| number_entry(ctx, storage, 0), |text| string_attr(text.blank()))
}

fn number_entry(ctx: &Context, storage: Storage, number: u32) -> AttrObj {
    match storage {
        Storage::Passthrough => string_attr(number.to_string()),
        _ => integer_attr(ctx, integer_type(ctx, 32), number.into()),
    }
}

impl Parameter {
    /// Gives it `ty`, which is its type in another space, and updates its entries in the lists.
    pub(crate) fn move_to_space(&mut self, ctx: &Context, target: &Target, ty: TypeHandle) {
        let old = core::mem::replace(&mut self.ty, ty);
        let Some(space) = memory_space(ctx, ty) else { return };
        for item in &mut self.listed {
            let number = match &*item.kind {
                ARG_SPACES => space.resolve(target).ok().map(u32::from),
                KERNEL_ARG_SPACES => space.opencl_number(target),
                _ => None,
            };
            let Some(number) = number else { continue };
            item.own = number_entry(ctx, item.storage, number);
            let fields = metadata_fields(ctx, old).into_iter().zip(metadata_fields(ctx, ty));
            for (entry, _) in item.fields.iter_mut().zip(fields).filter(|(_, (a, b))| a.ty != b.ty)
            {
                *entry = item.own.clone();
            }
        }
    }

    /// Its entry in the function's metadata `!kind`.
    pub(super) fn listed(&self, kind: &str) -> Option<&AttrObj> {
        let is_it = |item: &&Listed| item.kind == kind && item.storage != Storage::Passthrough;
        self.listed.iter().find(is_it).map(|item| &item.own)
    }
}

/// Rewrites the lists of a function for the parameters that it is about to get.
pub(super) fn collect(ctx: &Context, op: Ptr<Operation>, parameters: &[Parameter]) {
    for List { kind, storage, .. } in lists(ctx, op) {
        let mut entries = Vec::new();
        for parameter in parameters {
            match parameter.listed.iter().find(|item| item.kind == kind && item.storage == storage)
            {
                Some(item) => {
                    entries.extend(item.split(ctx, parameter.ty).into_iter().map(|part| part.own));
                }
                None => {
                    entries.extend(vec![blank(ctx, &kind, storage); parts(ctx, parameter.ty).len()])
                }
            }
        }
        let numbers = || entries.iter().map(|entry| unsigned_value::<i64>(ctx, &**entry));
        let node: AttrObj = match storage {
            Storage::Passthrough => {
                replace_pairs(ctx, op, &kind, entries);
                continue;
            }
            Storage::DenseArray(element) if numbers().all(|number| number.is_some()) => {
                DenseArrayAttr { element, values: numbers().flatten().collect() }.into()
            }
            _ => VecAttr(entries).into(),
        };
        super::set_metadata(ctx, op, kind.into(), node);
    }
}

fn replace_pairs(ctx: &Context, op: Ptr<Operation>, kind: &str, values: Vec<AttrObj>) {
    ir::edit_attributes(ctx, op, |all| {
        let mut pairs =
            all.get_as::<VecAttr>(PASSTHROUGH).map(|all| all.0.clone()).unwrap_or_default();
        let first = pairs.iter().take_while(|pair| paired(pair, kind).is_none()).count();
        pairs.retain(|pair| paired(pair, kind).is_none());
        let pair = |value| VecAttr(vec![string_attr(kind), value]).into();
        pairs.splice(first..first, values.into_iter().map(pair));
        all.insert(PASSTHROUGH, VecAttr(pairs));
    });
}

/// Checks that each list in a function's metadata fits its final `parameters`, and holds what its
/// readers expect. llc crashes on one that does not.
pub(super) fn check(ctx: &Context, op: Ptr<Operation>, parameters: &[Parameter]) -> Result<()> {
    let Some(nodes) = ir::attribute(ctx, op, METADATA) else { return Ok(()) };
    let nodes: &DictionaryAttr =
        nodes.downcast_ref().ok_or_else(|| error!("must have a dictionary for `{METADATA}`"))?;
    for (kind, node) in nodes.iter() {
        let text = Text::of_kind(kind);
        if text.is_none() && !is_space(kind) {
            continue;
        }
        let what = if text.is_some() { "strings" } else { "integers" };
        let wrong = || error!("has `!{kind}` metadata that is not a list of {what}");
        let (_, entries) = elements(ctx, node).ok_or_else(wrong)?;
        for (position, entry) in entries.iter().enumerate() {
            let expected = match text {
                Some(text) => text.expected(&**entry),
                None => unsigned_value::<u32>(ctx, &**entry).is_none().then_some("an integer"),
            };
            if let Some(expected) = expected {
                let shown = show_attr(ctx, &**entry);
                return Err(wrong()
                    .with_help(format!("entry #{position} is {shown}, and must be {expected}")));
            }
        }
        let fits =
            parameters.first().map_or(entries.is_empty(), |first| first.listed(kind).is_some());
        ensure!(
            fits || !describes(ctx, op, kind),
            "has {} `{kind}` entries, but {} parameters",
            entries.len(),
            parameters.len()
        );
    }
    Ok(())
}
