//! Whole programs give the output beside them, through us and, where it can, through MLIR.

use std::process::Command;

use ptr_tests::{CLANG, LLI, MLIR_OPT, MLIR_TRANSLATE, Trial, files, name_of, opt, read, trial};

const HOST: &str = "--target x86_64-unknown-linux-gnu";

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for path in files("programs", "mlir") {
        let name = name_of(&path);
        let check = |run: fn(&str, &str)| {
            let (text, expected) = (read(&path), read(path.with_extension("stdout")));
            move || run(&text, &expected)
        };
        trials.push(trial(format!("{name} lowered"), &[], check(|text, _| lowers_alike(text))));
        trials.push(trial(format!("{name} runs"), &[LLI], check(runs)));
        trials.push(trial(
            format!("{name} exported by MLIR"),
            &[LLI, MLIR_TRANSLATE],
            check(runs_exported),
        ));
        if mlir_flags(&read(&path)).is_some() {
            trials.push(trial(
                format!("{name} lowered by MLIR"),
                &[LLI, MLIR_OPT, MLIR_TRANSLATE],
                check(runs_through_mlir),
            ));
        }
    }
    for path in files("c-callers", "mlir") {
        trials.push(trial(name_of(&path), &[CLANG], move || {
            let folder = tempfile::tempdir().unwrap();
            let (program, caller) = (folder.path().join("program"), path.with_extension("c"));
            let arguments = format!("-w -O1 {caller:?} -x ir - -o {program:?}");
            CLANG.bytes(&arguments, opt("--emit llvm-ir --verify-each", read(&path)));
            let output = Command::new(program).output().unwrap();
            assert_eq!(
                String::from_utf8_lossy(&output.stdout),
                read(path.with_extension("stdout"))
            );
        }));
    }
    trials
}

/// Every step's result can be read back, in either syntax, and goes on to the same LLVM IR.
fn lowers_alike(text: &str) {
    let direct = opt("--emit llvm-ir --verify-each", text);
    let steps = [
        "--expand-fat-pointers",
        "--convert-scf-to-cf",
        "--convert-to-llvm",
        "--annotate-arg-spaces",
        "--lower-arg-metadata",
    ];
    for format in ["mlir", "pliron"] {
        let start = opt(&format!("--emit {format}"), text);
        let lowered = steps.iter().fold(start, |text, step| {
            opt(&format!("{step} --input-format {format} --emit {format}"), text)
        });
        assert_eq!(
            opt(&format!("--input-format {format} --emit llvm-ir"), lowered),
            direct,
            "through {format}"
        );
    }
}

fn runs(text: &str, expected: &str) {
    assert_eq!(LLI.text("", opt("--emit llvm-ir", text)), expected);
    if cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        assert_eq!(
            LLI.text("", opt(&format!("--emit llvm-ir {HOST}"), text)),
            expected,
            "with a target"
        );
    }
}

/// What `--convert-to-llvm` gives is MLIR's `llvm` dialect.
fn runs_exported(text: &str, expected: &str) {
    assert_eq!(
        LLI.text("", MLIR_TRANSLATE.text("--mlir-to-llvmir", opt("--convert-to-llvm", text))),
        expected
    );
}

fn mlir_flags(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix("// MLIR:"))
}

fn runs_through_mlir(text: &str, expected: &str) {
    let lowered = MLIR_OPT.text(mlir_flags(text).unwrap(), text);
    assert_eq!(LLI.text("", MLIR_TRANSLATE.text("--mlir-to-llvmir", lowered)), expected);
}
