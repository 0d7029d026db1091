//! The conformance matrix: every op that we lower, over its types, on every target.
//!
//! A *cell* is one op on one choice of types, with a model of it. On each target it must either
//! compute what the model says or be refused with a located error. `docs/conformance.md` lists the
//! refusals, and says how to run a part of the matrix.

mod arithmetic;
mod atomics;
mod batch;
mod buffers;
mod casts;
mod cell;
mod flow;
mod indices;
mod kernels;
mod math;
mod memory;
mod pointers;
mod refusals;
mod subgroups;
mod types;
mod vectors;

use std::sync::OnceLock;

use batch::Lowered;
use cell::Cell;
pub(crate) use math::erf;
use ptr_tests::{Trial, trial};
use regex::Regex;

use crate::devices::{Device, libraries};
use crate::manual::ops_of;

/// The dialects in which every op must have a cell.
const DIALECTS: [&str; 12] = [
    "affine", "arith", "cf", "func", "gpu", "index", "math", "memref", "ptr", "scf", "ub", "vector",
];

static FAMILIES: [Family; 22] = [
    Family::new("integers", arithmetic::integers),
    Family::new("floats", arithmetic::floats),
    Family::new("constants", arithmetic::constants),
    Family::new("casts", casts::cells),
    Family::new("exact math", math::exact),
    Family::new("elementary math", math::elementary),
    Family::new("vectors", vectors::cells),
    Family::new("pointers", pointers::pointers),
    Family::new("memrefs", pointers::memrefs),
    Family::new("views", buffers::views),
    Family::new("buffers", buffers::memory),
    Family::new("indices", indices::indices),
    Family::new("affine", indices::affine),
    Family::new("accesses", memory::accesses),
    Family::new("masked", memory::masked),
    Family::new("atomics", atomics::operations),
    Family::new("orderings", atomics::orderings),
    Family::new("flow", flow::structured),
    Family::new("branches", flow::branches),
    Family::new("arguments", kernels::arguments),
    Family::new("threads", kernels::threads),
    Family::new("subgroups", subgroups::cells),
];

/// Cells that make one trial on each target. Trials share what they compute.
struct Family {
    name: &'static str,
    generate: fn() -> Vec<Cell>,
    cells: OnceLock<Vec<Cell>>,
    lowered: [OnceLock<Lowered>; Device::ALL.len()],
}

impl Family {
    const fn new(name: &'static str, generate: fn() -> Vec<Cell>) -> Self {
        Self { name, generate, cells: OnceLock::new(), lowered: [const { OnceLock::new() }; _] }
    }

    fn cells(&self) -> &[Cell] {
        self.cells.get_or_init(self.generate)
    }

    fn lowered(&'static self, device: Device) -> &'static Lowered {
        self.lowered[device as usize].get_or_init(|| {
            let wanted = Regex::new(&std::env::var("PTR_CELLS").unwrap_or_default()).unwrap();
            let cells = self.cells().iter().filter(|cell| wanted.is_match(&cell.to_string()));
            Lowered::new(device, &Vec::from_iter(cells))
        })
    }
}

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    let has_gpu = Device::Nvptx.is_present();
    for family in &FAMILIES {
        for device in Device::ALL {
            let runs = !matches!(device, Device::Nvptx | Device::Amdgpu);
            let name = format!("conformance/{}/{}", device.name(), family.name);
            let trial = device.trial(name, move || family.lowered(device).check(runs));
            let is_linked = family.name.ends_with("math");
            trials.push(if is_linked { libraries::needed_by(device, trial) } else { trial });
        }
        let name = format!("conformance/cuda/{}", family.name);
        let on_gpu = Device::Nvptx.trial(name, || family.lowered(Device::Nvptx).check(true));
        trials.push(if has_gpu { on_gpu } else { on_gpu.with_ignored_flag(true) });
    }
    trials.push(trial("conformance/manual/refusals", &[], refusals::check_manual));
    trials.push(trial("conformance/manual/every op has a cell", &[], every_op_has_a_cell));
    trials
}

fn every_op_has_a_cell() {
    let cells = FAMILIES.iter().flat_map(Family::cells);
    let words = cells.flat_map(|cell| cell.text().split([' ', '\n', '(']));
    let used: std::collections::HashSet<_> = words.collect();
    let ops = DIALECTS.into_iter().flat_map(|dialect| ops_of(dialect).into_keys());
    let missing: Vec<_> = ops.filter(|op| !used.contains(op)).collect();
    assert!(missing.is_empty(), "no cell has {missing:?}");
}
