//! The project's chores, run as `cargo xtask COMMAND`.

mod bench;
mod bounds;
mod clang;
mod debug_info;
mod inference;
mod llvm_ir;
mod measure;
mod report;
mod tools;
mod workload;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::workload::Shape;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time ptr-opt beside MLIR and LLVM 22, and print Markdown tables.
    Bench(bench::Options),
    /// Time kernels with and without bounds checks, and print a Markdown table.
    Bounds(bounds::Options),
    /// Count the generic accesses that ptr-opt and LLVM 22 leave, and print a Markdown table.
    Inference(inference::Options),
    /// Print one benchmark module.
    Workload {
        /// The kind of module.
        shape: Shape,
        /// The rough number of operations; `small` ignores it.
        #[arg(default_value_t = workload::DEFAULT_SIZE, value_parser = workload::size_parser())]
        size: u32,
    },
}

impl Task {
    /// Does the chore, writing its result to stdout.
    fn run(self) -> Result<()> {
        let mut out = io::stdout().lock();
        match self {
            Task::Bench(options) => bench::run(&options, &mut out),
            Task::Bounds(options) => bounds::run(&options, &mut out),
            Task::Inference(options) => inference::run(&options, &mut out),
            Task::Workload { shape, size } => Ok(shape.write(size, out)?),
        }
    }
}

fn main() -> ExitCode {
    let Err(error) = Task::parse().run() else {
        return ExitCode::SUCCESS;
    };
    // A reader that has seen enough, such as `head`, is no failure.
    if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
