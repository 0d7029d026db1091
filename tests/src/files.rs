//! IR files that carry their own commands.

use std::path::{Path, PathBuf};

use expect_test::expect_file;

use crate::{Trial, trial};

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

/// A trial for each file of a folder, which runs `ptr-opt` on it once for each `RUN: arguments`
/// comment. Each run must succeed. The outputs and messages of those without
/// `--verify-diagnostics` must be what `FILE.out` holds.
pub fn file_trials(folder: &str, extension: &str) -> Vec<Trial> {
    files(folder, extension)
        .into_iter()
        .map(|path| trial(name_of(&path), &[], move || run_file(&path)))
        .collect()
}

fn run_file(path: &Path) {
    let text = read(path);
    let commands: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once(" RUN:")?.1.trim())).collect();
    assert!(!commands.is_empty(), "the file has no `RUN:` comment");
    let mut transcript = String::new();
    for command in commands {
        let outcome = crate::run(command, &text);
        assert_eq!(outcome.status, 0, "`ptr-opt {command}` failed:\n{}", outcome.messages);
        if !command.contains("--verify-diagnostics") {
            transcript += &format!(
                "$ ptr-opt {command}\n{}{}",
                outcome.messages,
                String::from_utf8_lossy(&outcome.output)
            );
        }
    }
    if !transcript.is_empty() {
        expect_file![path.with_extension("out")].assert_eq(&transcript);
    }
}
