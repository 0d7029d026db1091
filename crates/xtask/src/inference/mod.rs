//! The table of generic accesses that we and LLVM leave.

pub(crate) mod count;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use clap::Args;

use crate::tools;

/// The flags of `cargo xtask inference`.
#[derive(Args)]
pub(crate) struct Options {
    /// Measure this executable instead of building ptr-opt.
    #[arg(long, value_name = "PATH")]
    ptr_opt: Option<PathBuf>,
}

/// Prints the table as Markdown.
pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<()> {
    let ours = tools::ptr_opt(options.ptr_opt.as_deref())?;
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/infer/programs");
    let dir = tempfile::tempdir()?;
    let (input, inferred) = (dir.path().join("input.ll"), dir.path().join("inferred.ll"));
    let count = |file: &Path, passes: &str| -> Result<usize> {
        let module = tools::stdout_of(Command::new("opt-22").args(["-S", passes]).arg(file))?;
        Ok(count::generic_accesses(&module))
    };
    let columns = "| One pass | All of LLVM | ptr-opt ";
    writeln!(out, "| Program | Helpers | `-O0` {columns}| `-O2` {columns}|")?;
    writeln!(out, "|---|---|{}", "--:|".repeat(8))?;
    for (program, has_helpers) in count::PROGRAMS {
        write!(out, "| `{program}` | {} |", if has_helpers { "yes" } else { "no" })?;
        for level in ["-O0", "-O2"] {
            let mut clang = Command::new("clang-22");
            clang
                .args(count::clang_flags(program).split(' '))
                .arg(level)
                .arg(programs.join(program));
            std::fs::write(&input, tools::stdout_of(&mut clang)?)?;
            tools::stdout_of(
                Command::new(&ours)
                    .arg(&input)
                    .args(["--infer-address-spaces", "-o"])
                    .arg(&inferred),
            )?;
            let all = format!("-passes={}", count::all_of_llvm(program));
            for passes in ["-passes=verify", "-passes=infer-address-spaces", &all] {
                write!(out, " {} |", count(&input, passes)?)?;
            }
            write!(out, " {} |", count(&inferred, "-passes=verify")?)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::count::generic_accesses;

    #[test]
    fn only_generic_addresses_that_a_kernel_reaches_count() {
        let module = "
define void @unreached(ptr %p) {
  store i8 0, ptr %p
}
define void @helper(ptr %p, ptr addrspace(3) %s) {
  %a = load { ptr, i32 }, ptr %p
  store ptr %p, ptr addrspace(3) %s
  store ptr addrspace(3) %s, ptr addrspacecast (ptr addrspace(1) @g to ptr)
  %b = atomicrmw add ptr %p, i32 1 monotonic
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) %s, ptr %p, i64 4, i1 false)
}
define ptx_kernel void @kernel() {
  call void @helper(ptr null, ptr addrspace(3) null)
}";
        assert_eq!(generic_accesses(module), 4);
    }
}
