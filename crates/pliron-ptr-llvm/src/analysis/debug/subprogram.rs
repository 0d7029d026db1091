//! Gives a function a new subprogram, with variables and scopes of its own.

use pliron_ptr_syntax::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr};

use crate::metadata::debug::{LocalCopy, Subprogram};
use crate::metadata::{Node, NodeAttr, RecordAttr, Store};
use crate::prelude::*;

/// Gives a clone a subprogram of its own. The types and static variables that it declares stay with the original.
pub(in crate::analysis) fn copy_subprogram(ctx: &Context, function: Ptr<Operation>) {
    if let Some(subprogram) = Subprogram::of(ctx, function) {
        renew(ctx, function, subprogram.node, FxHashMap::default());
    }
}

/// Gives the variables in `types` those types. The old subprogram cannot change, since it also
/// describes wherever the function was inlined. What it declares moves to the new one.
pub(super) fn replace_subprogram(
    ctx: &Context,
    function: Ptr<Operation>,
    old: Node,
    types: FxHashMap<Node, Node>,
) {
    let mut copy = renew(ctx, function, old, types);
    Store::of_mut(ctx).move_statics(old, |store, scope| copy.of(store, scope));
}

fn renew(
    ctx: &Context,
    function: Ptr<Operation>,
    old: Node,
    types: FxHashMap<Node, Node>,
) -> LocalCopy {
    let symbol = crate::ir::symbol::link_name(ctx, function);
    let mut copy = LocalCopy::new(&mut Store::of_mut(ctx), old, &symbol, types);
    each_node(ctx, function, &mut |node| *node = copy.of(&mut Store::of_mut(ctx), *node));
    copy
}

/// Calls `visit` on each node that a function, its blocks or its ops refer to directly.
fn each_node(ctx: &Context, function: Ptr<Operation>, visit: &mut dyn FnMut(&mut Node)) {
    let mut in_op = |op: Ptr<Operation>| {
        let mut location = op.deref(ctx).loc().clone();
        in_location(&mut location, visit);
        op.deref_mut(ctx).set_loc(location);
        ir::edit_attributes(ctx, op, |all| in_dictionary(all, visit));
        for block in ir::blocks(ctx, op) {
            if let Some(ArgumentLocationsAttr(locations)) =
                block.deref_mut(ctx).attributes.get_mut(&ARGUMENT_LOCATIONS_KEY)
            {
                locations.iter_mut().for_each(|location| in_location(location, visit));
            }
        }
    };
    in_op(function);
    ir::nested(ctx, function).into_iter().for_each(in_op);
}

fn in_location(location: &mut Location, visit: &mut dyn FnMut(&mut Node)) {
    match location {
        Location::Fused { metadata, locations } => {
            if let Some(attr) = metadata {
                in_attribute(&mut **attr, visit);
            }
            locations.iter_mut().for_each(|part| in_location(part, visit));
        }
        Location::Named { child_loc, .. } => in_location(child_loc, visit),
        Location::CallSite { callee, caller } => {
            [callee, caller].into_iter().for_each(|part| in_location(part, visit))
        }
        Location::SrcPos { .. } | Location::Unknown => {}
    }
}

fn in_dictionary(entries: &mut DictionaryAttr, visit: &mut dyn FnMut(&mut Node)) {
    let copies: Vec<(String, AttrObj)> =
        entries.iter().map(|(name, value)| (name.to_owned(), value.clone())).collect();
    for (name, mut value) in copies {
        in_attribute(&mut *value, visit);
        entries.insert(name, value);
    }
}

fn in_attribute(attr: &mut dyn Attribute, visit: &mut dyn FnMut(&mut Node)) {
    if let Some(NodeAttr(node)) = attr.downcast_mut() {
        visit(node);
    } else if let Some(VecAttr(elements)) = attr.downcast_mut() {
        elements.iter_mut().for_each(|element| in_attribute(&mut **element, visit));
    } else if let Some(entries) = attr.downcast_mut() {
        in_dictionary(entries, visit);
    } else if let Some(record) = attr.downcast_mut::<RecordAttr>() {
        let changed = record.map_locations(&mut |location| {
            let mut location = location.clone();
            in_location(&mut location, visit);
            Ok(location)
        });
        *record = changed.expect("it has the shape of one that was made");
    }
}
