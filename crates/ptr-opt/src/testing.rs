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

use std::path::Path;

use expect_test::expect_file;
use libtest_mimic::{Arguments, Trial};
use regex::Regex;

use crate::Driver;

/// Runs each file of `folder` as a test, with the flags and output of `cargo test`, and exits.
///
/// # Panics
/// If the folder cannot be read or is empty.
pub fn main(driver: &Driver, folder: impl AsRef<Path>) -> ! {
    let folder = folder.as_ref();
    let entries =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<std::path::PathBuf> =
        entries.unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    paths.retain(|path| {
        path.is_file() && path.extension().is_none_or(|extension| extension != "out")
    });
    assert!(!paths.is_empty(), "{} has no tests", folder.display());
    paths.sort();
    let trial = |path: std::path::PathBuf| {
        let driver = driver.clone();
        Trial::test(
            path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            move || {
                check_file(&driver, &path);
                Ok(())
            },
        )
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
            transcript += &format!(
                "$ {name} {command}\n{}{}",
                outcome.messages,
                String::from_utf8_lossy(&outcome.output)
            );
        }
    }
    if !transcript.is_empty() {
        let expected =
            std::path::absolute(path.with_extension("out")).expect("the file was just read");
        expect_file![expected].assert_eq(&transcript);
    }
}
