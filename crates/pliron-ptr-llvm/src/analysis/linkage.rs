//! Which functions the static or the dynamic linker may replace.

use pliron_ptr::flow::{Interposition, Linkage, Retained};
use pliron_ptr::symbols::{Visitor, walk_attribute};
use pliron_ptr_std::func::C_INTERFACE;

use crate::ir::comdat::{self, COMDAT};
use crate::ir::symbol::{DSO_LOCAL, LINKAGES, VISIBILITIES, VISIBILITY, keyword};
use crate::ir::{attributes, function};
use crate::metadata::{self, Node, Operand, Store};
use crate::prelude::*;

/// The model of an op that stands for entries of `!llvm.module.flags`. It gives them.
pub(crate) struct ModuleFlags(pub(crate) fn(&Context, Ptr<Operation>) -> Vec<Node>);

impl Model for ModuleFlags {}

attach!(ModuleOp => Interposition {
    is_allowed: has_semantic_interposition,
    is_exempt: |ctx, op| DSO_LOCAL.is_set(ctx, op) || keyword(ctx, op, &VISIBILITY, &VISIBILITIES).is_some(),
});

attach!(ModuleOp => Retained(retained));

fn retained(ctx: &Context, module: ModuleOp, visit: &mut Visitor<'_>) {
    Store::of(ctx).constants().for_each(|constant| walk_attribute(ctx, &**constant, visit));
    let mut first_members = FxHashMap::default();
    for op in ir::children(ctx, module.get_operation()) {
        let Some(name) = symbol::defined_by(ctx, op) else { continue };
        if ir::attribute(ctx, op, C_INTERFACE).is_some() {
            visit(&name);
        }
        // An object file that had only some members of a comdat could be the one that is linked.
        let first = comdat::of(ctx, op)
            .map(|group| first_members.entry(group).or_insert_with(|| name.clone()));
        if let Some(first) = first.filter(|first| **first != name) {
            visit(first);
            visit(&name);
        }
    }
}

pub(super) fn linkage(ctx: &Context, op: Ptr<Operation>) -> Linkage {
    match LINKAGES.word(&function::linkage(ctx, op)).map_or(Linkage::Replaceable, Linkage::named) {
        _ if attributes::has(ctx, op, "naked") => Linkage::Replaceable,
        Linkage::Internal if ir::attribute(ctx, op, C_INTERFACE).is_some() => Linkage::Exported,
        Linkage::Exported if COMDAT.is_set(ctx, op) => Linkage::Equivalent,
        linkage => linkage,
    }
}

/// Whether the module has the flag that `-fsemantic-interposition` sets.
fn has_semantic_interposition(ctx: &Context, module: ModuleOp) -> bool {
    let lists = metadata::named(ctx, module).unwrap_or_default().into_iter();
    let mut flags: Vec<_> =
        lists.filter(|list| list.0 == "llvm.module.flags").flat_map(|list| list.1).collect();
    for block in ir::blocks(ctx, module.get_operation()) {
        for op in block.deref(ctx).iter(ctx) {
            if let Some(ModuleFlags(nodes)) = model::of_op(ctx, op) {
                flags.extend(nodes(ctx, op));
            }
        }
    }
    let store = Store::of(ctx);
    flags.iter().map(|&flag| store.operands(flag)).any(|flag| match *flag {
        [_, Operand::Text(key), value] => {
            store.bytes(key) == b"SemanticInterposition"
                && !matches!(value, Operand::Integer { value: 0, .. })
        }
        _ => false,
    })
}
