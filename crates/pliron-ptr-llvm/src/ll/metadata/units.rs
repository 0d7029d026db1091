//! What LLVM needs of a compile unit and MLIR leaves implied: a place in `!llvm.dbg.cu`, the list
//! of its globals, and the module's flag for the version of debug info.

use super::Writer;
use crate::metadata::debug::UNITS;
use crate::metadata::rules::MODULE_FLAGS;
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// The module flag without which LLVM drops all debug info.
const VERSION_FLAG: &str = "Debug Info Version";

fn list<'a>(lists: &'a [(String, Vec<Node>)], name: &str) -> &'a [Node] {
    lists.iter().find(|(known, _)| known == name).map_or(&[], |(_, nodes)| nodes)
}

/// The compile units that were mentioned and that `!llvm.dbg.cu` does not name.
pub(super) struct Unlisted {
    listed: FxHashSet<Node>,
    units: Vec<Node>,
}

impl Unlisted {
    pub(super) fn new(store: &Store, lists: &[(String, Vec<Node>)]) -> Self {
        let listed = list(lists, UNITS).iter().map(|&unit| store.canonical(unit)).collect();
        Self { listed, units: Vec::new() }
    }

    /// Takes `node` if it is such a unit.
    pub(super) fn holds_back(&mut self, store: &Store, node: Node) -> bool {
        let is_unlisted = store.kind(node) == Some(Kind::CompileUnit) && self.listed.insert(node);
        self.units.extend(is_unlisted.then_some(node));
        is_unlisted
    }

    pub(super) fn take(&mut self) -> Vec<Node> {
        std::mem::take(&mut self.units)
    }
}

/// The unit that a global's scopes lead to. Those of a namespace or a class lead to none.
fn unit_of(store: &Store, global: Node) -> Option<Node> {
    let outer =
        |&node: &Node| ["unit", "var", "scope"].iter().find_map(|f| store.field(node, f).node());
    let mut scopes = std::iter::successors(Some(global), outer).take(limits::NESTING);
    Some(store.canonical(scopes.find(|&scope| store.kind(scope) == Some(Kind::CompileUnit))?))
}

impl Writer<'_> {
    /// Lists `units`, and gives each with its full operands.
    pub(super) fn complete(&mut self, units: &[Node]) -> Vec<(Node, Vec<Operand>)> {
        let store = &mut *Store::of_mut(self.ctx);
        let version = store.text(VERSION_FLAG);
        let is_version = |&flag: &Node| store.operands(flag).get(1) == Some(&version);
        if !list(&self.lists, MODULE_FLAGS).iter().any(is_version) {
            let flag = store.tuple(&[Operand::integer(32, 2), version, Operand::integer(32, 3)]);
            self.add_named(MODULE_FLAGS, &[flag]);
        }
        self.add_named(UNITS, units);

        let own = |store: &Store, unit| -> Vec<Node> {
            let list = store.field(unit, "globals").node();
            list.map_or_else(Vec::new, |list| store.children(list).collect())
        };
        let mut placed: FxHashSet<_> =
            list(&self.lists, UNITS).iter().flat_map(|&unit| own(store, unit)).collect();
        let mut globals: FxHashMap<_, _> =
            units.iter().map(|&unit| (unit, own(store, unit))).collect();
        for global in self.globals.drain(..).map(|global| store.canonical(global)) {
            if let Some(of_unit) = globals.get_mut(&unit_of(store, global).unwrap_or(units[0])) {
                of_unit.extend(placed.insert(global).then_some(global));
            }
        }
        let position = Kind::CompileUnit.position("globals").expect("a unit has globals");
        let completed = units.iter().map(|&unit| {
            let all: Vec<_> = globals[&unit].iter().map(|&global| global.into()).collect();
            let mut operands = store.operands(unit).to_vec();
            operands.resize(operands.len().max(position + 1), Operand::Null);
            operands[position] = (!all.is_empty()).then(|| store.tuple(&all)).into();
            (unit, operands)
        });
        completed.collect()
    }
}
