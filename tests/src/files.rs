//! IR files that carry their own commands.

use std::path::{Path, PathBuf};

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

/// A trial for each file of a folder, which [carries its own commands](ptr_opt::testing).
pub fn file_trials(folder: &str, extension: &str) -> Vec<Trial> {
    files(folder, extension)
        .into_iter()
        .map(|path| {
            trial(name_of(&path), &[], move || {
                ptr_opt::testing::check_file(&ptr_opt::Driver::new("ptr-opt"), &path)
            })
        })
        .collect()
}
