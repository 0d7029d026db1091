//! The benchmark: what runs, how often and in which order.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use tempfile::TempDir;

use crate::measure::{self, Cost};
use crate::report::{self, Row};
use crate::tools::{self, Route};
use crate::workload::{self, Shape};

/// How many times larger the second input of the growth table is.
const GROWTH: u32 = 10;

/// How many times more often the small file runs: a few milliseconds are mostly noise.
const SMALL_REPEATS: u32 = 20;

/// The flags of `cargo xtask bench`.
#[derive(Args)]
pub(crate) struct Options {
    /// The rough number of operations in each module.
    #[arg(long, default_value_t = workload::DEFAULT_SIZE, value_parser = workload::size_parser())]
    size: u32,
    /// How many runs each median is taken from.
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    runs: u16,
    /// Measure this shape instead of all; may be repeated.
    #[arg(long = "shape", value_name = "SHAPE")]
    shapes: Vec<Shape>,
    /// Leave out the table of CPU time at ten times the size.
    #[arg(long)]
    no_growth: bool,
    /// Read, verify and print MLIR text beside mlir-opt, instead of writing LLVM IR.
    #[arg(long)]
    print: bool,
    /// Measure this executable instead of building ptr-opt.
    #[arg(long, value_name = "PATH")]
    ptr_opt: Option<PathBuf>,
    /// Take this build of ptr-opt as the peer, instead of MLIR and LLVM.
    #[arg(long, value_name = "PATH")]
    beside: Option<PathBuf>,
}

/// Runs the benchmark, with the report going to `out` and progress to stderr.
pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let (size, runs) = (options.size, u32::from(options.runs));
    let mut shapes = Shape::value_variants().to_vec();
    shapes.retain(|shape| options.shapes.is_empty() || options.shapes.contains(shape));
    shapes.retain(|shape| !options.print || !shape.is_llvm_ir());

    // MLIR first, so that a missing tool is reported before a long build.
    let mlir_version = tools::mlir_version()?;
    let ptr_opt = tools::ptr_opt(options.ptr_opt.as_deref())?;
    let ours = |shape| Route::ours(&ptr_opt, shape, options.print);

    let (mut rows, mut notes) = (Vec::new(), String::new());
    for &shape in shapes.iter().filter(|&&shape| shape != Shape::TypeGraph) {
        eprintln!("{shape}: ptr-opt and its peer");
        let runs = if shape == Shape::Small { runs * SMALL_REPEATS } else { runs };
        let (ours, input) = (ours(shape), Input::new(shape, size)?);
        let peer = match &options.beside {
            Some(other) => Route::ours(other, shape, options.print),
            None => Route::mlir(shape, options.print)?,
        };
        // Untimed, so that neither tool pays for loading its libraries from disk.
        input.run(&ours)?;
        input.run(&peer)?;
        rows.push(compare((&ours, &input), (&peer, &input), runs)?);
        notes += &format!("- `{shape}`, {runs} runs: `{ours}` beside `{peer}`\n");
    }
    // Printed now, so that a failure at the larger size does not take this table with it.
    report::setup(out, &mlir_version, size)?;
    report::comparison(out, &rows)?;
    write!(out, "\n{notes}")?;

    shapes.retain(|shape| ![Shape::Small, Shape::LlvmIrImport].contains(shape));
    if options.no_growth || shapes.is_empty() {
        return Ok(());
    }
    let larger = size * GROWTH;
    let mut rows = Vec::new();
    for shape in shapes {
        eprintln!("{shape}: ptr-opt at {size} and {larger} operations");
        let (ours, large, base) =
            (ours(shape), Input::new(shape, larger)?, Input::new(shape, size)?);
        // The base is measured again, so that both sizes meet the same load on the machine.
        rows.push(compare((&ours, &large), (&ours, &base), runs)?);
    }
    Ok(report::growth(out, &rows, size, larger)?)
}

/// Runs two jobs in turn, so that a change in load or clock speed falls on both alike.
fn compare(subject: (&Route, &Input), baseline: (&Route, &Input), runs: u32) -> Result<Row> {
    let turn = |_| Ok((subject.1.run(subject.0)?, baseline.1.run(baseline.0)?));
    let (first, second): (Vec<_>, Vec<_>) = (0..runs).map(turn).collect::<Result<_>>()?;
    Ok(Row {
        shape: subject.1.shape,
        subject: Cost::median(&first),
        baseline: Cost::median(&second),
    })
}

/// A module, which stays on disk as long as this lives.
struct Input {
    shape: Shape,
    size: u32,
    path: PathBuf,
    dir: TempDir,
}

impl Input {
    /// Writes the module to a new temporary directory.
    fn new(shape: Shape, size: u32) -> Result<Self> {
        let dir = TempDir::with_prefix("ptr-bench-")?;
        let path = dir.path().join(if shape.is_llvm_ir() { "input.ll" } else { "input.mlir" });
        File::create(&path)
            .and_then(|file| shape.write(size, file))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Input { shape, size, path, dir })
    }

    /// Runs once. An error says how to get the input back, since the file will be gone.
    fn run(&self, route: &Route) -> Result<Cost> {
        self.run_to(route, &self.dir.path().join("output"))
            .with_context(|| format!("on `cargo xtask workload {} {}`", self.shape, self.size))
    }

    /// Runs once, checks that `output` was written and removes it for the next run's check.
    fn run_to(&self, route: &Route, output: &Path) -> Result<Cost> {
        let cost = measure::pipeline(route.commands(&self.path, output))?;
        let has_output = fs::metadata(output).is_ok_and(|file| file.len() > 0);
        ensure!(has_output, "`{route}` succeeded but wrote no output");
        fs::remove_file(output)?;
        Ok(cost)
    }
}
