//! The debug info of other releases.

use crate::ll::read::Reader;
use crate::metadata::schema::names::TAGS;
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// The fields that other releases have, and LLVM 22 has no place for.
const LOST_FIELDS: &[(Kind, &str)] = &[
    (Kind::CompileUnit, "gnuPubnames dialect"),
    (Kind::Module, "isysroot sysroot"),
    (Kind::BasicType, "scope file line"),
    (Kind::FixedPointType, "scope file line"),
];

impl Reader<'_, '_> {
    /// Reads the value of the field `name`, if that is one of the [`LOST_FIELDS`].
    pub(in crate::ll::read) fn lost_field(&mut self, kind: Kind, name: &str) -> Result<bool> {
        let is_lost = |row: &(Kind, &str)| row.0 == kind && row.1.split(' ').any(|it| it == name);
        if !LOST_FIELDS.iter().any(is_lost) {
            return Ok(false);
        }
        match self.lexer.peek() {
            b'!' => _ = self.metadata_node()?,
            b'"' => _ = self.lexer.string()?,
            b'0'..=b'9' => _ = self.lexer.number()?,
            _ => _ = self.lexer.word()?,
        }
        Ok(true)
    }
}

/// Moves to its unit the static variables and the enumerations that each of `subprograms` retains,
/// and lets go of its other types. LLVM 23 lists them there. The nodes are not settled yet.
pub(in crate::ll::read) fn move_retained(
    store: &mut Store,
    subprograms: impl Iterator<Item = Node>,
) {
    use Kind::{BasicType, CompositeType, DerivedType, GlobalVariableExpression, SubrangeType};
    let enumeration = TAGS.bare_number("enumeration_type");
    let (mut moved, mut lists) = (Vec::new(), FxHashMap::default());
    for subprogram in subprograms {
        let Some(list) = store.field(subprogram, "retainedNodes").node() else { continue };
        let unit = store.field(subprogram, "unit").node();
        // Subprograms may share a list, which is looked at once.
        let shorter = *lists.entry(list).or_insert_with(|| {
            let mut kept = store.operands(list).to_vec();
            kept.retain(|operand| {
                let Some(node) = operand.node() else { return true };
                let field = match store.kind(node) {
                    Some(GlobalVariableExpression) => "globals",
                    Some(CompositeType)
                        if Some(store.field(node, "tag").number()) == enumeration =>
                    {
                        "enums"
                    }
                    Some(BasicType | CompositeType | DerivedType | SubrangeType) => return false,
                    _ => return true,
                };
                moved.extend(unit.map(|unit| (unit, field, node)));
                false
            });
            let is_tuple = store.kind(list) == Some(Kind::Tuple);
            (is_tuple && kept.len() < store.operands(list).len()).then(|| draft(store, &kept))
        });
        if let Some(shorter) = shorter {
            set_field(store, subprogram, "retainedNodes", shorter);
        }
    }
    moved.sort_by_key(|&(unit, field, _)| (unit.index(), field));
    for group in moved.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (unit, field, _) = group[0];
        let list = store.field(unit, field).node();
        let mut all = list.map_or_else(Vec::new, |list| store.operands(list).to_vec());
        let mut listed: FxHashSet<_> = all.iter().copied().collect();
        all.extend(group.iter().map(|it| Operand::Node(it.2)).filter(|&it| listed.insert(it)));
        let list = draft(store, &all);
        set_field(store, unit, field, list);
    }
}

fn draft(store: &mut Store, operands: &[Operand]) -> Node {
    let node = store.placeholder();
    store.define(node, Kind::Tuple, false, operands);
    node
}

/// Sets a field, if the node is of a kind that has it.
fn set_field(store: &mut Store, node: Node, name: &str, value: Node) {
    let Some(kind) = store.kind(node) else { return };
    let Some(position) = kind.position(name) else { return };
    let (mut operands, is_distinct) = (store.operands(node).to_vec(), store.is_distinct(node));
    operands.resize(kind.fields().len(), Operand::Null);
    operands[position] = value.into();
    store.define(node, kind, is_distinct, &operands);
}
