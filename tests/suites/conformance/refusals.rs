//! The manual's tables of what each target refuses.

use std::collections::{BTreeMap, BTreeSet};

use ptr_tests::expect_generated;

use super::FAMILIES;
use super::batch::module;
use super::cell::Cell;

use crate::devices::Device;

pub(super) fn check_manual() {
    assert!(std::env::var_os("PTR_CELLS").is_none(), "the tables need every cell");
    let cells: Vec<_> = FAMILIES.iter().flat_map(|family| family.cells()).collect();
    // A mistake in a cell's text must not pass for a refusal.
    for cell in FAMILIES.iter().flat_map(|family| &family.lowered(Device::Host).refused) {
        ptr_tests::opt("", module(Device::Host, &[cell]).0);
    }
    let sections = Device::ALL.map(|device| section(device, &cells));
    expect_generated("docs/conformance.md", &sections.join("\n"));
}

fn section(device: Device, all: &[&Cell]) -> String {
    let refused = FAMILIES.iter().flat_map(|family| &family.lowered(device).refused);
    let refused: BTreeSet<_> = refused.map(|&cell| std::ptr::from_ref(cell)).collect();
    let is_refused = |cell: &Cell| refused.contains(&std::ptr::from_ref(cell));
    let features_of = |wanted: bool| {
        let cells = all.iter().filter(|cell| is_refused(cell) == wanted);
        BTreeSet::from_iter(cells.flat_map(|cell| features(cell)))
    };
    let lacking = &features_of(true) - &features_of(false);

    // The variants of each op that are refused, and whether it has others.
    let mut by_op = BTreeMap::<&str, (Vec<&str>, bool)>::new();
    for cell in all.iter().filter(|cell| !features(cell).any(|each| lacking.contains(&each))) {
        let (variants, has_others) = by_op.entry(&cell.op).or_default();
        if is_refused(cell) {
            variants.push(&cell.variant);
        } else {
            *has_others = true;
        }
    }
    let mut rows = Vec::<(Vec<&str>, String)>::new();
    if !lacking.is_empty() {
        rows.push((Vec::new(), list(&lacking)));
    }
    for (op, (variants, has_others)) in by_op.into_iter().filter(|(_, row)| !row.0.is_empty()) {
        let variants = if has_others { list(variants) } else { "All".to_owned() };
        match rows.iter_mut().find(|(ops, others)| !ops.is_empty() && *others == variants) {
            Some((ops, _)) => ops.push(op),
            None => rows.push((vec![op], variants)),
        }
    }
    let rows = rows.into_iter().map(|(ops, variants)| {
        format!("| {} | {variants} |\n", if ops.is_empty() { "All".to_owned() } else { list(ops) })
    });
    format!(
        "### {}\n\n{} of {} cells are refused.\n\n| Ops | On |\n|---|---|\n{}",
        device.triple(),
        refused.len(),
        all.len(),
        String::from_iter(rows)
    )
}

/// The types of a cell's lanes, and its space. A target may lack one of these in every op.
fn features(cell: &Cell) -> impl Iterator<Item = String> {
    let space = cell.variant.split_once(" in ").map(|(_, space)| format!("in {space}"));
    cell.elements.iter().map(ToString::to_string).chain(space)
}

fn list(items: impl IntoIterator<Item: std::fmt::Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| format!("`{item}`"))).join(", ")
}
