//! The `.mlir` and `.plir` files that a release wrote still open, with nothing lost.

use std::path::{Path, PathBuf};

use ptr_tests::{OPT, Trial, files, name_of, opt, read, trial};

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for path in written("llvm") {
        trials.push(trial(name_of(&path), &[OPT], move || gives_the_same_llvm_ir(&path)));
    }
    for path in [written("ptr"), written("spirv")].concat() {
        trials.push(trial(name_of(&path), &[], move || gives_the_same_text(&path)));
    }
    trials
}

fn written(folder: &str) -> Vec<PathBuf> {
    ["mlir", "plir"].map(|extension| files(&format!("released/1/{folder}"), extension)).concat()
}

/// The outputs for a file as it is, and after a round trip through each of today's texts.
fn outputs(path: &Path, flags: &str) -> [String; 3] {
    let is_mlir = path.extension().is_some_and(|extension| extension == "mlir");
    let (from, text) = (if is_mlir { "mlir" } else { "pliron" }, read(path));
    let convert =
        |from: &str, flags: &str, text: &str| opt(&format!("--input-format {from} {flags}"), text);
    let through =
        |format| convert(format, flags, &convert(from, &format!("--emit {format}"), &text));
    [convert(from, flags, &text), through("mlir"), through("pliron")]
}

/// The `.ll` file is what the release made of the module. LLVM's printer evens out the spelling.
fn gives_the_same_llvm_ir(path: &Path) {
    let expected = OPT.text("-S", read(path.with_extension("ll")));
    for output in outputs(path, "--emit llvm-ir --verify-each") {
        assert_same(&OPT.text("-S", output), &expected);
    }
}

fn gives_the_same_text(path: &Path) {
    let expected = read(path.with_extension("mlir"));
    for output in outputs(path, "") {
        assert_same(&output, &expected);
    }
}

fn assert_same(found: &str, expected: &str) {
    for (found, expected) in found.lines().zip(expected.lines()) {
        assert_eq!(found, expected);
    }
    assert_eq!(found.lines().count(), expected.lines().count());
}
