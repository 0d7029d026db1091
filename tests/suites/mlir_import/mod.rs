//! On MLIR's `llvm` dialect, `--emit llvm-ir` stands in for `mlir-translate --mlir-to-llvmir`.

mod normal;
mod programs;

use pliron_ptr_llvm::mlir_coverage;
use ptr_tests::{
    MLIR_OPT, MLIR_TRANSLATE, OPT, Tool, Trial, expect_generated, file_trials, opt, read, trial,
};

const TOOLS: [Tool; 3] = [MLIR_OPT, MLIR_TRANSLATE, OPT];
const EXPORT: &str = "--emit llvm-ir --no-arg-metadata --no-workarounds";

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = programs::trials();
    trials.extend(file_trials("mlir-import/errors", "mlir"));
    trials.extend(file_trials("mlir-import/passes", "mlir"));
    trials.extend([
        trial("mlir-import/coverage", &[], || {
            expect_generated("docs/llvm-dialect.md", &mlir_coverage())
        }),
        trial("mlir-import/intrinsics", &TOOLS, || {
            in_every_form(&every_intrinsic(), normal::EXACT)
        }),
        trial("mlir-import/attributes", &TOOLS, || {
            in_every_form(&every_attribute(), normal::EXACT)
        }),
    ]);
    for pass in ["--convert-gpu-to-nvvm", "--convert-gpu-to-rocdl=chipset=gfx90a"] {
        trials.push(trial(format!("mlir-import/pipeline {pass}"), &TOOLS, move || {
            let flags = format!("{pass} --reconcile-unrealized-casts --mlir-print-local-scope");
            let lowered = MLIR_OPT.text(&flags, read("mlir-import/gpu-pipeline.mlir"));
            let (_, device) = lowered.split_once("gpu.").expect("there is a `gpu.module`");
            in_every_form(device.trim_end().trim_end_matches('}'), normal::COMBINING);
        }));
    }
    trials
}

/// We export `text` as MLIR does, and MLIR exports the same from what we print of it.
fn stands_in(text: &str, passes: &str) -> String {
    let expected = normal::form(&MLIR_TRANSLATE.text("--mlir-to-llvmir", text), passes);
    normal::assert_same(&normal::form(&opt(EXPORT, text), passes), &expected, "our export");
    let printed = opt("--unroll-debug-info", text);
    let again = normal::form(&MLIR_TRANSLATE.text("--mlir-to-llvmir", printed), passes);
    normal::assert_same(&again, &expected, "MLIR's export of our text");
    expected
}

/// The same for MLIR's two forms of `text`, and through each of ours.
fn in_every_form(text: &str, passes: &str) {
    let expected = stands_in(text, passes);
    let direct = opt(&format!("{EXPORT} --verify-each"), text);
    let generic = "--mlir-print-op-generic";
    for printed in [MLIR_OPT.text("", text), MLIR_OPT.text(generic, text), opt(generic, text)] {
        normal::assert_same(&stands_in(&printed, passes), &expected, "another form");
    }
    assert_eq!(opt(&format!("{EXPORT} --input-format pliron"), opt("--emit pliron", text)), direct);
    assert_eq!(
        opt(EXPORT, opt("--no-workarounds --convert-to-llvm --expand-mlir-forms", text)),
        direct
    );
}

/// The names in the first cell of each line of a part of the manual's tables.
fn rows(tables: &str) -> impl Iterator<Item = Vec<&str>> {
    let cells = tables.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    cells.map(|cell| cell.split(['`', ' ']).filter(|name| !name.is_empty()).collect())
}

/// The samples, with a copy of a row's for each of its names that has none.
fn every_intrinsic() -> String {
    let (coverage, mut text) = (mlir_coverage(), read("mlir-import/intrinsics.mlir"));
    let mut prefix = "";
    for row in rows(coverage.split("### Attributes").next().unwrap()) {
        if row[0].ends_with('.') {
            prefix = row[0];
            continue;
        }
        let line_of = |text: &str, name: &str| {
            let has_it = |line: &&str| {
                line.split([' ', '"', '(']).any(|word| word.strip_prefix(prefix) == Some(name))
            };
            text.lines().find(has_it).map(|line| format!("{line}\n"))
        };
        let sample = line_of(&text, row[0]).unwrap_or_else(|| panic!("no sample has {}", row[0]));
        let missing = row.iter().filter(|name| line_of(&text, name).is_none());
        let copies: String = missing
            .map(|name| sample.replace(&format!("{prefix}{}", row[0]), &format!("{prefix}{name}")))
            .collect();
        text = text.replacen(&sample, &(copies + &sample), 1);
    }
    text
}

fn every_attribute() -> String {
    let (coverage, text) = (mlir_coverage(), read("mlir-import/attributes.mlir"));
    let (_, attributes) = coverage.split_once("### Attributes").unwrap();
    let ours_alone = read("mlir-import/passes/beyond-mlir.mlir");
    for name in rows(attributes).flatten() {
        assert!(text.contains(name) || ours_alone.contains(name), "no sample has {name}");
    }
    text
}
