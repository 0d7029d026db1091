//! IR files that carry their own commands.

use std::path::{Path, PathBuf};

use ptr_opt::{Driver, testing};
use regex::Regex;

use crate::{LLVM_AS, SPIRV_VAL, Tool, Trial, trial, words};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The files with this extension in a folder of `tests/`, of which there must be some.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = Path::new(ROOT).join(folder).read_dir().expect("the folder exists");
    let mut paths: Vec<_> =
        entries.map(|entry| entry.expect("the folder is readable").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    assert!(!paths.is_empty(), "{folder} has no .{extension} file");
    paths.sort();
    paths
}

/// The text of a file. A relative path starts at `tests/`.
pub fn read(path: impl AsRef<Path>) -> String {
    let path = Path::new(ROOT).join(path);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A file's path from `tests/`, as the name of a trial.
pub fn name_of(path: &Path) -> String {
    path.strip_prefix(ROOT).unwrap_or(path).display().to_string()
}

/// A trial for each file of a folder, which [carries its own commands](ptr_opt::testing), and one
/// that validates its snapshot.
pub fn file_trials(folder: &str, extension: &str) -> Vec<Trial> {
    let (driver, mut trials) = (|| Driver::new("ptr-opt"), Vec::new());
    for path in files(folder, extension) {
        trials.extend(snapshot_trial(driver, &path));
        trials.push(trial(name_of(&path), &[], move || testing::check_file(&driver(), &path)));
    }
    trials
}

/// A trial that validates the LLVM IR and SPIR-V in a file's `.out` snapshot, if it has any.
pub fn snapshot_trial(driver: fn() -> Driver, path: &Path) -> Option<Trial> {
    let snapshot = std::fs::read_to_string(path.with_extension("out")).ok()?;
    let lines = snapshot.lines().filter_map(|line| line.strip_prefix("$ ")?.split_once(' '));
    let mut runs = Vec::new();
    for (_, command) in lines {
        let command = command.replace("--split-input-file", "");
        let has = |flags: &str| command.replace('=', " ").contains(flags);
        // LLVM reads neither the names of spaces nor typed pointers.
        if has("--emit llvm-ir") && !has("--space-names name") && !has("--llvm-version nvvm7") {
            runs.push((LLVM_AS, command));
        } else if has("--emit spirv") || has("--convert-to-spirv") {
            runs.push((SPIRV_VAL, format!("{command} --emit spirv")));
        }
    }
    if runs.is_empty() {
        return None;
    }
    let (tools, text): (Vec<_>, _) = (runs.iter().map(|run| run.0).collect(), read(path));
    Some(trial(format!("{} is valid", name_of(path)), &tools, move || {
        let modules = Regex::new("(?m)^(//|;) -----$").expect("the pattern is well formed");
        for (validator, command) in runs {
            for module in modules.split(&text) {
                let outcome = driver().run(words(&command), module.as_bytes());
                assert_eq!(outcome.status, 0, "{}", outcome.messages);
                validate(validator, &command, outcome.output);
            }
        }
    }))
}

fn validate(validator: Tool, command: &str, module: Vec<u8>) {
    let mut arguments = "--disable-output".to_owned();
    if validator.0 == SPIRV_VAL.0 {
        let version = command.split_once("vulkan").and_then(|(_, rest)| rest.get(..3));
        arguments = format!("--target-env vulkan{} -", version.unwrap_or("1.2"));
    }
    // LLVM only warns of invalid debug info.
    let verdict = validator.run(&arguments, module);
    let complaints = String::from_utf8_lossy(&verdict.stderr);
    assert!(verdict.status.success() && complaints.is_empty(), "`{command}`: {complaints}");
}
