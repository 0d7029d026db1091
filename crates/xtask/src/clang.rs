//! The benchmark's LLVM IR that comes from clang.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use crate::inference::count::clang_flags;

/// A program of `programs/`, and how it is compiled.
pub(crate) struct Program {
    file: &'static str,
    text: &'static str,
    flags: &'static str,
    /// About how many lines of code clang makes of one copy.
    lines: u32,
}

macro_rules! program {
    ($file:literal, $flags:literal, $lines:literal) => {
        Program {
            file: $file,
            text: include_str!(concat!("../programs/", $file)),
            flags: $flags,
            lines: $lines,
        }
    };
}

pub(crate) const C_O0: Program = program!("table.c", "-O0", 400);
pub(crate) const C_O2: Program = program!("table.c", "-O2", 400);
pub(crate) const C_DEBUG: Program = program!("table.c", "-O2 -g", 400);
pub(crate) const OPENCL_O0: Program = program!("blur.cl", "-O0", 500);
pub(crate) const OPENCL_O2: Program = program!("blur.cl", "-O2", 450);
pub(crate) const OPENCL_DEBUG: Program = program!("blur.cl", "-O2 -g", 450);
pub(crate) const CUDA_O0: Program = program!("ranges.cu", "-O0", 290);

impl Program {
    /// Writes the LLVM IR of as many copies as give about `size` lines.
    pub(crate) fn write(&self, out: &mut impl Write, size: u32) -> io::Result<()> {
        let dir = tempfile::tempdir()?;
        let copies =
            (0..size.div_ceil(self.lines)).map(|k| self.text.replace("_N", &format!("_{k}")));
        std::fs::write(dir.path().join(self.file), copies.collect::<String>())?;
        let mut clang = Command::new("clang-22")
            .current_dir(&dir)
            .args(clang_flags(self.file).split_whitespace().chain(self.flags.split(' ')))
            .args(["-fdebug-compilation-dir=.", self.file])
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot run clang-22: {error}")))?;
        io::copy(clang.stdout.as_mut().expect("it is piped"), out)?;
        if clang.wait()?.success() { Ok(()) } else { Err(io::Error::other("clang-22 failed")) }
    }
}
