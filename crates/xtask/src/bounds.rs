//! The table of what bounds checks cost at run time, beside MLIR's.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Args;

use crate::tools::{self, stdout_of};

/// The flags of `cargo xtask bounds`.
#[derive(Args)]
pub(crate) struct Options {
    /// Measure this executable instead of building ptr-opt.
    #[arg(long, value_name = "PATH")]
    ptr_opt: Option<PathBuf>,
    /// How often each program runs. The quickest run counts.
    #[arg(long, default_value_t = 9)]
    runs: u32,
}

/// Each kernel, the side of its three matrices, and how often one run calls it.
const KERNELS: [(&str, u32, u32); 2] = [("matmul", 200, 15), ("stencil", 200, 5000)];

/// Prints the CPU time of the calls, and a digest of what they computed.
const DRIVER: &str = r#"
#include <stdio.h>
#include <time.h>
typedef long n;
void run(float *, float *, n, n, n, n, n, float *, float *, n, n, n, n, n, float *, float *, n, n, n, n, n);
static float a[SIDE * SIDE], b[SIDE * SIDE], c[SIDE * SIDE];
#define MEMREF(m) m, m, 0, SIDE, SIDE, SIDE, 1
int main(void) {
  double digest = 0;
  for (int i = 0; i < SIDE * SIDE; i++) a[i] = i % 7, b[i] = i % 5;
  clock_t start = clock();
  for (int i = 0; i < CALLS; i++) run(MEMREF(a), MEMREF(b), MEMREF(c));
  long time = clock() - start;
  for (int i = 0; i < SIDE * SIDE; i++) digest += c[i];
  printf("%ld %f\n", time, digest);
}
"#;

const MLIR_LOWERING: &str = "--expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts";

/// Prints the table as Markdown.
pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let ours = tools::ptr_opt(options.ptr_opt.as_deref())?;
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/examples/bounds");
    let dir = tempfile::tempdir()?;
    let [driver, lowered, ir] =
        ["driver.c", "lowered.mlir", "kernel.ll"].map(|name| dir.path().join(name));
    std::fs::write(&driver, DRIVER)?;
    writeln!(
        out,
        "| Kernel | Unchecked | `trap` | `skip` | MLIR's checks |\n|---|--:|--:|--:|--:|"
    )?;
    for (kernel, side, calls) in KERNELS {
        let source = examples.join(kernel).with_extension("mlir");
        let mut programs = Vec::new();
        for flags in [
            "",
            "--check-bounds",
            "--check-bounds=policy=skip",
            "mlir",
            "mlir --generate-runtime-verification",
        ] {
            if let Some(flags) = flags.strip_prefix("mlir") {
                let passes = flags.split_whitespace().chain(MLIR_LOWERING.split(' '));
                stdout_of(
                    Command::new("mlir-opt-22").arg(&source).args(passes).arg("-o").arg(&lowered),
                )?;
                stdout_of(
                    Command::new("mlir-translate-22")
                        .arg("--mlir-to-llvmir")
                        .arg(&lowered)
                        .arg("-o")
                        .arg(&ir),
                )?;
            } else {
                stdout_of(
                    Command::new(&ours)
                        .arg(&source)
                        .args(flags.split_whitespace())
                        .arg("-o")
                        .arg(&ir),
                )?;
            }
            let program = dir.path().join(format!("program{}", programs.len()));
            let sizes = [format!("-DSIDE={side}"), format!("-DCALLS={calls}")];
            stdout_of(
                Command::new("clang-22")
                    .args(["-O2", "-w"])
                    .args(sizes)
                    .args([&driver, &ir])
                    .arg("-o")
                    .arg(&program),
            )?;
            programs.push(program);
        }
        let (mut best, mut digests) = (vec![f64::MAX; programs.len()], Vec::new());
        // In turns, so that a busy moment hits all alike.
        for _ in 0..options.runs {
            for (program, best) in programs.iter().zip(&mut best) {
                let printed = stdout_of(&mut Command::new(program))?;
                let (time, digest) = printed.split_once(' ').unwrap_or_default();
                *best = best.min(time.parse()?);
                digests.push(digest.to_owned());
            }
        }
        ensure!(
            digests.iter().all(|digest| *digest == digests[0]),
            "the results of `{kernel}` differ"
        );
        let [trap, skip, mlir] = [best[1] / best[0], best[2] / best[0], best[4] / best[3]];
        writeln!(
            out,
            "| `{kernel}` | {:.0} ms | {trap:.2} | {skip:.2} | {mlir:.2} |",
            best[0] / 1000.0
        )?;
    }
    Ok(())
}
