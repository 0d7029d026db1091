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
}

/// Runs the benchmark, with the report going to `out` and progress to stderr.
pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let (size, runs) = (options.size, u32::from(options.runs));
    let mut shapes = Shape::value_variants().to_vec();
    shapes.retain(|shape| options.shapes.is_empty() || options.shapes.contains(shape));
    shapes.retain(|shape| !options.print || shape.extension() == "mlir");

    // MLIR first, so that a missing tool is reported before a long build.
    let mlir_version = tools::mlir_version()?;
    let ptr_opt = tools::ptr_opt(options.ptr_opt.as_deref())?;
    let ours = |shape, size| Job::new(Route::ours(&ptr_opt, shape, options.print), shape, size);

    let (mut rows, mut notes) = (Vec::new(), String::new());
    for &shape in shapes.iter().filter(|&&shape| shape != Shape::TypeGraph) {
        eprintln!("{shape}: ptr-opt and MLIR");
        let runs = if shape == Shape::Small { runs * SMALL_REPEATS } else { runs };
        let ours = ours(shape, size)?;
        let mlir = Job::new(Route::mlir(shape, options.print)?, shape, size)?;
        // Untimed, so that neither tool pays for loading its libraries from disk.
        ours.run()?;
        mlir.run()?;
        rows.push(compare(shape, &ours, &mlir, runs)?);
        notes += &format!("- `{shape}`, {runs} runs: `{}` beside `{}`\n", ours.route, mlir.route);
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
        // The base is measured again, so that both sizes meet the same load on the machine.
        rows.push(compare(shape, &ours(shape, larger)?, &ours(shape, size)?, runs)?);
    }
    Ok(report::growth(out, &rows, size, larger)?)
}

/// Runs two jobs in turn, so that a change in load or clock speed falls on both alike.
fn compare(shape: Shape, subject: &Job, baseline: &Job, runs: u32) -> Result<Row> {
    let (subject, baseline): (Vec<_>, Vec<_>) =
        (0..runs).map(|_| Ok((subject.run()?, baseline.run()?))).collect::<Result<_>>()?;
    Ok(Row { shape, subject: Cost::median(&subject), baseline: Cost::median(&baseline) })
}

/// A route and a module for it, which stays on disk as long as the job lives.
struct Job {
    route: Route,
    shape: Shape,
    size: u32,
    input: PathBuf,
    dir: TempDir,
}

impl Job {
    /// Writes the module to a new temporary directory.
    fn new(route: Route, shape: Shape, size: u32) -> Result<Self> {
        let dir = TempDir::with_prefix("ptr-bench-")?;
        let input = dir.path().join(format!("{shape}.{}", shape.extension()));
        File::create(&input)
            .and_then(|file| shape.write(size, file))
            .with_context(|| format!("cannot write {}", input.display()))?;
        Ok(Job { route, shape, size, input, dir })
    }

    /// Runs once. An error says how to get the input back, since the file will be gone.
    fn run(&self) -> Result<Cost> {
        self.run_to(&self.dir.path().join("output"))
            .with_context(|| format!("on `cargo xtask workload {} {}`", self.shape, self.size))
    }

    /// Runs once, checks that `output` was written and removes it for the next run's check.
    fn run_to(&self, output: &Path) -> Result<Cost> {
        let cost = measure::pipeline(self.route.commands(&self.input, output))?;
        let has_output = fs::metadata(output).is_ok_and(|file| file.len() > 0);
        ensure!(has_output, "`{}` succeeded but wrote no output", self.route);
        fs::remove_file(output)?;
        Ok(cost)
    }
}
