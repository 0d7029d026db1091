//! Tests that are IR files, for any [`Driver`]. Needs the feature `testing`.
//!
//! Each `RUN: arguments` comment in a file runs the driver on it, in process, and must succeed. The
//! outputs and messages of the runs without `--verify-diagnostics` must be what `FILE.out` holds,
//! which `UPDATE_EXPECT=1` rewrites. FileCheck's `CHECK:` lines are refused, since nothing checks them.
//!
//! ```no_run
//! // tests/ir.rs, with `harness = false` in Cargo.toml
//! ptr_opt::testing::main(&ptr_opt::Driver::new("my-opt"), "tests/ir");
//! ```

use std::path::{Path, PathBuf};

use expect_test::expect_file;
use libtest_mimic::{Arguments, Trial};
use regex_lite::Regex;

use crate::Driver;

/// Runs each file of `folder` as a test, with the flags and output of `cargo test`, and exits.
///
/// # Panics
/// If the folder cannot be read or is empty.
pub fn main(driver: &Driver, folder: impl AsRef<Path>) -> ! {
    let folder = folder.as_ref();
    let entries = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("it was listed").path()).collect();
    paths.retain(|path| path.is_file() && path.extension().is_none_or(|own| own != "out"));
    assert!(!paths.is_empty(), "{} has no tests", folder.display());
    paths.sort();
    let trial = |path: PathBuf| {
        let (name, driver) = (path.file_name().unwrap_or_default().display(), driver.clone());
        Trial::test(name.to_string(), move || {
            check_file(&driver, &path);
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), paths.into_iter().map(trial).collect()).exit()
}

/// Runs one file.
///
/// # Panics
/// If the test fails.
pub fn check_file(driver: &Driver, path: &Path) {
    let text =
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let commands: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once(" RUN:")?.1.trim())).collect();
    assert!(!commands.is_empty(), "the file has no `RUN:` comment");
    let directive = Regex::new(r"(//|;)\s*CHECK[\w{}-]*:").expect("the pattern is well formed");
    if let Some(line) = text.lines().position(|line| directive.is_match(line)) {
        let (path, line) = (path.display(), line + 1);
        panic!("{path}:{line}: `CHECK` lines are not supported; the `.out` file has the output");
    }
    let (name, mut transcript) = (driver.name, String::new());
    for command in commands {
        let arguments =
            shlex::split(command).unwrap_or_else(|| panic!("a quote in `{command}` is not closed"));
        let outcome = driver.run(arguments, text.as_bytes());
        assert!(outcome.status == 0, "`{name} {command}` failed:\n{}", outcome.messages);
        if !command.contains("--verify-diagnostics") {
            let output = String::from_utf8_lossy(&outcome.output);
            transcript += &format!("$ {name} {command}\n{}{output}", outcome.messages);
        }
    }
    if !transcript.is_empty() {
        let expected =
            std::path::absolute(path.with_extension("out")).expect("the file was just read");
        expect_file![expected].assert_eq(&transcript);
    }
}
