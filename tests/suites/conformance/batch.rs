//! Takes cells through a target's tools, many to a module and a launch.
//!
//! A refusal names its cell by its line, and a wrong result by its record. Only a tool's failure
//! names none, so then the batch is halved until it does.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::cell::{Body, Cell, Function};
use crate::devices::{Argument, Device, Grid, Program};

const MOST_CELLS: usize = 96;
/// After this many cells of one variant have broken a tool, its other cells are not tried.
const MOST_ALIKE: usize = 2;

/// A module with an error is compiled again as a whole, so parts would only cost time.
const WHOLE: &str = "--part-size 100000000";

/// A kernel that is launched as each [`dispatcher`] is. Describing those would lower every cell again.
const STAND_IN: &str = "!global = !ptr.ptr<#gpu.address_space<global>>
    func.func @cells(%buffer: !global) attributes {gpu.kernel} {
      ptr.store %buffer, %buffer : !global, !global
      return
    }";

const ALIASES: &str = "\
!global = !ptr.ptr<#gpu.address_space<global>>
!workgroup = !ptr.ptr<#gpu.address_space<workgroup>>
!private = !ptr.ptr<#gpu.address_space<private>>
!constant = !ptr.ptr<#gpu.address_space<constant>>
!generic = !ptr.ptr<#ptr.generic_space>
";

type Cells = Vec<&'static Cell>;
type Failure = (&'static Cell, String);

/// What `ptr-opt` makes of some cells for one target.
pub(super) struct Lowered {
    device: Device,
    batches: Vec<(Cells, Vec<u8>)>,
    pub(super) refused: Cells,
    failures: Vec<Failure>,
}

impl Lowered {
    pub(super) fn new(device: Device, cells: &[&'static Cell]) -> Self {
        let mut all =
            Self { device, batches: Vec::new(), refused: Vec::new(), failures: Vec::new() };
        let runs = cells.chunk_by(|a, b| a.function().is_some() && b.function().is_some());
        for batch in runs.flat_map(|run| run.chunks(MOST_CELLS)) {
            all.add(batch.to_vec());
        }
        all
    }

    fn add(&mut self, cells: Cells) {
        if cells.is_empty() {
            return;
        }
        let (text, last_lines) = module(self.device, &cells);
        let outcome = self.device.lower(WHOLE, &text);
        if outcome.status == 0 {
            return self.batches.push((cells, outcome.output));
        }
        let blamed = error_lines(&outcome.messages)
            .map(|line| last_lines.partition_point(|&last| last < line))
            .filter(|&at| outcome.status == 1 && at < cells.len());
        let blamed: BTreeSet<_> = blamed.collect();
        if !blamed.is_empty() {
            self.refused.extend(blamed.iter().map(|&at| cells[at]));
            self.add(
                (0..cells.len()).filter(|at| !blamed.contains(at)).map(|at| cells[at]).collect(),
            );
        } else if let [cell] = cells[..] {
            self.failures.push((cell, format!("ptr-opt blames no op of it: {}", outcome.messages)));
        } else {
            for half in cells.chunks(cells.len().div_ceil(2)) {
                self.add(half.to_vec());
            }
        }
    }

    /// Panics unless the tools take every cell, and, if it `runs`, each computes what its model says.
    pub(super) fn check(&self, runs: bool) {
        let mut check =
            Check { device: self.device, runs, wrong: Vec::new(), broken: Vec::new(), untried: 0 };
        for (cells, code) in &self.batches {
            check.batch(cells, code);
        }
        let failures = self.failures.iter().chain(&check.broken).chain(&check.wrong);
        let mut report: Vec<_> = failures.map(|failure| describe(self.device, failure)).collect();
        if check.untried > 0 {
            report.push(format!("{} cells with the same types were not tried", check.untried));
        }
        assert!(report.is_empty(), "these cells fail:\n{}", report.join("\n"));
    }
}

struct Check {
    device: Device,
    runs: bool,
    wrong: Vec<Failure>,
    /// The cells that a tool fails on.
    broken: Vec<Failure>,
    untried: usize,
}

impl Check {
    fn batch(&mut self, cells: &[&'static Cell], lowered: &[u8]) {
        let mut outcome = self.device.assemble(lowered);
        if let (Ok(code), true) = (&outcome, self.runs) {
            outcome = self.run(cells, code.clone()).map(|()| Vec::new());
        }
        match (outcome, cells) {
            (Ok(_), _) => {}
            (Err(problem), &[cell]) => self.broken.push((cell, problem)),
            (Err(problem), _) => {
                let before = self.broken.len() + self.untried;
                for half in cells.chunks(cells.len().div_ceil(2)) {
                    self.retry(half);
                }
                if self.broken.len() + self.untried == before {
                    self.broken.push((cells[0], format!("with the cells after it, {problem}")));
                }
            }
        }
    }

    fn retry(&mut self, cells: &[&'static Cell]) {
        let is_news = |cell: &&Cell| {
            self.broken.iter().filter(|(other, _)| other.variant == cell.variant).count()
                < MOST_ALIKE
        };
        let rest: Cells = cells.iter().copied().filter(is_news).collect();
        self.untried += cells.len() - rest.len();
        if !rest.is_empty() {
            self.batch(&rest, &self.device.lower(WHOLE, &module(self.device, &rest).0).output);
        }
    }

    fn run(&mut self, cells: &[&'static Cell], code: Vec<u8>) -> Result<(), String> {
        let is_kernel = cells[0].function().is_none();
        let text = if is_kernel { module(self.device, cells).0 } else { STAND_IN.to_owned() };
        let info = self.device.describe(WHOLE, &text)?;
        let program = Program { device: self.device, code, info };
        if let Body::Kernel(kernel) = &cells[0].body {
            let buffers = program.launch("cell0", kernel.grid, &kernel.arguments)?;
            let given = buffers.last().expect("a kernel has a buffer");
            assert_eq!(given.len(), kernel.expected.len(), "the model of {}", cells[0]);
            let mut words = given.chunks(4).zip(kernel.expected.chunks(4)).enumerate();
            if let Some((at, (given, wanted))) = words.find(|(_, (given, wanted))| given != wanted)
            {
                self.wrong
                    .push((cells[0], format!("word {at} is {given:02x?}, not {wanted:02x?}")));
            }
            return Ok(());
        }
        let (cases, mut buffer) = (cases(cells), Vec::new());
        for case in 0..cases {
            for function in functions(cells) {
                function.prepare(case, &mut buffer);
            }
        }
        let grid = Grid::linear(cases as u32, 1);
        let after = program.launch("cells", grid, &[Argument::Bytes(&buffer)])?.remove(0);
        let mut start = 0;
        for (&cell, function) in cells.iter().zip(functions(cells)) {
            let place = start..start + function.record_bytes();
            let mut rows = after.chunks(after.len() / cases).enumerate().take(function.cases());
            if let Err(problem) =
                rows.try_for_each(|(case, row)| function.judge(case, &row[place.clone()]))
            {
                self.wrong.push((cell, problem));
            }
            start = place.end;
        }
        Ok(())
    }
}

fn functions(cells: &[&'static Cell]) -> impl Iterator<Item = &'static Function> {
    cells.iter().filter_map(|cell| cell.function())
}

fn cases(cells: &[&'static Cell]) -> usize {
    functions(cells).map(Function::cases).max().unwrap_or(0)
}

/// The module of some cells, and the last line of each.
pub(super) fn module(device: Device, cells: &[&'static Cell]) -> (String, Vec<usize>) {
    let (mut text, mut last_lines) = (ALIASES.to_owned(), Vec::new());
    let mut lines = text.lines().count();
    for (at, cell) in cells.iter().enumerate() {
        let own = format!("// {cell}\n{}\n", cell.text().replace("@cell", &format!("@cell{at}")));
        lines += own.lines().count();
        last_lines.push(lines);
        text += &own;
    }
    if cells[0].function().is_some() {
        text += &dispatcher(device, cells);
    }
    (text, last_lines)
}

/// The kernel `@cells`. Its buffer has a row for each case, which holds a record for each cell.
fn dispatcher(device: Device, cells: &[&'static Cell]) -> String {
    let row_bytes: usize = functions(cells).map(Function::record_bytes).sum();
    let mut row = format!(
        "%row = arith.constant {row_bytes} : index\n\
         %start = arith.muli %case, %row : index\n\
         %record0 = ptr.ptr_add %buffer, %start : !global, index\n"
    );
    for (at, function) in functions(cells).enumerate() {
        row += &format!(
            "func.call @cell{at}(%record{at}) : (!global) -> ()\n\
             %size{at} = arith.constant {} : index\n\
             %record{} = ptr.ptr_add %record{at}, %size{at} : !global, index\n",
            function.record_bytes(),
            at + 1
        );
    }
    let rest = if device == Device::Host {
        format!(
            "{{\n%zero = arith.constant 0 : index\n\
             %one = arith.constant 1 : index\n\
             %cases = arith.constant {} : index\n\
             scf.for %case = %zero to %cases step %one {{\n{row}}}\n",
            cases(cells)
        )
    } else {
        format!("attributes {{gpu.kernel}} {{\n%case = gpu.block_id x\n{row}")
    };
    format!("func.func @cells(%buffer: !global) {rest}func.return\n}}\n")
}

fn error_lines(messages: &str) -> impl Iterator<Item = usize> {
    static ERROR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^<stdin>:(\d+):\d+: error: ").unwrap());
    ERROR.captures_iter(messages).map(|found| found[1].parse().unwrap())
}

/// Saves a cell as a module of its own, and says where.
fn describe(device: Device, (cell, problem): &Failure) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("conformance").join(device.name());
    let name = cell.to_string();
    let words =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let path = folder.join(Vec::from_iter(words).join("-") + ".mlir");
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(&path, module(device, &[cell]).0).unwrap();
    format!("{cell}: {}\n    {}", problem.trim_end(), path.display())
}
